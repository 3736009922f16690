// Finds the files that may hold a receipt for a response. To search for its digests costs far less than to verify them.
import { sourceOf } from '../intake/inputs';
import { someChunk } from '../intake/quickTests';
import { Pace } from '../pace';
import { causeOf, type Source } from '../sources/source';
import { Unwrapper } from '../sources/unwrap';
import { firstBytesOf, wrappingOf } from '../sources/wrappings';

/** A larger archive takes too long to unpack on the chance that it holds the receipt. */
const LARGEST_UNWRAPPED = 64 * 1024 * 1024;

export async function findMentions(
  digests: readonly string[],
  paths: readonly string[],
  onProgress?: (fraction: number) => void,
): Promise<{ paths: string[]; unsearched: string[] }> {
  const mentions = searchFor(digests);
  const found = { paths: [] as string[], unsearched: [] as string[] };
  const [unwrapper, pace] = [new Unwrapper(), new Pace()];
  const unwrap = async (source: Source): Promise<Source[]> => {
    if (source.size > LARGEST_UNWRAPPED) return [{ ...source, problem: 'it is large' }];
    return (await unwrapper.unwrap(source, pace)).files;
  };
  for (const [index, path] of paths.entries()) {
    if (index % 64 === 0) onProgress?.(index / paths.length);
    try {
      const source = sourceOf({ path });
      const files = wrappingOf(source, firstBytesOf(source)) ? await unwrap(source) : [source];
      if (files.some((file) => !file.problem && someChunk(file, mentions))) found.paths.push(path);
      else if (files.some(({ problem }) => problem)) found.unsearched.push(path);
    } catch (error) {
      causeOf(error);
      found.unsearched.push(path);
    } finally {
      unwrapper.close();
      unwrapper.restart();
    }
  }
  return found;
}

const HEX = /[0-9a-f]{64}/g;
/** Some receipts hold their signed values only in base64. Each group of four that starts with a hex digit is like this. */
const HEX_IN_BASE64 = /(?:[MNOYZ][\w+/-]{3}){20,64}/g;
const KEY_LENGTH = 32;

/** One pass, however many digests there are. Base64 can blur a digest's ends, so each is known by its middle. */
function searchFor(digests: readonly string[]): (text: string) => boolean {
  const middleOf = (digest: string): string => digest.slice(16, 16 + KEY_LENGTH);
  const middles = new Set(digests.map(middleOf));
  return (text) => {
    for (const [digest] of text.matchAll(HEX)) if (middles.has(middleOf(digest))) return true;
    for (const [encoded] of text.matchAll(HEX_IN_BASE64)) {
      const decoded = Buffer.from(encoded, 'base64').toString('latin1');
      for (let at = 0; at + KEY_LENGTH <= decoded.length; at++)
        if (middles.has(decoded.slice(at, at + KEY_LENGTH))) return true;
    }
    return false;
  };
}
