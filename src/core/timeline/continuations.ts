// Folds into a call's row the receipts that repeat its decision, or that settle one which was put off.
import { getOrAdd } from '../collections';
import { worse } from '../model/verdict';
import type { Item } from './items';

const callOf = ({ entries }: Item) => entries[0]?.summary?.call;

/** Each takes the latest earlier receipt with its handle, and one that finds none keeps a row of its own. */
export function foldContinuations(items: Item[]): Item[] {
  if (!items.some((item) => callOf(item)?.continues)) return items;
  const waiting = new Map<string, { row: Item; time: number }[]>();
  const folded = new Set<Item>();
  for (const item of items.toSorted((a, b) => (a.time ?? 0) - (b.time ?? 0))) {
    const { continues, handles = [] } = callOf(item) ?? {};
    const time = item.time ?? 0;
    const earlier = continues && waiting.get(continues.handle)?.pop();
    const row = earlier && time - earlier.time <= (continues.within ?? Infinity) ? earlier.row : item;
    if (row !== item) {
      folded.add(item);
      addReceipts(row, item);
      if (row.outcome === 'awaiting-approval' && item.outcome !== row.outcome) settle(row, item);
    }
    for (const handle of handles) getOrAdd(waiting, handle, () => []).push({ row, time });
  }
  return items.filter((item) => !folded.has(item));
}

/** A row is only as good as the worst of its receipts. */
export function addReceipts(row: Item, later: Item): void {
  row.entries.push(...later.entries);
  row.verdict = worse(row.verdict ?? 'verified', later.verdict ?? 'verified');
  if (later.basis !== 'signed') row.basis = 'inferred';
}

export function settle(row: Item, { outcome, reason, flag, entries }: Item): void {
  Object.assign(row, { outcome, reason, flag: flag ?? row.flag, settledBy: entries[0] });
}
