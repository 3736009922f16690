// The last step for each record: its checks come together, and give it a verdict and an id.
import { getOrAdd, groupBy } from '../collections';
import { nameOf, type Entry, type EvidenceRecord, type RecordCheck } from '../model/evidence';
import type { Disclosure } from '../model/receipt';
import { note, verdictOf, VERDICTS, worse, type Check, type Verdict } from '../model/verdict';

const ID_DIGITS = 16;
/** A longer list of checks is a record's own, since sharing it would copy it for each new check. */
const LONGEST_SHARED = 16;

/** Each of `records` lies at its own `position`. */
export function toEntries(
  records: readonly EvidenceRecord[],
  recordChecks: readonly Iterable<RecordCheck>[] = [],
  disclosed?: ReadonlyMap<EvidenceRecord, Disclosure[]>,
): Entry[] {
  const gathered = gatherChecks(records, recordChecks);
  const entries = records.map((record): Entry => {
    const { file, start, end, hash = '', part, ordinal, position, summary, signer } = record;
    const checks = gathered[position] as Check[];
    const [id, verdict] = [idOfContent(contentOf(record)), verdictOfRecord(record, checks)];
    const [copyOf, disclosures] = [undefined, disclosed?.get(record)];
    return {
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
  });
  const namesakes = [...groupBy(entries, ({ id }) => id).values()].filter(({ length }) => length > 1);
  const revised = new Map(namesakes.flatMap(tellApart).map((entry) => [entry.position, entry]));
  return entries.map((entry) => revised.get(entry.position) ?? entry);
}

/** Each record's checks, by position. Nearly all records have the same ones, and those share a list. */
function gatherChecks(records: readonly EvidenceRecord[], recordChecks: readonly Iterable<RecordCheck>[]): Check[][] {
  const gathered = records.map(({ checks }) => checks);
  const extended = new Map<Check[], Map<Check, Check[]>>();
  for (const list of recordChecks) {
    for (const [{ position }, check] of list) {
      const before = gathered[position] as Check[];
      const extend = (): Check[] => before.concat(check);
      if (before.length > LONGEST_SHARED) before.push(check);
      else if (before.length === LONGEST_SHARED) gathered[position] = extend();
      else
        gathered[position] = getOrAdd(
          getOrAdd(extended, before, () => new Map<Check, Check[]>()),
          check,
          extend,
        );
    }
  }
  return gathered;
}

/** Of entries that would have one id, each becomes a copy of an earlier one or gets an id of its own. */
function tellApart(namesakes: readonly Entry[]): Entry[] {
  const best = namesakes.reduce((rank, { verdict }) => Math.max(rank, VERDICTS.indexOf(verdict)), 0);
  const byId = new Map<string, Entry>();
  return namesakes.map((entry) => {
    // A spoilt copy of a receipt has the same signed bytes, and must not take the good one's id.
    const id = entry.verdict === VERDICTS[best] ? entry.id : `${entry.id}-${entry.verdict}`;
    const first = byId.get(id);
    if (!first) return getOrAdd(byId, id, () => ({ ...entry, id }));
    if (!entry.summary || !isSameReceipt(first, entry)) return { ...entry, id: `${id}-${entry.position}` };
    const checks = [...entry.checks, note('duplicate', `It is a copy of ${nameOf(first, entry)}.`)];
    return { ...entry, id, checks, copyOf: first };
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
