import { decodeUtf8, sha256Hex } from '../bytes';
import type { Origin } from '../checks/evidence';
import type { Receipt } from '../formats/receipt';
import { readRecord } from '../formats/record';
import { tryParseJson } from '../json/parse';
import { LIMITS } from '../limits';
import { causeOf, readRange } from '../sources/source';

/** Undefined unless the bytes are still those that were checked. */
export function rereadText({ file, start, end, hash }: Origin): string | undefined {
  if (end - start > LIMITS.documentBytes) return undefined;
  try {
    const bytes = readRange(file.source, start, end);
    return hash === undefined || sha256Hex(bytes) === hash ? decodeUtf8(bytes) : undefined;
  } catch (error) {
    causeOf(error);
    return undefined;
  }
}

export function rereadReceipt(origin: Origin): Receipt | undefined {
  const document = tryParseJson(rereadText(origin));
  const content = document && readRecord(document, Date.now());
  return content?.kind === 'receipt' ? content.receipt : undefined;
}
