import { bareDigest, prefixedDigest } from '../bytes';
import type { JsonDocument } from '../json/parse';
import { isObject, membersOf, textOf, type JsonObject, type JsonPath } from '../json/value';
import { COMMITTED, readActa } from './acta/read';
import { readDisclosures } from './acta/disclosures';
import { GENESIS, readAsqav } from './asqav/read';
import { isFlat } from './asqav/shapes';
import { readCortex, type CortexFact } from '../traces/cortex';
import { foreignFormatOf } from './foreign';
import type { Disclosure, Receipt } from '../model/receipt';
import { readUnsigned } from './unsigned';
import { findReceipt } from './wrappers';

export type Content =
  | { kind: 'receipt'; receipt: Receipt; path: JsonPath }
  | { kind: 'activity'; facts: CortexFact[] }
  | { kind: 'disclosures'; disclosures: Disclosure[] }
  | { kind: 'foreign'; name: string }
  | { kind: 'unknown'; name?: string };

/** Recognises a record by its content. A new format is added here. */
export function readRecord(document: JsonDocument, now: number): Content {
  const record = document.value;
  if (!isObject(record)) return { kind: 'unknown' };
  const foreign = foreignFormatOf(record);
  if (foreign) return { kind: 'foreign', name: foreign };
  const found = findReceipt(record, document, (inner, innerDocument) => readReceipt(inner, innerDocument, now));
  if (found) return { kind: 'receipt', ...found };
  const facts = readCortex(record);
  if (facts) return { kind: 'activity', facts };
  const disclosures = readDisclosures(record, document);
  if (disclosures) return { kind: 'disclosures', disclosures };
  const unsigned = readUnsigned(record, document);
  if (unsigned) return { kind: 'receipt', receipt: unsigned, path: [] };
  const isError = record.error != null || record.detail != null || record.ok === false;
  return { kind: 'unknown', name: isError ? 'an error reply from a server' : undefined };
}

function readReceipt(record: JsonObject, document: JsonDocument, now: number): Receipt | undefined {
  const format = formatOf(record);
  return format === 'asqav' ? readAsqav(record, document, now) : format && readActa(record, document);
}

function formatOf(record: JsonObject): 'asqav' | 'acta' | undefined {
  const { payload, signature } = record;
  if (!isObject(payload)) {
    if (record.type === COMMITTED || ('committed_fields_root' in record && !('disclosures' in record))) return 'acta';
    const isEntry = 'message_b64' in record || 'signature_b64' in record || 'signature_id' in record;
    if (isEntry || isFlat(record)) return 'asqav';
    if (textOf(membersOf(signature).sig)) return 'acta';
    // Spoiling a payload must not turn a receipt into a file that no longer counts.
    return payload != null && textOf(signature) ? 'asqav' : undefined;
  }
  // The signed values choose the rules wherever they can, so that respelling a signature gains nothing.
  if (textOf(payload.spec)?.startsWith('draft-farley') || bareDigest(payload.public_key)) return 'acta';
  if (isAsqavPayload(payload)) return isV2(record) ? 'acta' : 'asqav';
  const text = isObject(signature)
    ? signature.sig
    : (signature ?? record.signature_b64 ?? membersOf(record.signature_envelope).sig);
  if (isV2(record) || prefixedDigest(payload.previousReceiptHash)) return 'acta';
  if ('signature_id' in record) return 'asqav';
  const namesIssuer =
    'issuer_id' in payload || 'previousReceiptHash' in payload || textOf(payload.type)?.startsWith('protectmcp:');
  if (!namesIssuer && !(isObject(signature) && 'alg' in signature)) return undefined;
  return !text || /^[0-9a-f]+$/i.test(textOf(text) ?? '') ? 'acta' : 'asqav';
}

/** Its signature covers these members too, so adding them to another kind of receipt only breaks it. */
function isV2(record: JsonObject): boolean {
  return 'v' in record && 'algorithm' in record && 'kid' in record && !isObject(record.signature);
}

/** Members and types that ACTA does not have. A payload with one may break a rule that only Asqav has. */
const ASQAV_MEMBERS = ['key_thumbprint', 'capture_topology', 'counterparty_binding'];
const ASQAV_TYPES = /^protectmcp:(observation|acknowledgment|lifecycle:)/;

function isAsqavPayload(payload: JsonObject): boolean {
  const { mode, previousReceiptHash: link } = payload;
  const type = textOf(payload.type) ?? '';
  const hasAction = 'action_ref' in payload || 'action_type' in payload;
  const hasDigests = 'action_ref' in payload && 'hash' in membersOf(payload.payload_digest);
  return (
    mode === 'payload' ||
    mode === 'hash' ||
    link === GENESIS ||
    ASQAV_MEMBERS.some((name) => name in payload) ||
    ASQAV_TYPES.test(type) ||
    ('action_id' in payload && 'agent_id' in payload && (hasAction || bareDigest(link) !== undefined)) ||
    ('v' in payload && type.startsWith('protectmcp:')) ||
    (bareDigest(link) !== undefined && ('v' in payload || 'result_digest' in payload)) ||
    (hasDigests && link != null && !prefixedDigest(link))
  );
}
