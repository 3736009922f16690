import { digestResponse } from '../responses/candidates';
import { readRange, unlessUnreadable, type Source } from '../sources/source';
import { sourceOf } from './inputs';
import { headOf, packagingOf } from './sniff';

const CHUNK_BYTES = 1024 * 1024;

/** The files that may hold a receipt for a response. Searching for its digests costs far less than verifying them. */
export function findMentions(
  response: Source,
  paths: readonly string[],
  onProgress?: (fraction: number) => void,
): string[] {
  const needles = digestResponse(response).flatMap(({ digest }) => [digest, ...inBase64(digest)]);
  const pattern = new RegExp(needles.map((needle) => needle.replace(/[+/]/g, '.')).join('|'));
  return paths.filter((path, index) => {
    if (index % 64 === 0) onProgress?.(index / paths.length);
    return unlessUnreadable(false, () => {
      const source = sourceOf({ path });
      return packagingOf(headOf(source)) !== undefined || mentions(source, pattern);
    });
  });
}

/** Some pack entries hold their signed values only in base64, where a digest can start at any of three offsets. */
function inBase64(digest: string): string[] {
  return [0, 1, 2].map((skipped) => Buffer.from(digest.slice(skipped, skipped + 60)).toString('base64'));
}

function mentions(source: Source, pattern: RegExp): boolean {
  const overlap = 128;
  for (let at = 0; at < source.size; at += CHUNK_BYTES) {
    if (pattern.test(readRange(source, at, at + CHUNK_BYTES + overlap).toString('latin1'))) return true;
  }
  return false;
}
