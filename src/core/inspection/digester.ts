import type { CallOptions } from '../../peer';
import type { Candidate } from '../responses/candidates';
import { wrappersOf, type Source } from '../sources/source';
import { inLanes, type Runner } from './pool';

const BATCH_FILES = 128;
const BATCH_BYTES = 1024 * 1024;

/** A compressed file and its content have one name. */
function keyOf(source: Source): string {
  return `${wrappersOf(source).length} ${source.name}`;
}

/** Hashes response files in every form, and remembers the results for as long as the files stay the same. */
export class Digester {
  private known = new Map<string, { stamp: string; candidates: Candidate[] }>();

  unread(sources: readonly Source[]): Source[] {
    return sources.filter((source) => this.known.get(keyOf(source))?.stamp !== source.stamp);
  }

  /** Gives each file's digests, or the reason that it could not be read. */
  async digest(
    sources: readonly Source[],
    runner: Runner,
    { signal, onProgress }: CallOptions,
  ): Promise<Map<Source, Candidate[] | string>> {
    const results = new Map<Source, Candidate[] | string>(
      sources.map((source) => [source, this.known.get(keyOf(source))?.candidates ?? []]),
    );
    const unread = this.unread(sources);
    if (unread.length === 0) return results;
    let [next, done] = [0, 0];
    await inLanes(runner, () => {
      const batch: Source[] = [];
      for (let bytes = 0; next < unread.length && batch.length < BATCH_FILES && bytes < BATCH_BYTES; next++) {
        batch.push(unread[next] as Source);
        bytes += (unread[next] as Source).size;
      }
      if (batch.length === 0) return undefined;
      return async () => {
        const found = await runner.run('digest', { sources: batch }, { signal }).catch((error: Error) => {
          signal?.throwIfAborted();
          return batch.map(() => error.message);
        });
        batch.forEach((source, index) => results.set(source, this.remember(source, found[index] ?? [])));
        onProgress?.((done += batch.length) / unread.length);
      };
    });
    return results;
  }

  private remember(source: Source, candidates: Candidate[] | string): Candidate[] | string {
    if (typeof candidates !== 'string') this.known.set(keyOf(source), { stamp: source.stamp, candidates });
    return candidates;
  }
}
