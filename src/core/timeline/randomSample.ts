import { sha256Hex } from '../bytes';
import type { Item } from './items';
import type { Sample } from './narrowing';

/** The id that joins a call across the JSON outputs and the CSV: that of its first receipt, where it has one. */
export function callIdOf({ id, entries: [first] }: Item): string {
  return first?.id ?? id;
}

/**
 * The calls with the lowest SHA-256 of `seed:id`, in their own order. Anyone can draw the same sample from the CSV,
 * the order of the files does not matter, and a larger sample holds the smaller one.
 */
export function drawSample(items: readonly Item[], { size, seed }: Sample): Item[] {
  const calls = items.filter(({ kind }) => kind === 'call');
  if (calls.length <= size) return calls;
  // The first 52 bits are a number, which sorts much faster than text.
  const ranks = Float64Array.from(calls, (call) => parseInt(sha256Hex(`${seed}:${callIdOf(call)}`).slice(0, 13), 16));
  const limit = ranks.toSorted()[size] as number;
  let ties = size - ranks.filter((rank) => rank < limit).length;
  return calls.filter((_, at) => (ranks[at] as number) < limit || (ranks[at] === limit && ties-- > 0));
}
