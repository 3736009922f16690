export function getOrAdd<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

/** Items whose key is undefined are left out. */
export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K | undefined): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  const first = new Map<unknown, T>();
  for (const item of items) getOrAdd(first, keyOf(item), () => item);
  return [...first.values()];
}

/** The first index at which `reached` holds, in a list where it is false and then true. */
export function firstIndex<T>(items: readonly T[], reached: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A cache that empties when full, so that hostile input cannot grow it. */
export function boundedCache<V>(capacity: number): (key: string, create: () => V) => V {
  const values = new Map<string, V>();
  return (key, create) => {
    if (values.size >= capacity) values.clear();
    return getOrAdd(values, key, create);
  };
}
