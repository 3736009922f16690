import { createHash } from 'node:crypto';
import { decodeUtf8 } from '../bytes';
import { tryParseJson, type JsonDocument } from '../json/parse';
import { LIMITS } from '../limits';
import { chunksOf, readRange, type Source } from '../sources/source';

/** UTF-8 text, which may also be JSON. */
export interface TextContent {
  kind: 'text';
  bytes: Buffer;
  /** Without a byte order mark. */
  text: string;
  document?: JsonDocument;
}

/** Bytes that can only have been hashed as they are. */
export interface RawContent {
  kind: 'binary' | 'too-large';
  digest: string;
  head: Buffer;
}

export type Content = TextContent | RawContent;

const HEAD_BYTES = 64 * 1024;

/** Keeps only text in memory. Anything else streams through the hash. */
export function readContent(source: Source, onBytes?: (done: number) => void): Content {
  const head = readRange(source, 0, HEAD_BYTES);
  const isTooLarge = source.size > LIMITS.documentBytes;
  if (source.size > HEAD_BYTES && (isTooLarge || !beginsText(head))) {
    return { kind: isTooLarge ? 'too-large' : 'binary', digest: digestChunks(chunksOf(source), onBytes), head };
  }
  const bytes = source.size > HEAD_BYTES ? readRange(source) : head;
  onBytes?.(bytes.length);
  const text = decodeUtf8(bytes);
  if (text === undefined) return { kind: 'binary', digest: digestChunks([bytes]), head };
  return { kind: 'text', bytes, text, document: tryParseJson(text) };
}

/** The head can end up to three bytes into a character. */
function beginsText(head: Buffer): boolean {
  return [0, 1, 2, 3].some((cut) => decodeUtf8(head.subarray(0, head.length - cut)) !== undefined);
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
