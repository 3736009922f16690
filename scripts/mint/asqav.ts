import {
  base64,
  base64url,
  canonicalBytes,
  digestOf,
  hashOf,
  microsecondTime,
  sha256,
  tokenFrom,
  withOverrides,
  withoutZone,
  type Members,
} from './encoding';
import type { Signer } from './keys';

export { packEntry, sealPack, withheld } from './pack';

export interface Envelope {
  payload: Members;
  signature: { alg: string; kid: string; sig: string };
  anchors: object[];
}

export const GENESIS = '0'.repeat(64);

const DEFAULT_START = new Date('2026-11-03T09:00:00Z');
const DEFAULT_CONTEXT = { path: 'reports/summary.md' };
const DEFAULT_POLICY = { name: 'default', version: 1 };

const FLAT_SIGNED = [
  'v',
  'mode',
  'hash',
  'hash_algo',
  'metadata',
  'server_timestamp',
  'action_id',
  'agent_id',
  'org_id',
  'policy_digest',
  'policy_decision',
  'previous_receipt_hash',
  'result_digest',
  'action_ref',
  'invocation_ref',
];

export function payloadDigest(context: unknown) {
  const bytes = canonicalBytes(context);
  return { hash: sha256(bytes).toString('hex'), size: bytes.length };
}

export function controlsEvaluated(decision: unknown) {
  return {
    emergency_halt: { checked: true, halted: false },
    policy: { evaluated: true, matched_count: 1 },
    content_scan: { ran: true, blocking: false },
    result: decision === 'deny' || decision === 'rate_limit' ? 'denied' : 'allowed',
  };
}

/** As in production, `kid` names the organization and not the key. */
export function toEnvelope(signer: Signer, payload: object, signature: Uint8Array): Envelope {
  return {
    payload: { ...payload },
    signature: { alg: signer.algorithm, kid: signer.organization, sig: base64url(signature) },
    anchors: [],
  };
}

export function signEnvelope(signer: Signer, payload: object): Envelope {
  return toEnvelope(signer, payload, signer.sign(canonicalBytes(payload)));
}

/** The bytes whose hash an anchor or a counterparty binding holds. */
export function commitmentOf({ payload, signature }: Envelope): Buffer {
  return canonicalBytes({ payload, signature });
}

/** One agent's receipts (shape A), a second apart, each linked to the one before. */
export class Chain {
  private readonly start: Date;
  private length = 0;
  private head = GENESIS;

  constructor(
    readonly signer: Signer,
    options: { start?: Date } = {},
  ) {
    this.start = options.start ?? DEFAULT_START;
  }

  /** An override of `undefined` removes the member. `payload_digest` follows an overridden `context`. */
  next(overrides: object = {}): Envelope {
    return signEnvelope(this.signer, this.nextPayload(overrides));
  }

  /** Links cover payloads only, so the chain can advance while signing happens elsewhere. */
  nextPayload(overrides: object = {}): Members {
    const members = withOverrides(this.defaults({ ...overrides }), overrides);
    // Taken from the content, so that two different payloads never share a nonce by accident.
    const payload = withOverrides({ ...members, nonce: hashOf(members).slice(0, 24) }, overrides);
    this.length++;
    this.head = hashOf(payload);
    return payload;
  }

  private defaults(overrides: Members): Members {
    const { agent, organization, algorithm, thumbprint } = this.signer;
    const {
      tool_name = 'read_file',
      decision = 'allow',
      context = DEFAULT_CONTEXT,
      issued_at = microsecondTime(new Date(this.start.getTime() + this.length * 1000)),
    } = overrides;
    const actionId = `act_${tokenFrom(`${thumbprint} ${this.start.getTime()} ${this.length}`)}`;
    return {
      v: 1,
      type: 'protectmcp:decision',
      mode: 'payload',
      issued_at,
      timestamp: issued_at,
      issuer_id: organization,
      org_id: organization,
      agent_id: agent,
      key_thumbprint: algorithm === 'ML-DSA-65' ? thumbprint : undefined,
      action_id: actionId,
      action_ref: digestOf(actionId),
      action_type: `tool:${String(tool_name)}`,
      tool_name,
      decision,
      context,
      payload_digest: payloadDigest(context),
      policy_digest: digestOf(DEFAULT_POLICY),
      controls_evaluated: controlsEvaluated(decision),
      seq: this.length + 1,
      previousReceiptHash: this.head,
    };
  }
}

const actionIdFor = (signer: Signer, overrides: object): string =>
  `act_${tokenFrom(signer.thumbprint + hashOf(overrides))}`;

/** Shape B. Overrides apply before signing; only members that the format signs are covered. */
export function flatReceipt(signer: Signer, overrides: object = {}): Members {
  const receipt = withOverrides(
    {
      v: 1,
      mode: 'hash',
      hash: digestOf({ action_type: 'tool:read_file', context: DEFAULT_CONTEXT }),
      hash_algo: 'sha256',
      metadata: {},
      server_timestamp: microsecondTime(DEFAULT_START),
      action_id: actionIdFor(signer, overrides),
      agent_id: signer.agent,
      org_id: signer.organization,
      policy_digest: hashOf(DEFAULT_POLICY),
      policy_decision: 'permit',
      payload: null,
      algorithm: signer.algorithm,
      key_id: signer.kid,
      anchors: [],
    },
    overrides,
  );
  const signed = Object.fromEntries(Object.entries(receipt).filter(([name]) => FLAT_SIGNED.includes(name)));
  const signature = signer.sign(canonicalBytes({ policy_digest: null, ...signed }));
  return { signature_b64: base64(signature), ...receipt };
}

/** Shape C, a pack entry from outside compliance mode. Overrides apply to the signed message. */
export function messageEntry(signer: Signer, overrides: object = {}): Members {
  const message = withOverrides(
    {
      action_id: actionIdFor(signer, overrides),
      action_type: 'tool:read_file',
      agent_id: signer.agent,
      authorization_ref: null,
      context: DEFAULT_CONTEXT,
      policy_decision: 'permit',
      policy_digest: hashOf(DEFAULT_POLICY),
      timestamp: withoutZone(microsecondTime(DEFAULT_START)),
    },
    overrides,
  );
  const bytes = canonicalBytes(message);
  const signature = base64url(signer.sign(bytes));
  return withOverrides({
    signature_id: `sig_${tokenFrom(signature)}`,
    agent_id: message.agent_id,
    action_id: message.action_id,
    action_type: message.action_type,
    algorithm: signer.algorithm,
    signed_at: message.timestamp,
    compliance_mode: false,
    signature,
    signature_b64: signature,
    public_key_b64: base64(signer.publicKey),
    message_b64: base64(bytes),
    anchors: [],
  });
}
