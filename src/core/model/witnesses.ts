// Whose word counts, when two receipts disagree.
import { groupBy, uniqueBy } from '../collections';
import type { EvidenceRecord } from './evidence';

/** Whether the receipt's signed values can be laid at its signer's door. */
export function isAuthentic({ signer }: EvidenceRecord): boolean {
  return signer?.standing === 'verified' || signer?.standing === 'self-consistent';
}

function isCredible(record: EvidenceRecord): boolean {
  return isAuthentic(record) && !record.checks.some(({ code, state }) => code === 'key_status' && state === 'fail');
}

/** Anyone can sign under a key of their own, or a compromised one, so neither can discredit a trusted receipt. */
export function canContradict(witness: EvidenceRecord, accused: EvidenceRecord): boolean {
  return isAuthentic(accused) && isCredible(witness) && rankOf(witness) >= rankOf(accused);
}

/** Whether the bytes here may hash differently from those that were signed, through no fault of the evidence. */
export function isObscured({ summary }: EvidenceRecord): boolean {
  if (!summary) return true;
  return summary.signing === 'signed' && (!summary.attempt || summary.attempt.overOtherBytes?.state === 'unchecked');
}

export function rankOf(record: EvidenceRecord): number {
  return isAuthentic(record) ? (record.signer?.isTrusted ? 2 : 1) : 0;
}

/** Where records share a name, the one with the best standing takes it, so that a forgery cannot stand in. */
export function indexBy<T extends EvidenceRecord>(
  records: readonly T[],
  nameFor: (record: T) => string | undefined,
): Map<string, T> {
  const index = new Map<string, T>();
  for (const record of records) {
    const name = nameFor(record);
    const holder = name === undefined ? undefined : index.get(name);
    if (name !== undefined && (!holder || rankOf(record) > rankOf(holder))) index.set(name, record);
  }
  return index;
}

/** Pairs each receipt with a different one that has the same key and can contradict it. */
export function* rivalsBy<T extends EvidenceRecord>(
  records: readonly T[],
  keyOf: (record: T) => unknown,
): Generator<[T, T]> {
  for (const group of groupBy(records, keyOf).values()) {
    if (group.length === 1) continue;
    const byStanding = group.filter(isCredible).sort((a, b) => rankOf(b) - rankOf(a));
    const witnesses = uniqueBy(byStanding, ({ summary }) => summary?.identity).slice(0, 2);
    for (const record of group) {
      const rival = witnesses.find(
        (other) => other.summary?.identity !== record.summary?.identity && canContradict(other, record),
      );
      if (rival) yield [record, rival];
    }
  }
}
