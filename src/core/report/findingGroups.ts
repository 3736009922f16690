// Findings, each said once.
import { getOrAdd, groupBy } from '../collections';
import { checksOf, type Entry, type FileCheck } from '../model/evidence';
import type { Check } from '../model/verdict';
import { formatCount } from '../text/visible';
import { findingsOf, STATES } from '../timeline/findings';
import type { Finding } from '../timeline/view';

/** The findings of one check with one result. */
export interface FindingGroup extends Finding {
  count: number;
  /** Each message, with the receipts that have it. That of a whole file has none. */
  cases: Map<string, { count: number; entries: Entry[] }>;
}

/** Problems first. A receipt's checks that pass are left out. */
export function groupFindings(checks: readonly FileCheck[], entries: readonly Entry[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  const add = (check: Check, entry?: Entry): void => {
    const { code, state, message } = check;
    const group = getOrAdd(groups, `${state} ${code} ${entry === undefined}`, () => ({
      ...(findingsOf([check])[0] as Finding),
      count: 0,
      cases: new Map(),
    }));
    const found = getOrAdd(group.cases, message, () => ({ count: 0, entries: [] }));
    group.count++;
    found.count++;
    if (entry && found.entries.at(-1) !== entry) found.entries.push(entry);
  };
  for (const check of checks) add(check);
  for (const entry of entries) for (const check of checksOf(entry)) if (check.state !== 'pass') add(check, entry);
  return [...groups.values()].sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
}

/** Such as "receipts 1–30, 45 of july.json", for each file. `entries` are in file order. */
export function describeReceipts(entries: readonly Entry[], mostRanges: number): string {
  const ranges: { first: Entry; last: Entry }[] = [];
  for (const entry of entries) {
    const range = ranges.at(-1);
    if (range?.last.file === entry.file && range.last.ordinal + 1 === entry.ordinal) range.last = entry;
    else ranges.push({ first: entry, last: entry });
  }
  const files = [...groupBy(ranges.slice(0, mostRanges), ({ first }) => first.file)].map(([{ label }, inFile]) => {
    const numbers = inFile.map(
      ({ first, last }) => `${first.ordinal + 1}${first === last ? '' : `–${last.ordinal + 1}`}`,
    );
    const isOne = inFile.length === 1 && inFile[0]?.first === inFile[0]?.last;
    return `${isOne ? 'receipt' : 'receipts'} ${numbers.join(', ')} of ${label}`;
  });
  const rest = ranges.slice(mostRanges).reduce((sum, { first, last }) => sum + last.ordinal - first.ordinal + 1, 0);
  return files.join('; ') + (rest > 0 ? `; and ${formatCount(rest)} more` : '');
}
