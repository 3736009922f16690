import { itemsOf, membersOf, type JsonObject } from '../json/value';

const FORMATS: [string, (record: JsonObject) => boolean][] = [
  ['an Authproof receipt', (r) => 'delegationId' in r && 'signerPublicKey' in r],
  ['an Agent Receipts credential', (r) => itemsOf(r.type).includes('AgentReceipt')],
  ['an AERF receipt', (r) => r.type === 'notarised_evidence' || 'evidence_hash_sha512' in r],
  ['a Pipelock receipt', (r) => 'action_record' in r || 'action_record' in membersOf(r.detail)],
  ['a DSSE attestation', (r) => 'payloadType' in r && 'signatures' in r],
  ['an Asqav attestation', (r) => [r.type, r.format, r.schema].includes('asqav.attestation/1')],
  ['an Asqav replay timeline', (r) => 'chain_integrity' in r && 'steps' in r],
  ['an audit pack without its list of receipts', (r) => 'bundle_digest' in r || 'bundle_signature' in r],
];

/** Signed formats that we can name but do not read. */
export function foreignFormatOf(record: JsonObject): string | undefined {
  return FORMATS.find(([, matches]) => matches(record))?.[0];
}
