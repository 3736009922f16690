// Quick looks at a file's bytes, to decide how to read it.
import { startsAsUtf16 } from '../bytes';
import { looksLikeStream } from '../formats/cortex';
import { readRange, type Source } from '../sources/source';

const RECEIPT_MEMBER =
  /"(payload|signature_(b64|id|envelope)|message_b64|bundle_(digest|signature)|receipt_count|previousReceiptHash|issuer_id|server_timestamp|committed_fields_root)"\s*:/;
const EVIDENCE_MEMBER =
  /"(signature\w*|signed_envelope|receipts|result_digest|asqav\.receipt|action_type|action_record|evidence_hash_sha512|proof|chain_integrity|run_id|agent_id|tenant_id|resource|request_id|reason_code|disclosures|refreshed_at|events)"|\\u00[67]/;
const KEY_MEMBER = /"(keys|kty|public_key|publicKey|publicKeyHex)"\s*:|^\W*[0-9a-f]{64}\s*$/i;

const HEAD_BYTES = 16 * 1024;
const CHUNK_BYTES = 1024 * 1024;

export function headOf(source: Source): Buffer {
  return readRange(source, 0, HEAD_BYTES);
}

export function resemblesReceipt(text: string): boolean {
  return /^\s*[{[]/.test(text) && RECEIPT_MEMBER.test(text);
}

export function resemblesKeyFile(head: Buffer): boolean {
  const text = head.toString('latin1');
  return KEY_MEMBER.test(text) && !/"(signature\w*|receipts|payload|bundle_\w+)"\s*:/.test(text);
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
  const mentionsEvidence = (bytes: Buffer): boolean => {
    const text = bytes.toString('latin1');
    return RECEIPT_MEMBER.test(text) || EVIDENCE_MEMBER.test(text);
  };
  if (isUtf16(head)) return RECEIPT_MEMBER.test(head.toString('latin1').replaceAll('\0', ''));
  if (mentionsEvidence(head) || isStream(head)) return true;
  if (!startsAsJson(head)) return false;
  const overlap = 64;
  for (let at = HEAD_BYTES; at < source.size; at += CHUNK_BYTES) {
    if (mentionsEvidence(readRange(source, at - overlap, at + CHUNK_BYTES))) return true;
  }
  return false;
}
