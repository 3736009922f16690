import { ENVELOPE_GLOSSARY, UNSALTED } from '../common/glossary';

const KEY_COPY = 'The signer’s public key, outside the signature. It earns “self-consistent” until you trust it.';

export const ASQAV_GLOSSARY = {
  ...ENVELOPE_GLOSSARY,
  kid: 'A hint at which key signed. Asqav puts the organization’s id here, so it does not name one key.',
  mode: 'Whether the context, or only its hash, was sent to Asqav.',
  key_id: 'A hint at which key signed. It is outside the signature.',
  key_thumbprint:
    'The SHA-256 thumbprint of the signing key. Signed, it stops another key from being put in its place.',
  public_key_b64: KEY_COPY,
  bundle_public_key: KEY_COPY,
  signature_b64: 'The signature, in base64. In a pack entry it is a copy that has to agree with the signature.',
  message_b64: 'The exact bytes that were signed, in base64.',
  message_sha256: 'The digest of the signed bytes. It stands in for them when an export withholds them.',
  signed_bytes_withheld: 'The export left out the signed bytes. Export again with --include-signed-bytes.',
  org_id: 'The organization that the agent belongs to.',
  agent_id: 'The agent that acted. Each of Asqav’s agents has its own key and its own chain.',
  signed_at: 'An unsigned copy of the signed time. It has to agree with it.',
  expires_at: 'When the decision lapses. A lapsed receipt is still a valid record.',
  context: 'The call’s arguments, as the agent reported them. payload_digest covers them.',
  result_digest: `The digest of the tool’s response. Check a file against it with Verify Against Response. ${UNSALTED}`,
  controls_evaluated: 'The controls that ran. One that is absent did not run.',
  action_ref: 'An opaque reference that a decision shares with the receipt for its result.',
  invocation_ref: 'Pairs the receipts from before and after one call.',
  seq: 'Its number in the agent’s chain. It rises by one, so a gap shows a missing receipt.',
  nonce: 'Chosen by the caller. One agent cannot use it again until the first receipt expires.',
  anchors: 'Proofs that the receipt existed by some time. They lie outside the signature and commit to it.',
  counterparty_binding: 'Binds this receipt to the exact bytes of another party’s.',
  bundle_digest: 'The SHA-256 of the pack’s sealed members.',
  bundle_signature: 'The seal: a signature over the pack’s receipts and its other sealed members.',
  receipt_count: 'How many receipts the file says that it holds.',
  revocation_manifest: 'Revocations that the pack reports.',
  jwks: 'Keys that came with the pack. They earn “self-consistent” until you trust them.',
  merkle_root: 'A hash over all the entries. Nobody signed it, so it proves no authorship.',
};
