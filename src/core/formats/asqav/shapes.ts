import { decodeBase64, decodeUtf8 } from '../../bytes';
import { tryParseJson, type JsonDocument } from '../../json/parse';
import { isObject, membersOf, omit, type Json, type JsonObject, type JsonPath } from '../../json/value';

/** Where a record keeps its signed values and its signature. */
export interface Shape {
  /** Which rules the signed values follow. The values decide that, not the way they are presented. */
  rules: 'envelope' | 'flat' | 'message';
  signed: JsonObject;
  unsigned: JsonObject;
  /** Where the signed values are. */
  path: JsonPath;
  /** The signed bytes, where the record gives them verbatim, and their own parse. */
  verbatim?: { bytes: Uint8Array; document?: JsonDocument };
  /** `alg`, `kid` and `sig`. Absent where the record has no signature. */
  seal?: JsonObject;
  sealPath: JsonPath;
  /** Whether the record lacks values that the signature covers. */
  isPartial?: boolean;
}

const FLAT_MEMBERS = `v mode hash hash_algo metadata server_timestamp action_id agent_id org_id policy_digest
  policy_decision`.split(/\s+/);
const FLAT_OUTCOMES = ['result_digest', 'action_ref', 'invocation_ref'];
const FLAT_WHEN_CARRIED = ['previous_receipt_hash', ...FLAT_OUTCOMES];

export function shapeOf(record: JsonObject): Shape {
  const { payload, message_b64: message } = record;
  if (isObject(payload)) {
    const unsigned = omit(record, ['payload']);
    return { rules: 'envelope', signed: payload, unsigned, path: ['payload'], ...sealOf(record, payload.issuer_id) };
  }
  const bytes = decodeBase64(message);
  if (bytes?.length) {
    const document = tryParseJson(decodeUtf8(bytes));
    const signed = membersOf(document?.value);
    const unsigned = omit(record, ['message_b64']);
    const verbatim = { bytes, document };
    return {
      rules: rulesFor(signed),
      signed,
      unsigned,
      path: ['message_b64'],
      verbatim,
      ...sealOf(record, signed.issuer_id),
    };
  }
  if (!isFlat(record)) {
    return { rules: 'message', signed: {}, unsigned: record, path: [], isPartial: true, ...sealOf(record) };
  }
  const names = [...FLAT_MEMBERS, ...FLAT_WHEN_CARRIED.filter((name) => name in record)];
  const signed = Object.fromEntries(names.map((name) => [name, record[name] ?? null]));
  const isPartial = missingFlatMembers(signed).length > 0;
  return { rules: 'flat', signed, unsigned: omit(record, names), path: [], isPartial, ...sealOf(record) };
}

export function isFlat({ mode, hash, server_timestamp: time }: JsonObject): boolean {
  return mode === 'hash' ? hash !== undefined || time !== undefined : hash !== undefined && time !== undefined;
}

export function missingFlatMembers(signed: JsonObject): string[] {
  return FLAT_MEMBERS.filter((name) => name !== 'policy_digest' && signed[name] == null);
}

/** Whether the server signs an optional member that is null is not public. This is the other reading. */
export function withoutOptionalNulls(signed: JsonObject): JsonObject {
  return omit(
    signed,
    FLAT_OUTCOMES.filter((name) => signed[name] === null),
  );
}

function rulesFor(signed: JsonObject): Shape['rules'] {
  if ('type' in signed || 'previousReceiptHash' in signed) return 'envelope';
  if (signed.mode === 'hash') return 'flat';
  return 'v' in signed ? 'envelope' : 'message';
}

function sealOf(record: JsonObject, issuer?: Json): Pick<Shape, 'seal' | 'sealPath'> {
  for (const name of ['signature', 'signature_envelope']) {
    const seal = record[name];
    if (isObject(seal)) return { seal: seal.sig ? seal : undefined, sealPath: [name, 'sig'] };
  }
  const name = record.signature_b64 ? 'signature_b64' : 'signature';
  const seal = { alg: record.algorithm ?? 'ML-DSA-65', kid: issuer ?? record.key_id, sig: record[name] };
  return { seal: record[name] ? seal : undefined, sealPath: [name] };
}
