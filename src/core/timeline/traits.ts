// What an auditor counts rows by. The overview groups by these and the filter tests them, so a figure and its rows agree.
import { boundedCache, getOrAdd, groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { ownerOf, type PublicKey } from '../keys/key';
import type { Entry } from '../model/evidence';
import { visible } from '../text/visible';
import type { Item } from './items';
import { NAME_LENGTH } from './rows';
import type { Approval, Standing, Traits } from './narrowing';

const labels = boundedCache<string>(20_000);
const owners = new WeakMap<PublicKey, string>();

/** Empty where the evidence names nothing. */
function labelled(text: string | undefined, limit = NAME_LENGTH): string {
  if (!text) return '';
  return text.length > NAME_LENGTH ? visible(text, limit) : labels(text, () => visible(text));
}

/** `signed` only where a sound receipt states the outcome itself. */
function standingOf({ verdict, basis }: Item): Standing {
  if (verdict === 'invalid' || verdict === 'unverifiable') return 'doubtful';
  return verdict !== 'unsigned' && basis === 'signed' ? 'signed' : 'unsigned';
}

export function approverOf({ entries, activity }: Item): string | undefined {
  return entries[0]?.summary?.call.approver ?? entries[1]?.summary?.call.approver ?? activity?.approver;
}

function approvalOf(item: Item): Approval | '' {
  const { outcome, entries } = item;
  if (outcome === 'rejected') return 'rejected';
  if (outcome === 'awaiting-approval') return 'waiting';
  if (approverOf(item) !== undefined) return entries[0]?.summary?.call.outcome === 'denied' ? 'denied' : 'approved';
  return entries[0]?.summary?.call.outcome === 'awaiting-approval' ? 'ran' : '';
}

/** The reason, unless it may quote what the tool returned. Work papers hold no responses. */
export function shareableReason({ outcome, reason }: Item): string | undefined {
  return outcome === 'failed' || outcome === 'denied-or-failed' ? undefined : reason;
}

function reasonOf(item: Item): string {
  const reason = item.outcome === 'denied-or-failed' ? 'It may only have failed' : shareableReason(item);
  return labelled(item.flag ? `${reason ?? 'No reason given'} [${item.flag}]` : reason, 400);
}

export const keyOf = (item: Item): PublicKey | undefined => item.entries[0]?.signer?.key;

export function signerNameOf(key: PublicKey): string {
  if (!owners.has(key)) owners.set(key, ownerOf(key));
  return owners.get(key) as string;
}

export const TRAITS = {
  kind: (item) => item.kind,
  standing: standingOf,
  format: (item) => item.entries[0]?.summary?.format ?? '',
  agent: (item) => labelled(item.agent),
  tool: (item) => labelled(item.title),
  reason: reasonOf,
  approval: approvalOf,
  approver: (item) => labelled(approverOf(item)),
  policy: (item) => labelled(item.entries[0]?.summary?.call.policyDigest),
  key: (item) => keyOf(item)?.thumbprint ?? '',
  signer(item) {
    const key = keyOf(item);
    return key ? signerNameOf(key) : '';
  },
} satisfies Record<Exclude<keyof Traits, 'regime'>, (item: Item) => string>;

const citations = new WeakMap<Inspection, Map<string, Set<Entry>>>();

/** For each regime, the receipts that a pack whose seal holds cites for it. An id counts only within its own pack. */
export function regimesOf(inspection: Inspection): Map<string, Set<Entry>> {
  const known = citations.get(inspection);
  if (known) return known;
  const cited = new Map<string, Set<Entry>>();
  const packs = inspection.containers.filter(({ seal, regimes }) => seal === 'holds' && regimes?.size);
  const byPart = groupBy(packs.length > 0 ? inspection.entries : [], ({ part }) => part);
  for (const { part, regimes = [] } of packs) {
    const byId = new Map(byPart.get(part)?.map((entry) => [entry.summary?.receiptId, entry.copyOf ?? entry]));
    for (const [name, ids] of regimes) {
      const receipts = getOrAdd(cited, labelled(name), () => new Set());
      for (const entry of ids.flatMap((id) => byId.get(id) ?? [])) receipts.add(entry);
    }
  }
  citations.set(inspection, cited);
  return cited;
}

/** A test for the rows that have every one of these traits. A hole or a break has only its kind. */
export function traitTest({ regime, ...traits }: Traits, inspection: Inspection): (item: Item) => boolean {
  const tests = Object.entries(traits).map(([name, value]) => {
    const traitOf = TRAITS[name as keyof typeof TRAITS];
    return (item: Item) => traitOf(item) === value;
  });
  if (regime !== undefined) {
    const cited = regimesOf(inspection).get(regime);
    tests.push(({ entries }) => entries.some((entry) => cited?.has(entry)));
  }
  return (item) => (!item.check || traits.kind === item.kind) && tests.every((test) => test(item));
}
