import { createHash } from 'node:crypto';
import { decodeText, sha256Hex, startsAsUtf16 } from '../bytes';
import { frameJson } from '../json/frame';
import { JsonError } from '../json/parse';
import { LIMITS } from '../limits';
import { chunksOf, readRange, type Source } from '../sources/source';
import { FramedValue } from './jsonForms';

/** Text, which may also be JSON. */
export interface TextContent {
  kind: 'text';
  /** In UTF-8, whichever way it was saved. */
  bytes: Buffer;
  /** Of the bytes as they were saved. */
  rawDigest: string;
  /** Without a byte order mark. */
  text: string;
  document?: FramedValue;
}

/** Bytes that can only have been hashed as they are. */
export interface RawContent {
  kind: 'binary' | 'too-large';
  digest: string;
}

export type ResponseContent = (TextContent | RawContent) & {
  /** The limit that kept what may be JSON from being compared as JSON. */
  limit?: string;
};

const HEAD_BYTES = 64 * 1024;

/** Keeps only text in memory. Anything else streams through the hash. */
export function readContent(source: Source, onBytes?: (done: number) => void): ResponseContent {
  const head = readRange(source, 0, HEAD_BYTES);
  const isTooLarge = source.size > LIMITS.documentBytes;
  if (source.size > HEAD_BYTES && (isTooLarge || !beginsText(head))) {
    const mayBeJson = isTooLarge && beginsText(head) && /^\s*[{["]/.test(head.toString());
    const limit = mayBeJson ? 'it is larger than the limit of 256 MiB for JSON' : undefined;
    return { kind: isTooLarge ? 'too-large' : 'binary', digest: digestChunks(chunksOf(source), onBytes), limit };
  }
  const bytes = source.size > HEAD_BYTES ? readRange(source) : head;
  onBytes?.(bytes.length);
  const text = decodeText(bytes);
  const rawDigest = sha256Hex(bytes);
  if (text === undefined) return { kind: 'binary', digest: rawDigest };
  const utf8 = startsAsUtf16(bytes) ? Buffer.from(text) : bytes;
  return { kind: 'text', bytes: utf8, rawDigest, text, ...readJson(text) };
}

export function readJson(text: string): { document?: FramedValue; limit?: string } {
  try {
    const frame = frameJson(text);
    return frame === undefined ? {} : { document: new FramedValue(frame) };
  } catch (error) {
    if (error instanceof JsonError) return { limit: error.message };
    throw error;
  }
}

/** The head can end up to three bytes into a character. */
function beginsText(head: Buffer): boolean {
  return [0, 1, 2, 3].some((cut) => decodeText(head.subarray(0, head.length - cut)) !== undefined);
}

function digestChunks(chunks: Iterable<Buffer>, onBytes?: (done: number) => void): string {
  const hash = createHash('sha256');
  let done = 0;
  for (const chunk of chunks) {
    hash.update(chunk);
    done += chunk.length;
    onBytes?.(done);
  }
  return hash.digest('hex');
}
