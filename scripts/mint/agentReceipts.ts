import { base64url, canonicalBytes, digestOf, sha256, withOverrides, type Members } from './encoding';
import type { Signer } from './keys';

const START = Date.parse('2026-11-03T09:00:00Z');

const multibase = (bytes: Uint8Array): string => `u${base64url(bytes)}`;
const fingerprintOf = ({ publicKey }: Signer): string => `sha256:${sha256(publicKey).toString('hex')}`;

export interface CredentialParts {
  action?: object;
  outcome?: object;
  chain?: object;
  /** Further members of the credential's subject. */
  subject?: object;
}

/** One chain of Agent Receipts, version 0.5. Each link covers the receipt before it, without its proof. */
export class CredentialChain {
  private length = 0;
  private head: string | null = null;

  constructor(
    public signer: Signer,
    readonly issuer = 'did:agent:made-up',
    readonly id = 'default',
  ) {}

  next({ action, outcome, chain, subject }: CredentialParts = {}): Members {
    const timestamp = new Date(START + this.length++ * 1000).toISOString();
    const parameters = digestOf({ path: `reports/${this.length}.md` });
    const signed = {
      '@context': ['https://www.w3.org/ns/credentials/v2', 'https://agentreceipts.ai/context/v2'],
      id: `urn:receipt:${this.id}-${this.length}`,
      type: ['VerifiableCredential', 'AgentReceipt'],
      version: '0.5.0',
      issuer: { id: this.issuer },
      issuanceDate: timestamp,
      credentialSubject: {
        principal: { id: 'did:user:made-up' },
        action: withOverrides(
          {
            id: `act_${this.length}`,
            type: 'filesystem.file.read',
            tool_name: 'read_file',
            risk_level: 'low',
            parameters_hash: parameters,
            timestamp,
          },
          action,
        ),
        outcome: withOverrides({ status: 'success' }, outcome),
        chain: withOverrides({ chain_id: this.id, sequence: this.length, previous_receipt_hash: this.head }, chain),
        ...subject,
      },
    };
    this.head = digestOf(signed);
    const proofValue = multibase(this.signer.sign(canonicalBytes(signed)));
    return {
      ...signed,
      proof: { type: 'Ed25519Signature2020', created: timestamp, verificationMethod: `${this.issuer}#k1`, proofValue },
    };
  }

  /** The old key signs this receipt, and `to` signs from the next. */
  rotate(to: Signer): Members {
    const keyRotation = {
      event_type: 'key_rotated',
      new_public_key: multibase(to.publicKey),
      old_key_fingerprint: fingerprintOf(this.signer),
      new_key_fingerprint: fingerprintOf(to),
      signed_with: 'old',
    };
    const receipt = this.next({ action: { type: 'agent.key.rotate', tool_name: undefined }, subject: { keyRotation } });
    this.signer = to;
    return receipt;
  }

  /** A line of the anchor log, for the chain as it now stands. */
  checkpoint(): Members {
    const signed = {
      chain_id: this.id,
      sequence: this.length,
      receipt_hash: this.head,
      timestamp: new Date(START).toISOString(),
    };
    const signature = multibase(this.signer.sign(canonicalBytes(signed)));
    return { anchored_at: signed.timestamp, event_type: 'checkpoint', payload: { ...signed, signature } };
  }
}
