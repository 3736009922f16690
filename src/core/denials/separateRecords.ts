import { readRecord, type Content } from '../formats/readRecord';
import { hasSignatureValue } from '../text/signatureMembers';
import { hasMarker } from '../intake/quickTests';
import { tryParseJson } from '../json/parse';
import { findEmbedded, type Embedded } from './embeddedJson';

/** A receipt, a log line or an export inside other text. Without `content` it may be a receipt that cannot be read. */
export interface EmbeddedRecord {
  text: string;
  content?: Content;
}

export type Segment = string | EmbeddedRecord;

/** Docker's line around a logger's line around a string is three. */
const DEEPEST = 5;
/** A receipt can break off before its signature. */
const BROKEN_RECEIPT = /^\{\s*"payload"\s*:/;

/** Cuts a program's output into its records and the text between them. JSON without `needed` in it is left as text. */
export function separateRecords(text: string, needed?: RegExp, depth = 0): Segment[] {
  const segments: Segment[] = [];
  let done = 0;
  for (const embedded of depth > DEEPEST ? [] : findEmbedded(text)) {
    const json = text.slice(embedded.start, embedded.end);
    const inner = needed?.test(json) === false || !hasMarker(json) ? [] : open(json, embedded, needed, depth);
    if (inner.every((segment) => typeof segment === 'string')) continue;
    segments.push(text.slice(done, embedded.start));
    for (const segment of inner) segments.push(segment);
    done = embedded.end;
  }
  segments.push(text.slice(done));
  return segments;
}

function open(json: string, { kind }: Embedded, needed: RegExp | undefined, depth: number): Segment[] {
  const document = kind === 'unclosed' ? undefined : tryParseJson(json);
  if (kind === 'string')
    return typeof document?.value === 'string' ? separateRecords(document.value, needed, depth + 1) : [];
  const content = document && readRecord(document, Date.now());
  if (content) return [{ text: json, content }];
  const inner = separateRecords(json.slice(1), needed, depth + 1);
  const isLost = inner.length === 1 && (hasSignatureValue(json) || (!document && BROKEN_RECEIPT.test(json)));
  return isLost ? [{ text: json }] : inner;
}
