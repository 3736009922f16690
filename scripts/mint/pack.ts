import type { Envelope } from './asqav';
import {
  base64,
  base64url,
  canonicalBytes,
  microsecondTime,
  sha256,
  tokenFrom,
  withOverrides,
  withoutZone,
  type Members,
} from './encoding';
import { keySet, type Signer } from './keys';

export type PackEntry = Envelope & Members;

export interface PackOptions {
  /** Signers or key-directory entries to embed. Without them the pack has no `jwks`. */
  keys?: object[];
  /** Applied before sealing. */
  members?: object;
}

const ALWAYS_SEALED = {
  organization_id: null,
  start: null,
  end: null,
  agent_id: null,
  only_compliance: null,
  algorithm_registry_version: null,
  receipt_count: null,
  receipts: null,
  revocation_manifest: [],
  regime_mapping: {},
};
const SEALED_UNLESS_NULL = [
  'jwks',
  'exit_manifest',
  'content_disclosure',
  'regime_mapping_disclaimer',
  'regime_provenance',
  'tsa_trust',
];

const WITHHELD = 'withheld: re-export with --include-signed-bytes';

/** An envelope with the unsigned copies that an export puts around it. */
export function packEntry(envelope: Envelope, signer: Signer): PackEntry {
  const { payload, signature } = envelope;
  const copies = withOverrides({
    signature_id: `sig_${tokenFrom(signature.sig)}`,
    agent_id: payload.agent_id,
    action_id: payload.action_id,
    action_type: payload.action_type,
    algorithm: signature.alg,
    signed_at: typeof payload.issued_at === 'string' ? withoutZone(payload.issued_at) : undefined,
    compliance_mode: true,
  });
  return {
    ...copies,
    ...envelope,
    signature_b64: signature.sig,
    public_key_b64: base64(signer.publicKey),
    message_b64: base64(canonicalBytes(payload)),
  };
}

/** An entry as a default export gives it: a hash of the signed bytes in their place. */
export function withheld(entry: object): Members {
  const { message_b64, ...rest }: Members = { ...entry };
  const { payload } = rest;
  const message = typeof message_b64 === 'string' ? Buffer.from(message_b64, 'base64') : canonicalBytes(payload);
  return {
    ...rest,
    ...(payload instanceof Object && { payload: { ...payload, context: WITHHELD } }),
    signed_bytes_withheld: true,
    message_sha256: sha256(message).toString('hex'),
  };
}

/** Every member of a pack but the four of its seal. */
export function unsealedPack(entries: object[], sealer: Signer, { keys, members }: PackOptions = {}): Members {
  const pack = {
    algorithm_registry_version: '2026-05-04.v1',
    example: null,
    example_note: null,
    receipt_count: entries.length,
    ...windowAround(entries),
    receipts: entries,
    revocation_manifest: [],
    regime_mapping: {},
    attested_framework_coverage: {},
    regime_mapping_disclaimer: null,
    regime_provenance: null,
    content_disclosure: null,
    context_lint: null,
    organization_id: sealer.organization,
    agent_id: null,
    only_compliance: false,
    jwks: keys && keySet(...keys),
  };
  return withOverrides(pack, members);
}

/** The whole hours that hold every entry. The end is exclusive. */
function windowAround(entries: object[]) {
  const HOUR = 3_600_000;
  const hours = entries
    .map((entry) => ('signed_at' in entry ? Date.parse(`${String(entry.signed_at)}Z`) : NaN))
    .filter(Number.isFinite)
    .map((time) => Math.floor(time / HOUR))
    .sort((a, b) => a - b);
  const first = hours[0] ?? Date.parse('2026-11-03T09:00:00Z') / HOUR;
  const last = hours.at(-1) ?? first;
  return { start: packTime(new Date(first * HOUR)), end: packTime(new Date((last + 1) * HOUR)) };
}

export const packTime = (time: Date): string => withoutZone(microsecondTime(time));

/** The members that the seal covers. */
export function sealedMembers(pack: Members): Members {
  const sealed: Members = {};
  for (const [name, absent] of Object.entries(ALWAYS_SEALED)) sealed[name] = name in pack ? pack[name] : absent;
  if (!('receipt_count' in pack) && Array.isArray(pack.receipts)) sealed.receipt_count = pack.receipts.length;
  for (const name of SEALED_UNLESS_NULL) if (pack[name] != null) sealed[name] = pack[name];
  const coverage = pack.attested_framework_coverage;
  if (coverage instanceof Object && Object.keys(coverage).length > 0) sealed.attested_framework_coverage = coverage;
  return sealed;
}

export function sealOf(sealer: Signer, digest: Buffer, signature: Uint8Array) {
  return {
    bundle_digest: `sha256:${digest.toString('hex')}`,
    bundle_signature: base64url(signature),
    bundle_signature_algorithm: sealer.algorithm,
    bundle_public_key: base64(sealer.publicKey),
  };
}

export function sealPack(entries: object[], sealer: Signer, options: PackOptions = {}): Members {
  const pack = unsealedPack(entries, sealer, options);
  const sealed = canonicalBytes(sealedMembers(pack));
  return { ...sealOf(sealer, sha256(sealed), sealer.sign(sealed)), ...pack };
}
