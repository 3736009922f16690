import { createHash } from 'node:crypto';
import { decodeUtf8 } from '../bytes';
import { frameJson, type FramedDocument } from '../json/frame';
import { JsonError } from '../json/parse';
import { LIMITS } from '../limits';
import { chunksOf, readRange, type Source } from '../sources/source';

/** UTF-8 text, which may also be JSON. */
export interface TextContent {
  kind: 'text';
  bytes: Buffer;
  /** Without a byte order mark. */
  text: string;
  document?: FramedDocument;
}

/** Bytes that can only have been hashed as they are. */
export interface RawContent {
  kind: 'binary' | 'too-large';
  digest: string;
  head: Buffer;
}

export type Content = (TextContent | RawContent) & {
  /** The limit that kept what may be JSON from being compared as JSON. */
  limit?: string;
};

const HEAD_BYTES = 64 * 1024;

/** Keeps only text in memory. Anything else streams through the hash. */
export function readContent(source: Source, onBytes?: (done: number) => void): Content {
  const head = readRange(source, 0, HEAD_BYTES);
  const isTooLarge = source.size > LIMITS.documentBytes;
  if (source.size > HEAD_BYTES && (isTooLarge || !beginsText(head))) {
    const mayBeJson = isTooLarge && beginsText(head) && /^\s*[{["]/.test(head.toString());
    const limit = mayBeJson ? 'it is larger than the limit of 256 MiB for JSON' : undefined;
    return { kind: isTooLarge ? 'too-large' : 'binary', digest: digestChunks(chunksOf(source), onBytes), head, limit };
  }
  const bytes = source.size > HEAD_BYTES ? readRange(source) : head;
  onBytes?.(bytes.length);
  const text = decodeUtf8(bytes);
  if (text === undefined) return { kind: 'binary', digest: digestChunks([bytes]), head };
  return { kind: 'text', bytes, text, ...readJson(text) };
}

export function readJson(text: string): { document?: FramedDocument; limit?: string } {
  try {
    return { document: frameJson(text) };
  } catch (error) {
    if (error instanceof JsonError) return { limit: error.message };
    throw error;
  }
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
