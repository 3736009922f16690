import { firstIndex, groupBy, uniqueBy } from '../collections';
import { formatCount, plural, visible } from '../text/visible';
import { fail, note, pass, unchecked, type Check } from '../model/verdict';
import { byLinkHash, followsAltered, LINK_HOLDS, STARTS_CHAIN, startsEarlier, type Chain, type Linked } from './chain';
import {
  canContradict,
  indexBy,
  isAuthentic,
  isCredible,
  isObscured,
  nameOf,
  type Entry,
  type EvidenceFile,
} from '../model/evidence';

const SEQ_FOLLOWS = pass('seq', 'Its seq is one more than its predecessor’s.');

const linkOf = (entry: Linked) => entry.summary.link;
const seqOf = (entry: Linked) => linkOf(entry).seq ?? 0;
const seqAt = (entry: Linked) => [...linkOf(entry).at.slice(0, -1), 'seq'];

/** One chain for each issuer and agent, whatever order the files and their receipts are in. */
export function checkAgentChains(linked: readonly Linked[], all: readonly Entry[]): Chain[] {
  const byHash = indexBy(linked, (entry) => linkOf(entry).hash);
  const doubtful = new Set(all.filter(mayBeAnyReceipt).map((entry) => entry.file));
  const followedInDoubt = new Set(linked.filter((entry) => !isAuthentic(entry)).map((entry) => linkOf(entry).previous));
  const groups = groupBy(linked, ({ summary }) => `${summary.issuer}\n${summary.call.agent}`);
  return [...groups.values()].map((group) => {
    const ordered = inChainOrder(group);
    const members = [...indexBy(ordered, (entry) => linkOf(entry).hash).values()];
    const numbered = members.filter((entry) => linkOf(entry).seq !== undefined).sort((a, b) => seqOf(a) - seqOf(b));
    const context = { byHash, doubtful, followedInDoubt, numbered };
    for (const inFile of groupBy(ordered, (entry) => entry.file).values()) checkLinks(inFile, context);
    checkForks(ordered);
    return summarise(members);
  });
}

/** A receipt that is damaged or altered may be the very one that seems to be missing. */
function mayBeAnyReceipt(entry: Entry): boolean {
  return entry.signer?.standing === 'invalid' || (isObscured(entry) && entry.summary?.link?.seq === undefined);
}

/** Ties go by hash, so that the order in the file decides nothing. */
function inChainOrder(group: Linked[]): Linked[] {
  const isNumbered = group.every((entry) => linkOf(entry).seq !== undefined);
  const position = (entry: Linked): number => (isNumbered ? seqOf(entry) : (entry.summary.issuedAt ?? 0));
  return group.sort((a, b) => position(a) - position(b) || byLinkHash(a, b));
}

interface Context {
  byHash: ReadonlyMap<string, Linked>;
  /** The files in which a missing receipt may yet be present. */
  doubtful: ReadonlySet<EvidenceFile>;
  /** The links of receipts that are not authentic. One of them may have been altered to name another agent. */
  followedInDoubt: ReadonlySet<string | null | undefined>;
  /** By `seq`. */
  numbered: Linked[];
}

function checkLinks(inFile: readonly Linked[], context: Context): void {
  const present = new Set(inFile.map((entry) => linkOf(entry).hash));
  const heads = inFile.filter((entry) => !present.has(linkOf(entry).previous ?? ''));
  const start = heads.find((entry) => linkOf(entry).previous === null) ?? heads[0];
  const altered = inFile.find((entry) => entry.signer?.standing === 'invalid');
  for (const entry of inFile) {
    const { previous, hash } = linkOf(entry);
    if (previous === undefined) continue;
    const predecessor = previous === null ? undefined : context.byHash.get(previous);
    const otherStart = start && hash !== linkOf(start).hash ? start : undefined;
    if (previous === null) entry.checks.push(STARTS_CHAIN);
    else if (predecessor) entry.checks.push(LINK_HOLDS, ...checkStep(predecessor, entry));
    else entry.checks.push(checkDangling(entry, otherStart, altered, context));
  }
}

function checkStep(predecessor: Linked, entry: Linked): Check[] {
  const [{ seq: before, isClaimed }, { seq }] = [linkOf(predecessor), linkOf(entry)];
  if (before === undefined || seq === undefined || !isAuthentic(entry)) return [];
  if (seq === before + 1) return [SEQ_FOLLOWS];
  const message = `Its seq is ${formatCount(seq)}, but its predecessor’s is ${formatCount(before)}.`;
  return [(isClaimed ? unchecked : fail)('seq', message, seqAt(entry))];
}

