// The questions that the user is asked about trust. Nothing here changes it.
import * as vscode from 'vscode';
import { groupBy } from '../../core/collections';
import { plural } from '../../core/text/visible';
import type { OfferedEntry, TrustEntry, TrustOffer } from '../../protocol';
import { inert } from '../inert';

/** No more entries than this fit in a dialog. */
const DIALOG_ENTRIES = 4;

const KINDS = {
  key: { one: 'key', many: 'keys', owner: 'Issuer', print: 'Thumbprint' },
  authority: { one: 'timestamp authority', many: 'timestamp authorities', owner: 'Subject', print: 'Fingerprint' },
  header: { one: 'Bitcoin block header', many: 'Bitcoin block headers', owner: 'Block', print: 'Hash' },
};

const MANY = { canPickMany: true, matchOnDescription: true, matchOnDetail: true, ignoreFocusOut: true } as const;

/** A directory says who is who, and not whom the user expects. So having signed the evidence ticks nobody. */
export async function chooseIssuers({ entries, isPartial }: TrustOffer): Promise<OfferedEntry[]> {
  const issuers = groupBy(entries, ({ issuer }) => issuer);
  if (issuers.size < 2) return entries;
  const unowned = entries.filter(({ issuer }) => issuer === undefined).map((entry) => [entry]);
  const items = [...issuers.values(), ...unowned].map((keys) => {
    const isKnown = keys.some(({ novelty }) => novelty !== 'new');
    const notes = [
      countOf(keys),
      isKnown && 'already trusted',
      keys.some(({ hasSigned }) => hasSigned) && 'signed in this timeline',
    ];
    const label = inert([...new Set(keys.map((key) => key.label))].join(', '), 200);
    const detail = inert(keys.map(({ description }) => description).join('; '), 200);
    return { label, description: notes.filter(Boolean).join(' · '), detail, picked: isKnown, keys };
  });
  const chosen = await vscode.window.showQuickPick(items, {
    title: `These keys are of ${plural(issuers.size, 'issuer')}${isPartial ? ', on one page of a longer directory' : ''}`,
    placeHolder: 'Tick only those whose receipts you expect',
    ...MANY,
  });
  return chosen?.flatMap(({ keys }) => keys) ?? [];
}

/** Resolves with what the user agreed to trust. The user trusts an issuer, so its keys need no ticking one by one. */
export async function askToTrust(entries: OfferedEntry[], warning: string): Promise<OfferedEntry[]> {
  const narrow = () => chooseEntries(entries, `Choose from ${countOf(entries)}`, 'Tick what to trust');
  let chosen = entries.length > DIALOG_ENTRIES && entries.some(({ issuer }) => !issuer) ? await narrow() : entries;
  while (chosen.length > 0) {
    const listed = chosen.slice(0, DIALOG_ENTRIES).map(describeOffered);
    if (chosen.length > listed.length)
      listed.push(`And ${chosen.length - listed.length} more. “Choose…” lists them all.`);
    const answer = await vscode.window.showWarningMessage(
      `Trust ${countOf(chosen)}?`,
      { modal: true, detail: [...listed, warning].join('\n\n') },
      ...(chosen.length > 1 ? ['Trust', 'Choose…'] : ['Trust']),
    );
    if (answer !== 'Choose…') return answer ? chosen : [];
    chosen = await narrow();
  }
  return [];
}

export async function chooseEntries<Entry extends TrustEntry>(
  entries: Entry[],
  title: string,
  placeHolder: string,
): Promise<Entry[]> {
  const items = entries.map((entry) => ({
    label: inert(entry.label, 200),
    description: (entry.isSample ? 'Counts in the sample only · ' : '') + inert(entry.description, 200),
    detail: inert(entry.fingerprint),
    entry,
  }));
  const chosen = await vscode.window.showQuickPick(items, { title, placeHolder, ...MANY });
  return chosen?.map(({ entry }) => entry) ?? [];
}

/** Such as "2 keys and 1 timestamp authority". */
export function countOf(entries: TrustEntry[]): string {
  return Object.entries(KINDS)
    .flatMap(([kind, { one, many }]) => {
      const count = entries.filter((entry) => entry.kind === kind).length;
      return count > 0 ? [plural(count, one, many)] : [];
    })
    .join(' and ');
}

function describeOffered({ kind, label, description, fingerprint, novelty, hasSigned }: OfferedEntry): string {
  const { owner, print } = KINDS[kind];
  const lines = [
    `${owner}: ${inert(label, 200)}`,
    inert(description, 200),
    `${print}: ${inert(fingerprint)}`,
    novelty === 'update' && 'You already trust this key. What this file says of it will be added.',
    hasSigned === false && 'It signed nothing in this timeline.',
  ];
  return lines.filter(Boolean).join('\n');
}
