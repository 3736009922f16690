// For each receipt format: a made-up chain, the key file for it, and where its signature and a signed value lie.
import { actaKeySet, ActaLog } from '../../../scripts/mint/acta';
import { CredentialChain } from '../../../scripts/mint/agentReceipts';
import { Chain } from '../../../scripts/mint/asqav';
import { actionAttestation } from '../../../scripts/mint/dsse';
import { createSigner, keySet } from '../../../scripts/mint/keys';
import { PipelockLog } from '../../../scripts/mint/pipelock';

const signer = createSigner('contract', { algorithm: 'Ed25519' });
const issuer = createSigner('issuer', { algorithm: 'Ed25519' });
const times = (length, next) => Array.from({ length }, (_, index) => next(index));
const chainOf = (writer) => (length) => {
  const chain = writer();
  return times(length, () => chain.next());
};

/** `signature` is the path to its text, and `encoding` its spelling there after any `prefix`. */
export const WRITERS = {
  asqav: {
    receipts: chainOf(() => new Chain(signer)),
    keys: keySet(signer),
    signature: ['signature', 'sig'],
    encoding: 'base64url',
    alter: (receipt) => (receipt.payload.tool_name = 'altered'),
  },
  acta: {
    receipts: chainOf(() => new ActaLog(signer)),
    keys: actaKeySet(signer),
    signature: ['signature', 'sig'],
    encoding: 'hex',
    alter: (receipt) => (receipt.payload.tool_name = 'altered'),
  },
  'agent-receipts': {
    receipts: chainOf(() => new CredentialChain(issuer)),
    keys: actaKeySet(issuer, { kid: 'did:agent:made-up#k1' }),
    signature: ['proof', 'proofValue'],
    prefix: 'u',
    encoding: 'base64url',
    alter: (receipt) => (receipt.credentialSubject.action.tool_name = 'altered'),
  },
  dsse: {
    receipts: (length) => times(length, (index) => actionAttestation(signer, { action_ref: `act_${index}` })),
    isUnchained: true,
    keys: keySet(signer),
    signature: ['signatures', 0, 'sig'],
    encoding: 'base64',
    alter: (receipt) => (receipt.payload = actionAttestation(signer, { decision: 'deny' }).payload),
  },
  pipelock: {
    keys: actaKeySet(signer),
    receipts(length) {
      const log = new PipelockLog(signer);
      return times(length, () => log.next().detail);
    },
    signature: ['signature'],
    prefix: 'ed25519:',
    encoding: 'hex',
    alter: (receipt) => (receipt.action_record.verdict = 'block'),
  },
};
