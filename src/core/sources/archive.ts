import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { extract, type Header } from 'tar-stream';
import { InputError, LIMITS } from '../limits';
import { formatCount } from '../text/visible';
import type { Listing } from './folder';
import { chunksOf, type Source } from './source';

export interface Archive extends Listing {
  close(): void;
}

const BLOCK_BYTES = 512;
const TOO_LARGE = 'it unpacks to more than the limit of 4 GiB';

/**
 * Copies every regular entry into one temporary file that has no name, so an entry's name decides nothing and no
 * copy of the evidence outlives the process.
 */
export async function unpack(source: Source, compressed: boolean, signal?: AbortSignal): Promise<Archive> {
  const path = join(tmpdir(), `receipt-inspector-${randomUUID()}`);
  const store = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  const archive: Archive = { files: [], skipped: [], repeated: [], close: () => closeSync(store) };
  const entries = extract();
  const input = copiesOf(source);
  const stream = { size: 0 };
  const measure = (chunks: AsyncIterable<Buffer> | Iterable<Buffer>) => measured(chunks, stream);
  // tar-stream is built on streamx, which works with Node's streams but has types of its own.
  const output = entries as unknown as NodeJS.WritableStream;
  const fed = compressed
    ? pipeline(input, createGunzip({ chunkSize: 256 * 1024 }), measure, output, { signal })
    : pipeline(measure(input), output, { signal });
  const failure = fed.catch((error: unknown) => error);
  try {
    const entriesEnd = await copyEntries(entries, source, store, archive);
    await fed;
    // tar-stream takes an archive that is cut between two entries for a whole one.
    if (stream.size < entriesEnd + BLOCK_BYTES) throw new Error('The block that ends an archive is missing');
  } catch (error) {
    entries.destroy();
    const cause = signal?.aborted ? signal.reason : [error, await failure].find(isRefusal);
    if (!cause && archive.files.length > 0) return { ...archive, damaged: true };
    archive.close();
    throw cause ?? new InputError('it is not a tar archive, or it is damaged');
  }
  return archive;
}

/** A limit or the system stopped the work, so it says nothing of damage. */
function isRefusal(error: unknown): boolean {
  return error instanceof InputError || (error instanceof Error && 'syscall' in error);
}

/** Returns where the last entry ends in the tar stream. */
async function copyEntries(entries: ReturnType<typeof extract>, source: Source, store: number, archive: Archive) {
  const names = new Set<string>();
  let offset = 0;
  let count = 0;
  let end = 0;
  for await (const entry of entries) {
    const { type, size = 0, linkname } = entry.header;
    const name = normalised(entry.header.name);
    end = entry.offset + BLOCK_BYTES + size;
    if (type !== 'directory' && ++count > LIMITS.items) {
      throw new InputError(`it holds more than the limit of ${formatCount(LIMITS.items)} files`);
    }
    if (offset + size > LIMITS.fileBytes) throw new InputError(TOO_LARGE);
    if (unpacksDifferently(entry.header)) archive.damaged = true;
    // A link replaces an earlier file when unpacked. A hard link to its own name is how tar writes a file named twice.
    const isNew = type !== 'directory' && !(type === 'link' && normalised(linkname ?? '') === name);
    if (isNew && names.size === names.add(name).size) archive.repeated.push(name);
    if (type !== 'file' && type !== 'contiguous-file') {
      if (type && isNew) archive.skipped.push(name);
      entry.resume();
      continue;
    }
    const start = offset;
    for await (const chunk of entry as AsyncIterable<Buffer>) {
      for (let done = 0; done < chunk.length;)
        done += writeSync(store, chunk, done, chunk.length - done, offset + done);
      offset += chunk.length;
    }
    const stamp = `${source.stamp}@${count}`;
    archive.files.push({ name: `${source.name}/${name}`, store, offset: start, size: offset - start, stamp });
  }
  return end;
}

/** tar takes an unknown type for a file, a link's body for further entries, and a sparse file's name from elsewhere. */
function unpacksDifferently({ type, size = 0, pax }: Partial<Header>): boolean {
  const mayHaveSize = type === 'file' || type === 'contiguous-file' || type === 'directory';
  return !type || (size > 0 && !mayHaveSize) || Object.keys(pax ?? {}).some((name) => name.startsWith('GNU.sparse.'));
}

function normalised(name: string): string {
  return posix.normalize(name).replace(/^\//, '');
}

function* copiesOf(source: Source): Generator<Buffer> {
  for (const chunk of chunksOf(source)) yield Buffer.from(chunk);
}

/** Padding between entries is counted too: a bomb need not declare its size. */
async function* measured(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  total: { size: number },
): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    if ((total.size += chunk.length) > LIMITS.fileBytes) throw new InputError(TOO_LARGE);
    yield chunk;
  }
}
