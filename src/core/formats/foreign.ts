import type { JsonObject } from '../json/value';

const FOREIGN: [string, (record: JsonObject) => boolean][] = [
  ['an Authproof receipt', (r) => 'delegationId' in r && 'signerPublicKey' in r],
  ['an AERF receipt', (r) => r.type === 'notarised_evidence' || 'evidence_hash_sha512' in r],
  ['a DSSE envelope whose payload is not text', (r) => 'payloadType' in r && 'signatures' in r],
];

/** Signed formats that we can name but do not read. */
export function nameForeignFormat(record: JsonObject): string | undefined {
  return FOREIGN.find(([, matches]) => matches(record))?.[0];
}
