import { digestResponse } from '../responses/candidates';
import { unlessUnreadable, type Source } from '../sources/source';
import { sourceOf } from '../intake/inputs';
import { headOf, packagingOf, someChunk } from '../intake/quickTests';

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
      return packagingOf(headOf(source)) !== undefined || someChunk(source, (text) => pattern.test(text));
    });
  });
}

/** Some pack entries hold their signed values only in base64, where a digest can start at any of three offsets. */
function inBase64(digest: string): string[] {
  return [0, 1, 2].map((skipped) => Buffer.from(digest.slice(skipped, skipped + 60)).toString('base64'));
}