/** `start` is the receipt at which this file's part of the chain begins, if that is another. */
function checkDangling(entry: Linked, start: Linked | undefined, altered: Linked | undefined, context: Context): Check {
  const { at } = linkOf(entry);
  const { numbered, doubtful, followedInDoubt } = context;
  const seq = seqOf(entry);
  const lower = numbered[firstIndex(numbered, (other) => seqOf(other) >= seq) - 1];
  const missing = lower ? seq - seqOf(lower) - 1 : 0;
  if (lower && missing === 0) {
    if (lower.signer?.standing === 'invalid') return followsAltered(entry, lower);
    const report = canContradict(lower, entry) ? fail : unchecked;
    return report('chain', `Its link does not match ${nameOf(lower, entry)}, which has the seq before it.`, at);
  }
  const gap = plural(missing, 'receipt');
  if (!start) {
    if (!lower) return startsEarlier(entry);
    const verb = missing === 1 ? 'was' : 'were';
    return note('chain', `${gap} between ${nameOf(lower, entry)} and this one ${verb} not supplied.`, at);
  }
  if (altered && altered !== entry && !lower) return followsAltered(entry, altered);
  if (!lower || (linkOf(start).seq ?? Infinity) >= seq) {
    return unchecked('chain', 'Its predecessor is not here, though earlier receipts of this agent are.', at);
  }
  const isProved = canContradict(start, entry) && !doubtful.has(entry.file) && !followedInDoubt.has(linkOf(lower).hash);
  const numbers = `seq goes from ${formatCount(seqOf(lower))} to ${formatCount(seq)}`;
  const message = `${gap} ${missing === 1 ? 'is' : 'are'} missing before this one: ${numbers}.`;
  return (isProved ? fail : unchecked)('seq', message, seqAt(entry));
}

function checkForks(ordered: readonly Linked[]): void {
  for (const [entry, rival] of rivalsBy(ordered, (entry) => linkOf(entry).seq)) {
    entry.checks.push(
      fail('seq', `It has the same seq as ${nameOf(rival, entry)}, which is a different receipt.`, seqAt(entry)),
    );
  }
  for (const [entry, rival] of rivalsBy(ordered, (entry) => linkOf(entry).previous ?? undefined)) {
    entry.checks.push(
      fail('chain', `The chain forks: ${nameOf(rival, entry)} has the same predecessor.`, linkOf(entry).at),
    );
  }
  const starts = ordered.filter((entry) => linkOf(entry).previous === null);
  for (const [entry, rival] of rivalsBy(starts, (entry) => entry.file)) {
    const report = entry.part.container?.kind === 'pack' ? fail : unchecked;
    entry.checks.push(report('chain', `This agent’s chain also starts at ${nameOf(rival, entry)}.`, linkOf(entry).at));
  }
}

/** Pairs each receipt with a different one that has the same key and can contradict it. */
export function* rivalsBy<T extends Entry>(entries: readonly T[], keyOf: (entry: T) => unknown): Generator<[T, T]> {
  for (const group of groupBy(entries, keyOf).values()) {
    if (group.length === 1) continue;
    const byStanding = group
      .filter(isCredible)
      .sort((a, b) => Number(b.signer?.isTrusted) - Number(a.signer?.isTrusted));
    const witnesses = uniqueBy(byStanding, (entry) => entry.summary?.identity).slice(0, 2);
    for (const entry of group) {
      const rival = witnesses.find(
        (other) => other.summary?.identity !== entry.summary?.identity && canContradict(other, entry),
      );
      if (rival) yield [entry, rival];
    }
  }
}

function summarise(members: readonly Linked[]): Chain {
  const followed = new Set(members.map((entry) => linkOf(entry).previous));
  const hashes = new Set(members.map((entry) => linkOf(entry).hash));
  const first = members.find((entry) => !hashes.has(linkOf(entry).previous ?? '')) ?? (members[0] as Linked);
  const last = members.findLast((entry) => !followed.has(linkOf(entry).hash)) ?? first;
  return {
    name: visible(first.summary.call.agent ?? first.summary.issuer ?? 'unnamed agent', 80),
    length: members.length,
    first,
    last,
  };
}
