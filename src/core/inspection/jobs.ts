import { randomUUID } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import type { Handlers } from '../../peer';
import type { QuickCheck } from '../keys/signatures';
import { boundedCache } from '../collections';
import { Keyring, type KeyLists } from '../keys/keyring';
import { LIMITS } from '../limits';
import { digestResponse, type Candidate } from '../responses/candidates';
import { canonicalText } from '../responses/canonicalText';
import { compareResponse, type WantedDigests } from '../responses/compare';
import { hashRanges } from '../sources/hashRanges';
import { causeOf, type ByteRange, type Source } from '../sources/source';
import { classifyUnchecked, type Classification } from '../intake/classify';
import type { InputFile } from '../model/evidence';
import { verifyBatch, type Batch, type Context } from './verifyBatch';
import { findMentions } from './digestSearch';
import { compareAsSaved, mostTextIn, withGunzipped } from './gzippedResponse';

type Shareable = Omit<Context, 'keyring'> & { keys: KeyLists };

/** It lies in shared memory, so each thread copies it once and not for every job. */
export interface SharedContext {
  id: string;
  bytes: Uint8Array;
}

export function share(context: Shareable | WantedDigests): SharedContext {
  const serialized = serialize(context);
  const bytes = new Uint8Array(new SharedArrayBuffer(serialized.length));
  bytes.set(serialized);
  return { id: randomUUID(), bytes };
}

const contexts = boundedCache<Context>(16);

function contextOf({ id, bytes }: SharedContext): Context {
  return contexts(id, () => {
    const { keys, ...rest } = deserialize(bytes) as Shareable;
    return { ...rest, keyring: new Keyring(keys) };
  });
}

const wantedDigests = boundedCache<WantedDigests>(1);

/** Only what is wanted comes back, since a search tries hundreds of forms. */
function searchFor({ id, bytes }: SharedContext, source: Source): Candidate[] {
  const wanted = wantedDigests(id, () => deserialize(bytes) as WantedDigests);
  return compareResponse(source, wanted).candidates.filter(({ digest }) => wanted.has(digest));
}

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
  verifyBatch: ({ batch, context }: { batch: Batch; context: SharedContext }) => verifyBatch(batch, contextOf(context)),

  hashRecords: ({ source, ranges }: { source: Source; ranges: ByteRange[] }) => hashRanges(source, ranges),

  async classify({ files }: { files: InputFile[] }): Promise<Classification[]> {
    const classified: Classification[] = [];
    for (const file of files) classified.push(await classifyUnchecked(file));
    return classified;
  },

  /** For each file, its digests or the reason that it could not be read. */
  digest: ({ sources, wanted }: { sources: Source[]; wanted?: SharedContext }): (Candidate[] | string)[] =>
    sources.map((source) => orCause(() => (wanted ? searchFor(wanted, source) : digestResponse(source)))),

  compare: ({ source, wanted }: { source: Source; wanted: WantedDigests }, { onProgress }: Reporting) =>
    compareAsSaved(source, wanted, (done) => onProgress?.(done / source.size)).catch(causeOf),

  findMentions: ({ digests, paths }: { digests: string[]; paths: string[] }, { onProgress }: Reporting) =>
    findMentions(digests, paths, onProgress),

  canonicalText: async ({ source }: { source: Source }) =>
    canonicalText(source) ?? withGunzipped(source, canonicalText),
};

/** For each byte of JSON at worst: when its values are built, and when it is rewritten as text. */
export const HEAP_PER_BYTE = { parsed: 40, rewritten: 16 };

/** Files are read one after another, and one past the limit is only streamed. */
function largestOf(sources: readonly Source[]): number {
  return sources.reduce((most, { size }) => (size > LIMITS.documentBytes ? most : Math.max(most, size)), 0);
}

const HEAP_NEEDED: { [Name in keyof Jobs]: (request: Parameters<Jobs[Name]>[0]) => number } = {
  verifyBatch: ({ batch }) => HEAP_PER_BYTE.parsed * batch.spans.reduce((sum, { start, end }) => sum + end - start, 0),
  classify: ({ files }) => HEAP_PER_BYTE.parsed * files.reduce((most, { source }) => Math.max(most, source.size), 0),
  digest: ({ sources }) => HEAP_PER_BYTE.rewritten * largestOf(sources),
  compare: ({ source }) => HEAP_PER_BYTE.rewritten * mostTextIn(source),
  canonicalText: ({ source }) => HEAP_PER_BYTE.rewritten * mostTextIn(source),
  findMentions: () => 0,
  hashRecords: () => 0,
};

/** An estimate from the size of the input, in bytes. */
export function heapNeededBy<Name extends keyof Jobs>(name: Name, request: Parameters<Jobs[Name]>[0]): number {
  return HEAP_NEEDED[name](request);
}

/** The same jobs, for a thread that can load the quick library. */
export function jobsWith(loadQuickCheck: () => Promise<QuickCheck>): Handlers<Jobs> {
  let loading: Promise<QuickCheck> | undefined;
  return {
    ...JOBS,
    verifyBatch: async ({ batch, context }) =>
      verifyBatch(batch, contextOf(context), batch.mayBeQuick ? await (loading ??= loadQuickCheck()) : undefined),
  };
}

export type Jobs = {
  [Name in keyof typeof JOBS]: (
    request: Parameters<(typeof JOBS)[Name]>[0],
  ) => Awaited<ReturnType<(typeof JOBS)[Name]>>;
};
