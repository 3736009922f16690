import { bareDigest, prefixedDigest } from '../../bytes';
import { isObject, itemsOf, membersOf, textOf, type Json, type JsonObject, type JsonPath } from '../../json/value';
import type { Likelihood } from '../../model/receiptFormat';
import { isFlat } from './shapes';
import { checkStructure, GENESIS } from './structure';

export function detect(record: JsonObject): Likelihood {
  const { payload, signature } = record;
  if (!isObject(payload)) {
    if ('message_b64' in record || 'signature_b64' in record || 'signature_id' in record || isFlat(record))
      return 'certain';
    // Spoiling a payload must not turn a receipt into a file that no longer counts.
    return payload != null && textOf(signature) ? 'possible' : undefined;
  }
  const namesOtherRules = textOf(payload.spec)?.startsWith('draft-farley') || bareDigest(payload.public_key);
  const signsWholeRecord = 'v' in record && 'algorithm' in record && 'kid' in record && !isObject(signature);
  if (namesOtherRules || signsWholeRecord) return undefined;
  if (hasOwnMarks(payload)) return 'certain';
  const isShaped = 'signature_id' in record || 'alg' in membersOf(signature);
  const hasOwnDigest = payload.payload_digest == null || 'hash' in membersOf(payload.payload_digest);
  return isShaped && hasOwnDigest && !checkStructure(payload).some(({ state }) => state === 'fail')
    ? 'possible'
    : undefined;
}

const OWN_MEMBERS = ['key_thumbprint', 'capture_topology', 'counterparty_binding'];
const OWN_TYPES = /^protectmcp:(observation|acknowledgment|lifecycle:)/;

/** Asqav's envelope extends a shared draft. These are the signed members and values that it adds. */
function hasOwnMarks(payload: JsonObject): boolean {
  const { mode, previousReceiptHash: link } = payload;
  const type = textOf(payload.type) ?? '';
  const hasAction = 'action_ref' in payload || 'action_type' in payload;
  const hasDigests = 'action_ref' in payload && 'hash' in membersOf(payload.payload_digest);
  return (
    mode === 'payload' ||
    mode === 'hash' ||
    link === GENESIS ||
    OWN_MEMBERS.some((name) => name in payload) ||
    OWN_TYPES.test(type) ||
    ('action_id' in payload && 'agent_id' in payload && (hasAction || bareDigest(link) !== undefined)) ||
    ('v' in payload && type.startsWith('protectmcp:')) ||
    (bareDigest(link) !== undefined && ('v' in payload || 'result_digest' in payload)) ||
    (hasDigests && link != null && !prefixedDigest(link))
  );
}

/** Where exports, credentials, events, manifests and spans embed a receipt. */
export function* embeddedIn(record: JsonObject, looksLikeReceipt: boolean): Generator<[JsonPath, Json | undefined]> {
  // An export may put a receipt's ids around its `signed_envelope`, and those alone look like a receipt.
  if (looksLikeReceipt && record.signed_envelope == null) return;
  for (const name of ['signed_envelope', 'credentialSubject', 'data', 'receipt', 'asqav.receipt'])
    yield [[name], record[name]];
  yield [['data', 'receipt'], membersOf(record.data).receipt];
  yield [['attributes'], membersOf(record.attributes)['asqav.receipt']];
  for (const { key, value } of itemsOf(record.attributes).map(membersOf)) {
    if (key === 'asqav.receipt') yield [['attributes'], membersOf(value).stringValue];
  }
}

export function nameUnsupported(record: JsonObject): string | undefined {
  if ([record.type, record.format, record.schema].includes('asqav.attestation/1')) return 'an Asqav attestation';
  if ('chain_integrity' in record && 'steps' in record) return 'an Asqav replay timeline';
  const isSealed = 'bundle_digest' in record || 'bundle_signature' in record;
  return isSealed ? 'an audit pack without its list of receipts' : undefined;
}
