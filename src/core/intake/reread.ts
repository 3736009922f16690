import { decodeUtf8, sha256Hex } from '../bytes';
import type { EvidenceRecord, Origin } from '../model/evidence';
import type { Receipt } from '../model/receipt';
import { readRecord } from '../formats/readRecord';
import { tryParseJson } from '../json/parse';
import { LIMITS } from '../limits';
import { readRange, unlessUnreadable } from '../sources/source';

/** Undefined unless the bytes are still those that were checked. */
export function rereadText({ file, start, end, hash }: Origin): string | undefined {
  if (end - start > LIMITS.documentBytes) return undefined;
  const bytes = unlessUnreadable(undefined, () => readRange(file.source, start, end));
  return bytes && (hash === undefined || sha256Hex(bytes) === hash) ? decodeUtf8(bytes) : undefined;
}

export function rereadReceipt(record: EvidenceRecord): Receipt | undefined {
  // What was not read as a receipt may be past the limits on one.
  const document = record.summary && tryParseJson(rereadText(record));
  const content = document && readRecord(document, Date.now());
  return content?.kind === 'receipt'
    ? content.receipts.find(({ facts }) => facts.format === record.summary?.format)
    : undefined;
}
