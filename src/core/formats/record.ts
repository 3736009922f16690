import { bareDigest, prefixedDigest } from '../bytes';
import { tryParseJson, type JsonDocument } from '../json/parse';
import { isObject, itemsOf, membersOf, textOf, type Json, type JsonObject, type JsonPath } from '../json/value';
import { findRepeatedMember } from './ambiguity';
import { COMMITTED, readActa } from './acta/read';
import { readOpenings } from './acta/openings';
import { GENESIS, readAsqav } from './asqav/read';
import { isFlat } from './asqav/shapes';
import { readCortex, type CortexFact } from './cortex';
import { foreignFormatOf } from './foreign';
import type { Opening, Receipt } from './receipt';
import { readUnsigned } from './unsigned';

export type Content =
  | { kind: 'receipt'; receipt: Receipt; path: JsonPath }
  | { kind: 'activity'; facts: CortexFact[] }
  | { kind: 'openings'; openings: Opening[] }
  | { kind: 'foreign'; name: string }
  | { kind: 'unknown'; name?: string };

/** Recognises a record by its content. A new format is added here. */
export function readRecord(document: JsonDocument, now: number): Content {
  const record = document.value;
  if (!isObject(record)) return { kind: 'unknown' };
  const foreign = foreignFormatOf(record);
  if (foreign) return { kind: 'foreign', name: foreign };
  const own = record.signed_envelope == null ? readReceipt(record, document, now) : undefined;
  if (own) return { kind: 'receipt', receipt: own, path: [] };
  for (const [path, inner] of wrappedIn(record)) {
    const nested = typeof inner === 'string' ? tryParseJson(inner) : undefined;
    const receipt = readReceipt(membersOf(nested?.value ?? inner), nested ?? document, now);
    if (!receipt) continue;
    const repeated = nested && findRepeatedMember(document);
    return {
      kind: 'receipt',
      receipt: repeated ? { ...receipt, signature: undefined, excuse: repeated } : receipt,
      path,
    };
  }
  const facts = readCortex(record);
  if (facts) return { kind: 'activity', facts };
  const openings = readOpenings(record, document);
  if (openings) return { kind: 'openings', openings };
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
    return textOf(membersOf(signature).sig) ? 'acta' : undefined;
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

function isAsqavPayload(payload: JsonObject): boolean {
  const { mode, previousReceiptHash: link } = payload;
  return (
    mode === 'payload' ||
    mode === 'hash' ||
    link === GENESIS ||
    'key_thumbprint' in payload ||
    ('action_id' in payload && 'agent_id' in payload) ||
    (bareDigest(link) !== undefined &&
      ('v' in payload ||
        'result_digest' in payload ||
        ('action_ref' in payload && 'hash' in membersOf(payload.payload_digest))))
  );
}

/** Where credentials, events, manifests and spans embed a receipt. */
function* wrappedIn(record: JsonObject): Generator<[JsonPath, Json | undefined]> {
  for (const name of ['signed_envelope', 'credentialSubject', 'data', 'receipt', 'asqav.receipt']) {
    if (record[name] != null) yield [[name], record[name]];
  }
  yield [['data', 'receipt'], membersOf(record.data).receipt];
  yield [['attributes'], membersOf(record.attributes)['asqav.receipt']];
  const attribute = itemsOf(record.attributes).find((item) => membersOf(item).key === 'asqav.receipt');
  yield [['attributes'], membersOf(membersOf(attribute).value).stringValue];
}
