import { sha256Hex } from '../bytes';
import { LIMITS } from '../limits';
import { readRange, type ByteRange, type Source } from './source';

export const HASHED_AT_ONCE = 2 * 1024 * 1024;
let scratch: Buffer | undefined;

/** `ranges` are in file order and close together, so one read covers them. Empty past the limit on what is read whole. */
export function hashRanges(source: Source, ranges: readonly ByteRange[]): string[] {
  const [from, to] = [ranges[0]?.start ?? 0, ranges.at(-1)?.end ?? 0];
  if (to - from > LIMITS.documentBytes) return [];
  const bytes = readRange(source, from, to, (scratch ??= Buffer.allocUnsafe(HASHED_AT_ONCE)));
  return ranges.map(({ start, end }) => sha256Hex(bytes.subarray(start - from, end - from)));
}
