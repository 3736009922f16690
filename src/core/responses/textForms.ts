import { createHash, type Hash } from 'node:crypto';

/** One way that a text may have been hashed. */
export interface TextForm {
  name: string;
  digest: string;
  /** How the hashed text differs from the given one. Each completes "the text …". */
  changes: string[];
}

export const RAW_BYTES = 'raw bytes';
export const JSON_STRING = 'a JSON string';

/** UTF-8 bytes are edited and escaped as Latin-1, which is quick and leaves everything beyond ASCII alone. */
type Edit = (text: string) => string;

const keep: Edit = (text) => text;
const toLf: Edit = (text) => text.replaceAll('\r\n', '\n');
const toCrlf: Edit = (text) => text.replaceAll('\n', '\r\n');

const ENCODINGS = [
  { name: RAW_BYTES, quote: '', escape: keep },
  { name: JSON_STRING, quote: '"', escape: (text: string) => JSON.stringify(text).slice(1, -1) },
];

const LF = 0x0a;
const CR = 0x0d;
const SLICE_BYTES = 64 * 1024;

/** The digests of UTF-8 text as it is, and as it was before an editor or a checkout may have changed it. */
export function* textForms(bytes: Buffer): Generator<TextForm> {
  yield* formsOf(bytes, keep, []);
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  const unmarked = hasMark ? bytes.subarray(3) : bytes;
  const changes = hasMark ? ['without its byte order mark'] : [];
  if (hasMark) yield* formsOf(unmarked, keep, changes);
  if (bytes.includes('\r\n')) yield* formsOf(unmarked, toLf, [...changes, 'with LF line ends']);
  else if (bytes.subarray(0, -1).includes(LF)) yield* formsOf(unmarked, toCrlf, [...changes, 'with CRLF line ends']);
}

/** Hashes the text up to its final newline once, and finishes that hash both with and without it. */
function* formsOf(bytes: Buffer, edit: Edit, changes: string[]): Generator<TextForm> {
  const bodyEnd = bytes.length - (bytes.at(-1) !== LF ? 0 : bytes.at(-2) === CR ? 2 : 1);
  const newline = edit(bytes.toString('latin1', bodyEnd));
  for (const { name, quote, escape } of ENCODINGS) {
    const hash = createHash('sha256').update(quote);
    feed(hash, bytes.subarray(0, bodyEnd), (slice) => escape(edit(slice)));
    const trimmed = newline ? hash.copy() : undefined;
    yield { name, changes, digest: hash.update(escape(newline) + quote).digest('hex') };
    if (!trimmed) continue;
    yield { name, changes: [...changes, 'without its final newline'], digest: trimmed.update(quote).digest('hex') };
  }
}

/** In slices, since escaping can make a text longer than the longest string. No slice ends inside a CRLF. */
function feed(hash: Hash, bytes: Buffer, edit: Edit): void {
  for (let start = 0, end: number; start < bytes.length; start = end) {
    end = start + SLICE_BYTES;
    if (bytes[end] === LF) end++;
    hash.update(edit(bytes.toString('latin1', start, end)), 'latin1');
  }
}
