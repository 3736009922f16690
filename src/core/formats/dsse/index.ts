// DSSE envelopes: Asqav's attestations, Pipelock's fleet reports, and any other payload, which is not interpreted.
import type { ReceiptFormat } from '../../model/receiptFormat';
import { checkAgent } from '../common/keyBindings';
import { readEnvelope } from './envelope';

/** A receipt has rules beyond its signature, so it must not verify as a payload that is merely not interpreted. */
const UNREAD_RECEIPT = 'application/vnd.pipelock.receipt.v3+json';

export const dsse: ReceiptFormat = {
  id: 'dsse',
  name: 'DSSE',
  markers: ['payloadType'],
  detect: ({ payloadType, payload, signatures }) =>
    typeof payloadType === 'string' &&
    payloadType !== UNREAD_RECEIPT &&
    typeof payload === 'string' &&
    Array.isArray(signatures)
      ? 'certain'
      : undefined,
  read: readEnvelope,
  keySource: 'whoever made the attestation',
  describeEmbeddedKey: ({ kid }) => ({ kid }),
  checkKey: checkAgent,
  chains: {},
  glossary: {
    payloadType: 'What kind of document the payload is. The signature covers it too.',
    payload: 'The signed bytes, in base64. They are signed as they are, with no canonical form.',
    signatures: 'One that holds under a key that you trust is enough. Nothing in this list is itself signed.',
    keyid: 'An unsigned hint at which key signed.',
    sig: 'The signature’s bytes, in base64. The key decides the algorithm.',
    key_purpose: 'What Pipelock says the key is for. It is not signed.',
  },
  freeForm: [],
};
