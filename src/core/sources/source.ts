import { closeSync, openSync, readSync, type Stats } from 'node:fs';
import { InputError } from '../limits';

/** Where a run of bytes is kept, so that any thread can read it. */
export interface Extent {
  /** A path, the descriptor of a temporary file, or shared memory. */
  store: string | number | Uint8Array;
  offset: number;
  size: number;
}

export type Wrapping = 'zip' | 'tar' | 'gzip' | 'utf-16' | 'docker';

/** The bytes of one file. */
export interface Source extends Extent {
  /** For display only. */
  name: string;
  /** Changes whenever the bytes may have. */
  stamp: string;
  /** Why this file, which looks like an archive or other wrapping, could not be unwrapped, as a clause. */
  problem?: string;
  /** What these bytes were taken out of. An archive's member has a name of its own, and anything else keeps the name. */
  unwrapped?: { from: Source; wrapping: Wrapping };
}

export interface ByteRange {
  start: number;
  end: number;
}

export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

export function fileSource(path: string, stats: Stats, name = path): Source {
  return { name, store: path, offset: 0, size: stats.size, stamp: stampOf(stats) };
}

export function textSource(name: string, text: string): Source {
  const store = Buffer.from(new SharedArrayBuffer(Buffer.byteLength(text)));
  store.write(text);
  if (!text.isWellFormed()) keepLoneSurrogates(text, store);
  return { name, store, offset: 0, size: store.length, stamp: String(Math.random()) };
}

/** Encoding wrote each as U+FFFD, which another text could hold. Their own three bytes are not UTF-8, so are refused. */
function keepLoneSurrogates(text: string, bytes: Buffer): void {
  let offset = 0;
  let counted = 0;
  for (const { index } of text.matchAll(/\p{Surrogate}/gu)) {
    offset += Buffer.byteLength(text.slice(counted, index));
    counted = index;
    const unit = text.charCodeAt(index);
    bytes.set([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], offset);
  }
}

/** The path of the file that holds exactly these bytes. */
export function pathOf(source: Source): string | undefined {
  return typeof source.store === 'string' && !source.unwrapped ? source.store : undefined;
}

/** Everything that a source was taken out of, from the inside outwards. */
export function wrappersOf({ unwrapped }: Source): Source[] {
  return unwrapped ? [unwrapped.from, ...wrappersOf(unwrapped.from)] : [];
}

export function outermost(source: Source): Source {
  return source.unwrapped ? outermost(source.unwrapped.from) : source;
}

/** The same for a file on disk, or in an archive there, by whichever input it was reached. */
export function identityOf(source: Source): string | Source {
  const file = outermost(source);
  const path = pathOf(file);
  return path === undefined ? source : `${path}\0${source.stamp.slice(file.stamp.length)}`;
}

/** The path of a file that an editor shows as this very text. Editors decode UTF-16 themselves. */
export function editablePathOf(source: Source): string | undefined {
  return pathOf(source.unwrapped?.wrapping === 'utf-16' ? source.unwrapped.from : source);
}

/** The file as it lies in its folder or archive: still compressed, or in its own encoding. */
export function asSaved(source: Source): Source {
  return wrappersOf(source).findLast(({ name }) => name === source.name) ?? source;
}

export class Reader {
  private readonly from: number | Uint8Array;

  constructor(private readonly source: Extent) {
    this.from = typeof source.store === 'string' ? openSync(source.store, 'r') : source.store;
  }

  /** Reads into `scratch` where it is large enough, so the result lasts only until `scratch` is used again. */
  read(start: number, end: number, scratch?: Buffer): Buffer {
    const length = Math.max(0, Math.min(end, this.source.size) - start);
    const bytes = scratch && scratch.length >= length ? scratch.subarray(0, length) : Buffer.allocUnsafe(length);
    const position = this.source.offset + start;
    if (typeof this.from !== 'number') bytes.set(this.from.subarray(position, position + length));
    for (let filled = 0; typeof this.from === 'number' && filled < length;) {
      const count = readSync(this.from, bytes, filled, length - filled, position + filled);
      if (count === 0) throw new InputError('it was shortened while being read');
      filled += count;
    }
    return bytes;
  }

  close(): void {
    if (typeof this.source.store === 'string') closeSync(this.from as number);
  }
}

export function readRange(source: Extent, start = 0, end = source.size, scratch?: Buffer): Buffer {
  const reader = new Reader(source);
  try {
    return reader.read(start, end, scratch);
  } finally {
    reader.close();
  }
}

const CHUNK_BYTES = 1024 * 1024;

/** Each chunk is overwritten by the next. */
export function* chunksOf(source: Extent, start = 0, end = source.size): Generator<Buffer> {
  const reader = new Reader(source);
  const scratch = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end - start));
  try {
    for (let at = start; at < end; at += CHUNK_BYTES) yield reader.read(at, Math.min(end, at + CHUNK_BYTES), scratch);
  } finally {
    reader.close();
  }
}

/** For a stream, which may still hold one chunk when it asks for the next. */
export function* copiedChunksOf(source: Extent): Generator<Buffer> {
  for (const chunk of chunksOf(source)) yield Buffer.from(chunk);
}

export function isZeroFrom(source: Extent, start: number): boolean {
  for (const chunk of chunksOf(source, start)) if (!chunk.equals(Buffer.alloc(chunk.length))) return false;
  return true;
}

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'it does not exist',
  EACCES: 'permission to it is denied',
  EPERM: 'permission to it is denied',
  EISDIR: 'it is a folder',
  EBUSY: 'another program has locked it',
  ELOOP: 'it is a link that leads back to itself',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the system allows no larger file',
};

/** Why a file could not be used, as a clause. Anything that is not about the file is thrown again. */
export function causeOf(error: unknown): string {
  if (error instanceof InputError) return error.message;
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (code && syscall) return SYSTEM_ERRORS[code] ?? `the system reported ${code}`;
  throw error;
}

/** For reading that is worth trying, and no fault of the evidence if it fails. */
export function unlessUnreadable<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch (error) {
    causeOf(error);
    return fallback;
  }
}
