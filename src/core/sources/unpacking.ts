import { InputError, LIMITS } from '../limits';
import type { Pace } from '../pace';
import { formatCount } from '../text/visible';
import type { Extent } from './source';
import type { Spool } from './spool';

/** What unwrapping has used of the limits that a body of evidence shares. */
export interface Usage {
  bytes: number;
  files: number;
  folders: number;
}

export const noUsage = (): Usage => ({ bytes: 0, files: 0, folders: 0 });

export const WRAPPING_LIMITS = {
  /** Wrappings around one file. A `.tar.gz` is two. */
  depth: 8,
  /** Logs of receipts shrink about tenfold, and a bomb a thousandfold. */
  growth: 100,
  /** Up to this size, a file may have grown by any factor. */
  freeBytes: 256 * 1024 * 1024,
} as const;

/** What taking off one wrapping gave. */
export interface Layer {
  /** A file without a name is the whole content of its wrapping. */
  files: { name?: string; extent: Extent }[];
  /** The names of links, which are never followed. */
  links?: string[];
  /** Why the files may not be all that the wrapping holds, as a clause. */
  problem?: string;
}

export const damaged = (kind: string): string => `it starts as a ${kind}, but is damaged or cut short`;

/** Names are kept in memory, so a long one counts as several. */
const NAME_UNIT = 256;

/** The work on one file and all that is nested in it. Past a limit it throws an InputError. */
export class Unpacking {
  readonly used = noUsage();

  constructor(
    private readonly packedBytes: number,
    private readonly usedByOthers: Usage,
    private readonly spool: Spool,
    readonly pace: Pace,
  ) {}

  async keep(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): Promise<Extent> {
    const start = this.spool.size;
    for await (const chunk of chunks) {
      this.expect(chunk.length);
      this.used.bytes += chunk.length;
      this.spool.append(chunk);
      if (this.pace.due) await this.pace.rest();
    }
    return this.spool.since(start);
  }

  /** Refuses at once what could not be kept. */
  expect(bytes: number): void {
    const total = this.used.bytes + bytes;
    const { freeBytes, growth } = WRAPPING_LIMITS;
    if (total > LIMITS.fileBytes) throw new InputError('it unpacks to more than the limit of 4 GiB');
    if (total > Math.max(freeBytes, growth * this.packedBytes))
      throw new InputError(`it unpacks to more than the limit of ${growth} times its size`);
    if (total + this.usedByOthers.bytes > LIMITS.fileBytes)
      throw new InputError('with it, the evidence unpacks to more than the limit of 4 GiB');
  }

  count(kind: 'files' | 'folders', name: string): void {
    this.used[kind] += 1 + Math.floor(name.length / NAME_UNIT);
    if (this.used[kind] + this.usedByOthers[kind] > LIMITS.items)
      throw new InputError(`with it, archives hold more than the limit of ${formatCount(LIMITS.items)} ${kind}`);
  }
}

/** Throws again what says nothing of damage: a limit, a failure of the system, or a cancellation. */
export function throwUnlessDamage(error: unknown): void {
  if (error instanceof InputError || (error instanceof Error && ('syscall' in error || error.name === 'AbortError')))
    throw error;
}
