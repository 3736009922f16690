import { base64url, canonicalBytes, digestOf, hashOf, sha256, withOverrides, type Members } from './encoding';
import type { Signer } from './keys';

export interface ActaReceipt {
  payload: Members;
  signature: { alg: string; kid: string; sig: string };
}

const START = Date.parse('2026-11-03T09:00:00Z');

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex');

/** How a receipt binds the `input` of a line in the calls log. */
export function inputDigest(input: unknown) {
  return { input_hash: hashOf(input), input_size: canonicalBytes(input).length, canonical: 'jcs' };
}

/** A protect-mcp receipt log (draft -03). Each link covers the whole receipt before it, signature included. */
export class ActaLog {
  private length = 0;
  private head: string | undefined;

  constructor(readonly signer: Signer) {
    if (signer.algorithm !== 'Ed25519') throw new TypeError('An ACTA log needs an Ed25519 signer.');
  }

  /** An override of `undefined` removes the member. */
  next(overrides?: object): ActaReceipt {
    const { kid, publicKey, sign } = this.signer;
    const requestId = `request-${++this.length}`;
    const payload = withOverrides(
      {
        type: 'protectmcp:decision',
        tool_name: 'read_file',
        decision: 'allow',
        reason: 'cedar_allow',
        policy_digest: digestOf({ name: 'default', version: 1 }),
        scope: requestId,
        mode: 'enforce',
        request_id: requestId,
        spec: 'draft-farley-acta-signed-receipts-03',
        issuer_certification: 'self-signed',
        public_key: hex(publicKey),
        issuer_name: 'protect-mcp',
        previousReceiptHash: this.head,
        payload_digest: inputDigest({ path: 'reports/summary.md' }),
        issued_at: new Date(START + (this.length - 1) * 1000).toISOString(),
        issuer_id: kid,
      },
      overrides,
    );
    const receipt = { payload, signature: { alg: 'EdDSA', kid, sig: hex(sign(canonicalBytes(payload))) } };
    this.head = digestOf(receipt);
    return receipt;
  }
}

/** A JWK Set of one key. Overrides apply to the key. */
export function actaKeySet(signer: Signer, overrides?: object) {
  const key = { kty: 'OKP', crv: 'Ed25519', kid: signer.kid, x: base64url(signer.publicKey), use: 'sig' };
  return { keys: [withOverrides(key, overrides)] };
}

/** The `policy_digest` of a policy's files, given as texts by name. */
export function policyDigestOf(texts: Record<string, string>, engine = 'cedar'): string {
  const files = Object.keys(texts)
    .sort()
    .map((name) => ({ name, sha256: hex(sha256(texts[name] ?? '')) }));
  return digestOf({ construction: 'acta-policy-digest-v1', engine, files });
}

/** A call as protect-mcp's hook server meets it: the event that it is sent, and the members that it signs. */
export function hookCall(id: string, tool: string, input: object) {
  const event = { hook_event_name: 'PreToolUse', tool_name: tool, tool_input: input, tool_use_id: id };
  const members = {
    tool_name: tool,
    scope: id,
    request_id: id,
    policy_engine: 'cedar',
    hook_event: 'PreToolUse',
    payload_digest: undefined,
    enrichment: { v: 2, input_digest: hashOf(input) },
  };
  return { event, members };
}
