import { LIMITS } from '../limits';
import { Pace } from '../pace';
import { ranked } from '../responses/candidates';
import { compareResponse, settles, type HashedResponse, type WantedDigests } from '../responses/compare';
import { unlessUnreadable, type Source } from '../sources/source';
import { Unwrapper } from '../sources/unwrap';
import { wrappingOf } from '../sources/wrappings';

/** The most that deflate can shrink anything by. */
const DEFLATE_RATIO = 1032;

/** The most text that comparing this response may hold at once. A file past the limit is only streamed. */
export function mostTextIn(source: Source): number {
  if (unlessUnreadable(false, () => wrappingOf(source) === 'gzip'))
    return Math.min(source.size * DEFLATE_RATIO, LIMITS.documentBytes);
  return source.size > LIMITS.documentBytes ? 0 : source.size;
}

/** Lends `work` the one file that a gzip file holds. Undefined for any other source. */
export async function withGunzipped<T>(source: Source, work: (content: Source) => T): Promise<T | undefined> {
  if (wrappingOf(source) !== 'gzip') return undefined;
  const unwrapper = new Unwrapper();
  try {
    const { files, isArchive } = await unwrapper.unwrap(source, new Pace());
    const [content] = files;
    return content && !content.problem && !isArchive ? work(content) : undefined;
  } finally {
    unwrapper.close();
  }
}

/** Either the tool returned gzip, or its response was compressed afterwards. */
export async function compareAsSaved(
  source: Source,
  wanted: WantedDigests,
  onBytes?: (done: number) => void,
): Promise<HashedResponse> {
  const saved = compareResponse(source, wanted, onBytes);
  if (saved.candidates.some((candidate) => settles(candidate, wanted))) return saved;
  const inner = await withGunzipped(source, (content) => compareResponse(content, wanted));
  return inner ? { ...inner, candidates: ranked([...inner.candidates, ...saved.candidates]) } : saved;
}
