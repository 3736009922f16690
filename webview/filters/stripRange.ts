import type { Query, Strip } from '../../src/protocol';
import { clamp } from '../common/numbers';

export type Range = NonNullable<Query['range']>;

export function binAt({ bins }: Strip, fraction: number): number {
  return clamp(Math.floor(fraction * bins.length), 0, bins.length - 1);
}

/** The time covered by two bins, given in either order, and those between them. */
export function rangeOf({ from, to, bins }: Strip, one: number, other: number): Range {
  const edge = (index: number) => (index >= bins.length ? to : from + ((to - from) * index) / bins.length);
  return { from: edge(Math.min(one, other)), to: edge(Math.max(one, other) + 1) };
}

/** Where a range lies, in fractions of the strip's width. The strip can have grown since the range was chosen. */
export function extentOf(strip: Strip, range: Range): { left: number; width: number } {
  const fractionOf = (time: number) => clamp((time - strip.from) / (strip.to - strip.from || 1), 0, 1);
  const left = fractionOf(range.from);
  return { left, width: fractionOf(range.to) - left };
}
