import { firstIndex, getOrAdd } from '../../../collections';

export function compare<T extends number | string>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Gives an item without a key that of the item before it, or failing that the first key there is. */
export function fillKeys<T>(items: readonly T[], keyOf: (item: T) => number | undefined): { item: T; key: number }[] {
  const keys = items.map(keyOf);
  let key = keys.find((known) => known !== undefined) ?? Infinity;
  return items.map((item, index) => ({ item, key: (key = keys[index] ?? key) }));
}

/** A stable sort in which items without a key stay behind their neighbour. */
export function sortByKnown<T>(items: readonly T[], keyOf: (item: T) => number | undefined): T[] {
  return fillKeys(items, keyOf)
    .sort((a, b) => compare(a.key, b.key))
    .map(({ item }) => item);
}

/** Adds the items that only `other` has, each beside its nearest neighbour that both lists share. */
export function weave<T>(base: readonly T[], other: readonly T[]): T[] {
  const known = new Set(base);
  const firstShared = other.find((item) => known.has(item));
  if (firstShared === undefined) return [...base, ...other];
  const after = new Map<T | undefined, T[]>();
  let anchor: T | undefined;
  for (const item of other) {
    if (known.has(item)) anchor = item;
    else getOrAdd(after, anchor, () => []).push(item);
  }
  return base.flatMap((item) => [
    ...((item === firstShared && after.get(undefined)) || []),
    item,
    ...(after.get(item) ?? []),
  ]);
}

/** Hands out the items of each key once, in order, skipping those that are no longer free. */
export function queues<T>(
  items: readonly T[],
  keyOf: (item: T) => string | undefined,
): (key: string, isFree?: (item: T) => boolean) => T | undefined {
  let stacks: Map<string | undefined, T[]> | undefined;
  return (key, isFree) => {
    if (!stacks) {
      stacks = new Map();
      for (const item of items.toReversed()) getOrAdd(stacks, keyOf(item), () => []).push(item);
    }
    const stack = stacks.get(key);
    let item = stack?.pop();
    while (item !== undefined && isFree?.(item) === false) item = stack?.pop();
    return item;
  };
}

export function keyOf(...parts: (string | number | undefined)[]): string {
  return JSON.stringify(parts);
}

export interface Interval {
  start: number;
  end: number;
}

/** Of intervals sorted by their end, the one that overlaps the given time and ends nearest to it. A tie gives none. */
export function nearestOverlap<T extends Interval>(byEnd: readonly T[], start?: number, end?: number): T | undefined {
  if (start === undefined || end === undefined) return undefined;
  const after = firstIndex(byEnd, (interval) => interval.end >= end);
  const distance = (interval: T) => Math.abs(interval.end - end);
  const [best, second] = byEnd
    .slice(Math.max(0, after - 2), after + 2)
    .filter((interval) => interval.start <= end && start <= interval.end)
    .sort((a, b) => distance(a) - distance(b));
  return best && second && distance(best) === distance(second) ? undefined : best;
}
