// Quick looks at a file's bytes, to decide how to read it.
import { startsAsUtf16 } from '../bytes';
import { looksLikeStream } from '../traces/cortex';
import { WRAPPING_MEMBERS } from '../formats/wrappers';
import { readRange, type Source } from '../sources/source';

const RECEIPT_MEMBER =
  /"(payload|signature_(b64|id|envelope)|message_b64|bundle_(digest|signature)|receipt_count|previousReceiptHash|issuer_id|server_timestamp|committed_fields_root)"\s*:/;
/** Wrappers may hold a receipt as a string, in which every quote is escaped. */
const RECEIPT_IN_STRING = new RegExp(
  String.raw`"(${WRAPPING_MEMBERS.join('|').replaceAll('.', '\\.')}|stringValue)"\s*:\s*"\s*\{`,
);
/** An escape can spell any member's name. Writers have no other use for these. */
const ESCAPED_NAME = /\\u00(3\d|5f|[67][\da-e]|6f)/i;
const EVIDENCE_MEMBER =
  /"(signature\w*|signed_envelope|receipts|result_digest|asqav\.receipt|action_type|action_record|evidence_hash_sha512|proof|chain_integrity|run_id|agent_id|tenant_id|resource|request_id|reason_code|disclosures|refreshed_at|events)"/;
/** A member with a whole signature in it. Prose and scripts about receipts have none. */
const SIGNATURE_VALUE = /"(sig|signature|signature_b64|bundle_signature)"\s*:\s*"[\w+/=\\-]{80}/;
const OWN_REPORT = /^(<!doctype html><!-- Receipt Inspector report -->|\{"report":"Receipt Inspector )/;
const KEY_MEMBER = /"(keys|kty|public_key|publicKey|publicKeyHex)"\s*:|^\W*[0-9a-f]{64}\s*$/i;

const HEAD_BYTES = 16 * 1024;
const CHUNK_BYTES = 1024 * 1024;

export function headOf(source: Source): Buffer {
  return readRange(source, 0, HEAD_BYTES);
}

/** Whatever else a text is or pretends to be, it counts as evidence if this holds. */
export function holdsSignedReceipt(text: string): boolean {
  return SIGNATURE_VALUE.test(text) && RECEIPT_MEMBER.test(text);
}

function mentionsReceipt(text: string): boolean {
  return (
    RECEIPT_MEMBER.test(text) || (RECEIPT_IN_STRING.test(text) && RECEIPT_MEMBER.test(text.replaceAll('\\"', '"')))
  );
}

/** For JSON that cannot be parsed, perhaps because it ends before its signature. */
export function resemblesReceipt(text: string): boolean {
  return (/^\s*[{[]/.test(text) && mentionsReceipt(text)) || holdsSignedReceipt(text);
}

export function resemblesKeyFile(text: string): boolean {
  const signs = [/"(signature\w*|receipts|payload|bundle_\w+)"\s*:/, RECEIPT_IN_STRING, ESCAPED_NAME];
  return KEY_MEMBER.test(text) && !signs.some((sign) => sign.test(text));
}

export function isOwnReport(source: Source, head = headOf(source)): boolean {
  const signs = [SIGNATURE_VALUE, RECEIPT_MEMBER, RECEIPT_IN_STRING, ESCAPED_NAME];
  return (
    OWN_REPORT.test(head.toString('latin1')) && !someChunk(source, (text) => signs.some((sign) => sign.test(text)))
  );
}

export function packagingOf(head: Buffer): 'gzip' | 'tar' | 'zip' | undefined {
  if (head[0] === 0x1f && head[1] === 0x8b) return 'gzip';
  if (head.toString('latin1', 257, 262) === 'ustar' && head.includes(0)) return 'tar';
  return head.toString('latin1', 0, 4) === 'PK\x03\x04' ? 'zip' : undefined;
}

export function isUtf16(head: Buffer): boolean {
  return startsAsUtf16(head) || /^(\0[\s{[]|[\s{[]\0)/.test(head.toString('latin1', 0, 2));
}

export function isStream(head: Buffer): boolean {
  return !startsAsJson(head) && looksLikeStream(head.toString());
}

function startsAsJson(head: Buffer): boolean {
  return /^(\xef\xbb\xbf)?\s*([{[]|$)/.test(head.toString('latin1'));
}

/** Spares a folder's responses from being parsed as evidence. It errs towards yes. */
export function mayHoldEvidence(source: Source, head = headOf(source)): boolean {
  const mentionsEvidence = (text: string): boolean =>
    mentionsReceipt(text) || EVIDENCE_MEMBER.test(text) || ESCAPED_NAME.test(text);
  if (isUtf16(head)) return RECEIPT_MEMBER.test(head.toString('latin1').replaceAll('\0', ''));
  if (mentionsEvidence(head.toString('latin1')) || isStream(head)) return true;
  const isBinary = head.includes(0) && !startsAsJson(head);
  // A crash can leave zeros in place of a log's first lines.
  return (
    source.size > head.length && someChunk(source, isBinary ? (text) => SIGNATURE_VALUE.test(text) : mentionsEvidence)
  );
}

/** Chunks overlap, so that nothing of up to 256 bytes is cut in two. */
export function someChunk(source: Source, test: (text: string) => boolean): boolean {
  for (let at = 0; at < source.size; at += CHUNK_BYTES) {
    if (test(readRange(source, at, at + CHUNK_BYTES + 256).toString('latin1'))) return true;
  }
  return false;
}
