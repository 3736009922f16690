import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { boundedCache } from '../collections';
import { Keyring, type KeyLists } from '../keys/keyring';
import { digestResponse, type Candidate } from '../responses/candidates';
import { canonicalText, compareResponse } from '../responses/mismatch';
import { causeOf, type Source } from '../sources/source';
import { examine, type Batch, type Context } from './examine';
import { findMentions } from './mentions';

/** A value that many jobs need. It lies in shared memory, so each thread copies it once. */
export interface Shared<Value> {
  id: string;
  bytes: Uint8Array;
  /** Never set: it only carries the type. */
  value?: Value;
}

export function share<Value>(value: Value): Shared<Value> {
  const serialized = serialize(value);
  const bytes = new Uint8Array(new SharedArrayBuffer(serialized.length));
  bytes.set(serialized);
  return { id: randomUUID(), bytes };
}

export type SharedContext = Shared<Omit<Context, 'keyring'> & { keys: KeyLists }>;

const contexts = boundedCache<Context>(16);
const digestSets = boundedCache<ReadonlySet<string>>(2);

function contextOf({ id, bytes }: SharedContext): Context {
  return contexts(id, () => {
    const { keys, ...rest } = deserialize(bytes) as NonNullable<SharedContext['value']>;
    return { ...rest, keyring: new Keyring(keys) };
  });
}

/** Up to here every digest of a file is worked out and kept, so that new receipts need no second reading. */
export const SMALL_RESPONSE_BYTES = 256 * 1024;

interface Reporting {
  onProgress?(fraction: number): void;
}

/** An error's class does not cross threads, so a fault of the input is given as its cause. */
function orCause<Result>(work: () => Result): Result | string {
  try {
    return work();
  } catch (error) {
    return causeOf(error);
  }
}

/** The work that a pool does. Requests and replies cross threads. */
export const JOBS = {
  examine: ({ batch, context }: { batch: Batch; context: SharedContext }) => examine(batch, contextOf(context)),

  /** For each file, its digests or the reason that it could not be read. */
  digest: ({ sources, wanted }: { sources: Source[]; wanted: Shared<Set<string>> }): (Candidate[] | string)[] =>
    sources.map((source) =>
      orCause(() => {
        if (source.size <= SMALL_RESPONSE_BYTES) return digestResponse(source);
        return digestResponse(
          source,
          digestSets(wanted.id, () => deserialize(wanted.bytes) as Set<string>),
        );
      }),
    ),

  compare: ({ source, wanted }: { source: Source; wanted: Set<string> }, { onProgress }: Reporting) =>
    orCause(() => compareResponse(source, wanted, (done) => onProgress?.(done / source.size))),

  findMentions: ({ response, paths }: { response: Source; paths: string[] }, { onProgress }: Reporting) =>
    findMentions(response, paths, onProgress),

  canonicalText: ({ source }: { source: Source }) => canonicalText(source),
};

export type Jobs = {
  [Name in keyof typeof JOBS]: (request: Parameters<(typeof JOBS)[Name]>[0]) => ReturnType<(typeof JOBS)[Name]>;
};
