import { sha256Hex } from '../bytes';
import type { Candidate } from '../responses/candidates';
import type { WantedDigests } from '../responses/compare';
import type { Source } from '../sources/source';
import { share } from './jobs';
import { inLanes, type Runner } from './pool';
import type { Watching } from './progress';

const BATCH_FILES = 128;
const BATCH_BYTES = 1024 * 1024;

/** For each file, its digests or the reason that it could not be read. */
export type FileDigests = Map<Source, Candidate[] | string>;

/** About how many times more a search costs than the usual forms. */
const SEARCH_COST = 16;

/** Hashes response files, and remembers the results for as long as the files stay the same. */
export class Digester {
  private readonly usual = new Map<string, Candidate[]>();
  private searched = { wanted: '', found: new Map<string, Candidate[]>() };

  constructor(private readonly runnerFor: (records: number, bytes: number) => Runner) {}

  /** Gives the usual forms of each file or, with `wanted`, searches every form for those digests. */
  async digest(
    sources: readonly Source[],
    wanted: WantedDigests | undefined,
    { signal, onProgress }: Watching,
  ): Promise<FileDigests> {
    const shared = wanted && share(wanted);
    const known = shared ? this.searchedFor(sha256Hex(shared.bytes)) : this.usual;
    const keyOf = ({ name, stamp }: Source): string => `${stamp} ${name}`;
    const earlier = new Map(known);
    known.clear();
    const results: FileDigests = new Map();
    const keep = (source: Source, found: Candidate[] | string): void => {
      results.set(source, found);
      if (typeof found !== 'string') known.set(keyOf(source), found);
    };
    const unread: Source[] = [];
    for (const source of sources) {
      const found = earlier.get(keyOf(source));
      if (found) keep(source, found);
      else unread.push(source);
    }
    const cost = shared ? SEARCH_COST : 1;
    const runner = this.runnerFor((cost * unread.length) / 8, cost * unread.reduce((sum, { size }) => sum + size, 0));
    let [next, done] = [0, 0];
    await inLanes(runner, () => {
      const batch: Source[] = [];
      for (let bytes = 0; next < unread.length && batch.length < BATCH_FILES && bytes < BATCH_BYTES; next++) {
        batch.push(unread[next] as Source);
        bytes += (unread[next] as Source).size;
      }
      if (batch.length === 0) return undefined;
      return async () => {
        const found = await runner
          .run('digest', { sources: batch, wanted: shared }, { signal })
          .catch((error: Error) => {
            signal?.throwIfAborted();
            return batch.map(() => error.message);
          });
        batch.forEach((source, index) => keep(source, found[index] ?? []));
        const label = shared ? 'Testing other forms of unmatched files' : 'Matching responses';
        onProgress?.({ label, done: (done += batch.length), total: unread.length });
      };
    });
    return results;
  }

  private searchedFor(wanted: string): Map<string, Candidate[]> {
    if (this.searched.wanted !== wanted) this.searched = { wanted, found: new Map() };
    return this.searched.found;
  }
}
