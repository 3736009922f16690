// The last step for each record: its checks come together, and give it a verdict and an id.
import { getOrAdd } from '../collections';
import { nameOf, type Entry, type EvidenceRecord, type RecordCheck } from '../model/evidence';
import type { Disclosure } from '../model/receipt';
import { note, verdictOf, VERDICTS, worse, type Check, type Verdict } from '../model/verdict';

const ID_DIGITS = 16;

export function toEntries(
  records: readonly EvidenceRecord[],
  recordChecks: readonly Iterable<RecordCheck>[] = [],
  disclosed?: ReadonlyMap<EvidenceRecord, Disclosure[]>,
): Entry[] {
  const gathered = new Map<EvidenceRecord, Check[]>();
  for (const list of recordChecks) {
    for (const [record, check] of list) getOrAdd(gathered, record, () => [...record.checks]).push(check);
  }
  const checksAt = (record: EvidenceRecord): Check[] => gathered.get(record) ?? record.checks;
  const verdicts = records.map((record) => verdictOfRecord(record, checksAt(record)));
  const best = new Map<string, number>();
  for (const [at, record] of records.entries()) {
    best.set(contentOf(record), Math.max(best.get(contentOf(record)) ?? 0, VERDICTS.indexOf(verdicts[at] as Verdict)));
  }
  const byId = new Map<string, Entry>();
  return records.map((record, at) => {
    const { file, start, end, hash = '', part, ordinal, position, summary, signer } = record;
    const verdict = verdicts[at] as Verdict;
    // A spoilt copy of a receipt has the same signed bytes, and must not take the good one's id.
    const isBest = best.get(contentOf(record)) === VERDICTS.indexOf(verdict);
    const ownId = idOfContent(contentOf(record)) + (isBest ? '' : `-${verdict}`);
    const first = byId.get(ownId);
    const copyOf = first && summary && isSameReceipt(first, record) ? first : undefined;
    const id = first && !copyOf ? `${ownId}-${position}` : ownId;
    const checks = copyOf
      ? [...checksAt(record), note('duplicate', `It is a copy of ${nameOf(copyOf, record)}.`)]
      : checksAt(record);
    const disclosures = disclosed?.get(record);
    const entry = {
      file,
      start,
      end,
      hash,
      part,
      ordinal,
      position,
      summary,
      signer,
      checks,
      id,
      verdict,
      copyOf,
      disclosures,
    };
    if (!first) byId.set(id, entry);
    return entry;
  });
}

/** The id that a receipt with this identity has in any evidence. */
export function idOfContent(identity: string): string {
  return `r${identity.slice(0, ID_DIGITS)}`;
}

function contentOf({ summary, hash = '' }: EvidenceRecord): string {
  return summary?.identity ?? hash;
}

function isSameReceipt({ summary: a }: EvidenceRecord, { summary: b }: EvidenceRecord): boolean {
  return a?.identity === b?.identity && a?.attempt?.heldBy === b?.attempt?.heldBy;
}

function verdictOfRecord({ summary, signer }: EvidenceRecord, checks: readonly Check[]): Verdict {
  if (summary && summary.signing !== 'signed') {
    const tells = ({ code }: Check): boolean => summary.signing === 'framing' || code === 'json' || code === 'chain';
    return verdictOf([...checks, ...summary.checks].filter(tells), 'unsigned');
  }
  return worse(verdictOf(checks, signer?.standing ?? 'unverifiable'), verdictOf(summary?.checks ?? [], 'verified'));
}
