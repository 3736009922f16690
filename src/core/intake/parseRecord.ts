// From one record's bytes to what it is.
import { decodeUtf8, sha256Hex } from '../bytes';
import { holdsReceipt, readRecord, type Content } from '../formats/readRecord';
import { countValues, JsonError, parseJson, type JsonDocument } from '../json/parse';
import { membersOf } from '../json/value';
import { inMiB, LIMITS } from '../limits';
import type { NonReceipt, Part, Resemblance } from '../model/evidence';
import { unchecked, type Check } from '../model/verdict';
import type { Span } from '../sources/scan';
import type { Reader } from '../sources/source';
import { formatCount } from '../text/visible';
import { TRACE_SOURCES } from '../traces';
import { findPrinted } from '../traces/findPrinted';
import { hasMarker, hasOuterSignatureMember, startsAsJson } from './quickTests';
import { hasSignatureMember, hasSignatureValue } from '../text/signatureMembers';

export interface Setting {
  /** In a container's list, only receipts belong. */
  isContained: boolean;
  syntax?: Part['syntax'];
  now: number;
}

export interface ParsedRecord {
  /** Of its bytes. */
  hash: string;
  content: Content;
  document?: JsonDocument;
}

const SCRATCH = Buffer.allocUnsafe(256 * 1024);

const TOO_LARGE = unchecked('limit', `It is larger than the limit of ${inMiB(LIMITS.receiptBytes)} for one receipt.`);
const TOO_MANY_VALUES = unchecked(
  'limit',
  `It holds more than the limit of ${formatCount(LIMITS.receiptValues)} values for one receipt.`,
);
const FAR_TOO_LARGE = unchecked(
  'limit',
  `It is larger than the limit of ${inMiB(LIMITS.documentBytes)} for one JSON value.`,
);
const CUT_SHORT = unchecked(
  'json',
  'It is cut short: the file ends in the middle of it.',
  undefined,
  'If the file is still being written, wait for the line to be finished. Otherwise get the file again.',
);
const SEEMS_SIGNED = unchecked(
  'format',
  'It has a member like a signature, but is in no format or layout that can be read here.',
  undefined,
  'If it holds receipts, save them by themselves, as an array or one to a line. If not, leave the file out.',
);
const ERROR_REPLY = unchecked(
  'format',
  'It is an error reply from a server, not a receipt.',
  undefined,
  'Read the error in it, and export again.',
);
const OTHER_JSON = unchecked('format', 'It is JSON, but not a receipt or an export that can be read here.');

export function parseRecord(reader: Reader, { start, end, damage }: Span, setting: Setting): ParsedRecord {
  const isLarge = end - start > LIMITS.receiptBytes;
  if (isLarge) {
    const head = reader.read(start, start + SCRATCH.length, SCRATCH).toString('latin1');
    if (setting.isContained || hasSignatureValue(head)) return { hash: '', content: unread('receipt', TOO_LARGE) };
    if (end - start > LIMITS.documentBytes) return { hash: '', content: unread('receipt', FAR_TOO_LARGE) };
  }
  const bytes = reader.read(start, end, SCRATCH);
  const hash = sha256Hex(bytes);
  const damaged = (text: string, message: string, at?: number): ParsedRecord => {
    const isCut = damage === 'cut' && startsAsJson(text);
    return {
      hash,
      content: isCut
        ? unread('receipt', { ...CUT_SHORT, at })
        : unread(resemblanceOf(text), unchecked('json', message, at)),
    };
  };
  const text = decodeUtf8(bytes);
  if (text === undefined) return damaged(bytes.toString('latin1'), 'It is not UTF-8 text.');
  if (setting.syntax) return { hash, content: withinLimit(readText(text, setting.syntax)) };
  try {
    if (isPlainlyOverfull(text, setting)) return { hash, content: unread('receipt', TOO_MANY_VALUES) };
    const document = parseJson(text);
    const content = withinLimit(readDocument(document, setting));
    const excess = isLarge ? TOO_LARGE : document.values > LIMITS.receiptValues && TOO_MANY_VALUES;
    return { hash, document, content: excess && content.kind === 'receipt' ? unread('receipt', excess) : content };
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return damaged(text, `It is not valid JSON: ${error.message}.`, error.offset);
  }
}

/** Spares the parser a record that shows itself to be a receipt past the limit. An export may hold far more values. */
function isPlainlyOverfull(text: string, { isContained }: Setting): boolean {
  return (
    text.length > LIMITS.receiptValues &&
    (isContained || hasOuterSignatureMember(text)) &&
    countValues(text) > LIMITS.receiptValues
  );
}

/** One record can hold any number of these, and each is kept like a receipt. */
export function factsIn(content: NonReceipt | { kind: 'receipt' }): number {
  return content.kind === 'trace'
    ? content.facts.length
    : content.kind === 'disclosures'
      ? content.disclosures.length
      : 0;
}

export const TOO_MANY_FACTS = unread(
  'receipt',
  unchecked(
    'limit',
    `With it, there are more than the limit of ${formatCount(LIMITS.items)} calls, scans and disclosed fields.`,
  ),
);

function withinLimit(content: Content): Content {
  return factsIn(content) > LIMITS.items ? TOO_MANY_FACTS : content;
}

function readText(text: string, syntax: Part['syntax']): Content {
  if (syntax === 'pasted') {
    const passages = findPrinted(text);
    return {
      kind: 'trace',
      source: passages.map(({ source }) => source.id),
      facts: passages.map(({ fact }) => fact),
      offsets: passages.map(({ start }) => start),
    };
  }
  if (hasSignatureValue(text)) return unread('receipt', SEEMS_SIGNED);
  for (const { id: source, stream } of TRACE_SOURCES) {
    const frames = stream?.detect(text.slice(0, SCRATCH.length)) ? stream.read(text) : undefined;
    if (frames)
      return {
        kind: 'trace',
        source,
        facts: frames.map(({ fact }) => fact),
        offsets: frames.map(({ offset }) => offset),
      };
  }
  return unread('text', OTHER_JSON);
}

function readDocument(document: JsonDocument, { isContained, now }: Setting): Content {
  const content = readRecord(document, now);
  const isUnsigned =
    content?.kind === 'trace' || (content?.kind === 'receipt' && content.receipts[0].facts.signing === 'companion');
  // An unsigned export is not searched for receipts, so one that has any among its members is not taken for an export.
  if (isUnsigned && hasSignatureValue(document.text) && holdsReceipt(document.value))
    return unread('receipt', SEEMS_SIGNED);
  if (content && (!isContained || content.kind === 'receipt' || content.kind === 'unread')) return content;
  // A repeated name can hide the very member that makes it a receipt.
  if (hasSignatureMember(document.text) || (document.hasDuplicates && hasMarker(document.text)))
    return unread('receipt', SEEMS_SIGNED);
  const { error, detail, ok } = membersOf(document.value);
  return error != null || detail != null || ok === false ? unread('error', ERROR_REPLY) : unread('json', OTHER_JSON);
}

function unread(resembles: Resemblance, check: Check): NonReceipt {
  return { kind: 'unread', check, resembles };
}

/** A crash can leave zeros in place of a log's lines. */
function resemblanceOf(text: string): Resemblance {
  if (hasSignatureValue(text)) return 'receipt';
  return startsAsJson(text) || hasMarker(text) || text.includes('\0') ? 'damaged' : 'text';
}
