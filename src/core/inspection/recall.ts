// After a file has changed, finds the records whose bytes are still the same, so that they are not checked again.
import type { EvidenceFile, Reading } from '../model/evidence';
import type { Pace } from '../pace';
import { HASHED_AT_ONCE } from '../sources/hashRanges';
import type { ByteRange, Source } from '../sources/source';
import { inLanes, type Runner } from './pool';

/** The hash of each range as it is now. Undefined where it cannot be had: reading the record then says why. */
export async function hashRecords(
  source: Source,
  all: readonly ByteRange[],
  runner: Runner,
  pace: Pace,
): Promise<(string | undefined)[]> {
  const hashes = Array<string | undefined>(all.length).fill(undefined);
  let next = 0;
  await inLanes(runner, () => {
    const first = next++;
    const from = all[first]?.start;
    if (from === undefined) return undefined;
    while ((all[next]?.end ?? Infinity) - from <= HASHED_AT_ONCE) next++;
    const ranges = all.slice(first, next);
    return async () => {
      const found = await runner.run('hashRecords', { source, ranges }).catch(() => []);
      found.forEach((hash, at) => (hashes[first + at] = hash));
      await pace.rest();
    };
  });
  return hashes;
}

/** Carries the readings of receipts over from `before`. Every byte of every record is hashed again for that. */
export async function recall(file: EvidenceFile, before: EvidenceFile, runner: Runner, pace: Pace): Promise<void> {
  const known = new Map<string | undefined, Reading>();
  for (const part of before.parts)
    for (const reading of part.readings) if (reading?.kind === 'receipt') known.set(reading.hash, reading);
  for (const { spans, readings } of known.size > 0 ? file.parts : []) {
    const hashes = await hashRecords(file.source, spans, runner, pace);
    hashes.forEach((hash, index) => (readings[index] = known.get(hash)));
  }
}
