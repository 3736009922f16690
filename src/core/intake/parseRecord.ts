// From one record's bytes to what it is.
import { decodeUtf8, sha256Hex } from '../bytes';
import type { Part, Reading, Resemblance } from '../model/evidence';
import { readPasted, readStream } from '../traces/cortex';
import { readRecord, type Content } from '../formats/record';
import { JsonError, parseJson, type JsonDocument } from '../json/parse';
import { membersOf } from '../json/value';
import { LIMITS } from '../limits';
import type { Span } from '../sources/scan';
import type { Reader } from '../sources/source';
import { formatCount } from '../text/visible';
import { unchecked, type Check } from '../model/verdict';
import { holdsSignedReceipt, resemblesReceipt } from './quickTests';

export interface Setting {
  /** In a container's list, only receipts belong. */
  isContained: boolean;
  syntax?: Part['syntax'];
  now: number;
}

export interface Recognised {
  /** A finished reading, or a receipt that is still to be checked. */
  found: Exclude<Reading, { kind: 'receipt' }> | (Extract<Content, { kind: 'receipt' }> & { hash: string });
  document?: JsonDocument;
}

const SCRATCH = Buffer.allocUnsafe(256 * 1024);

const TOO_LARGE = unchecked('limit', 'It is larger than the limit of 16 MiB for one receipt.');
const FAR_TOO_LARGE = unchecked('limit', 'It is larger than the limit of 256 MiB for one JSON value.');
const CUT_SHORT = 'It is cut short: the file ends in the middle of it. A log that is being written looks like this.';
const SEEMS_SIGNED = unchecked('format', 'It seems to be signed, in a format that is not supported.');
const ODD_LAYOUT = unchecked(
  'format',
  'It holds a receipt, in a layout that cannot be read here.',
  undefined,
  'Save the receipts by themselves, as an array or one to a line.',
);
const OTHER_JSON = unchecked('format', 'It is JSON, but not a receipt or an export that can be read here.');

export function recognise(reader: Reader, { start, end, damage }: Span, setting: Setting): Recognised {
  const isLarge = end - start > LIMITS.receiptBytes;
  if (isLarge) {
    const head = reader.read(start, start + SCRATCH.length, SCRATCH).toString('latin1');
    if (setting.isContained || resemblesReceipt(head)) return { found: unread('', 'receipt', TOO_LARGE) };
    if (end - start > LIMITS.documentBytes) return { found: unread('', 'damaged', FAR_TOO_LARGE) };
  }
  const bytes = reader.read(start, end, SCRATCH);
  const hash = sha256Hex(bytes);
  const damaged = (text: string, message: string, at?: number): Recognised => ({
    found: unread(hash, resemblanceOf(text), unchecked('json', damage === 'cut' ? CUT_SHORT : message, at)),
  });
  const text = decodeUtf8(bytes);
  if (text === undefined) return damaged(bytes.toString('latin1'), 'It is not UTF-8 text.');
  if (setting.syntax === 'stream' && holdsSignedReceipt(text)) return { found: unread(hash, 'receipt', ODD_LAYOUT) };
  if (setting.syntax) return { found: withinLimit(readText(text, hash, setting.syntax)) };
  try {
    const document = parseJson(text);
    const found = withinLimit(readDocument(document, hash, setting));
    return { document, found: isLarge && found.kind === 'receipt' ? unread(hash, 'receipt', TOO_LARGE) : found };
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    return damaged(text, `It is not valid JSON: ${error.message}.`, error.offset);
  }
}

/** One record can hold any number of these, and each is kept like a receipt. */
export function factsIn(found: Reading | Recognised['found']): number {
  return found.kind === 'activity' ? found.facts.length : found.kind === 'disclosures' ? found.disclosures.length : 0;
}

export function tooManyFacts(hash: string): Extract<Reading, { kind: 'unread' }> {
  const message = `With it, there are more than the limit of ${formatCount(LIMITS.items)} calls, scans and disclosed fields.`;
  return { kind: 'unread', hash, check: unchecked('limit', message), resembles: 'receipt' };
}

function withinLimit(found: Recognised['found']): Recognised['found'] {
  return factsIn(found) > LIMITS.items ? tooManyFacts(found.hash) : found;
}

function readText(text: string, hash: string, syntax: Part['syntax']): Recognised['found'] {
  if (syntax === 'pasted') return { kind: 'activity', hash, facts: readPasted(text) };
  const frames = readStream(text);
  return { kind: 'activity', hash, facts: frames.map(({ fact }) => fact), offsets: frames.map(({ offset }) => offset) };
}

function readDocument(document: JsonDocument, hash: string, { isContained, now }: Setting): Recognised['found'] {
  const content = readRecord(document, now);
  if (content.kind === 'foreign') {
    return unread(hash, 'receipt', unchecked('format', `It is ${content.name}, a format that is not supported.`));
  }
  if (content.kind === 'receipt' || (content.kind !== 'unknown' && !isContained))
    return Object.assign(content, { hash });
  if (holdsSignedReceipt(document.text)) return unread(hash, 'receipt', ODD_LAYOUT);
  if (content.kind === 'unknown' && content.name) {
    const advice = 'Read the error in it, and export again.';
    return unread(hash, 'suspect', unchecked('format', `It is ${content.name}, not a receipt.`, undefined, advice));
  }
  // A repeated name can hide the very member that makes it a receipt.
  if (document.hasDuplicates && resemblesReceipt(document.text)) return unread(hash, 'receipt', OTHER_JSON);
  const seemsSigned = ['signature', 'signatures', 'sig', 'proof'].some((name) => name in membersOf(document.value));
  return seemsSigned ? unread(hash, 'suspect', SEEMS_SIGNED) : unread(hash, 'json', OTHER_JSON);
}

function unread(hash: string, resembles: Resemblance, check: Check): Recognised['found'] {
  return { kind: 'unread', hash, check, resembles };
}

function resemblanceOf(text: string): Resemblance {
  return resemblesReceipt(text) ? 'receipt' : /^[{[]\s*("|\{|$)/.test(text) ? 'damaged' : 'text';
}
