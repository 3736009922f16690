import { getLocation } from 'jsonc-parser';

const DIGEST = 'It is unsalted, so a guessable value can be guessed.';
const KEY_COPY = 'The signer’s public key, outside the signature. It earns “self-consistent” until you trust it.';

const MEMBERS = new Map(
  Object.entries({
    payload:
      'What the receipt says. The signature covers its canonical form, so layout and member order do not matter.',
    signature: 'The signature over the receipt. In an envelope, its alg and kid are not themselves signed.',
    sig: 'The signature’s bytes, in base64 or hex.',
    alg: 'The signature algorithm: ML-DSA-65, Ed25519 (EdDSA) or ES256.',
    kid: 'A hint at which key signed. Asqav puts the organization’s id here, so it does not name one key.',
    key_id: 'A hint at which key signed. It is outside the signature.',
    key_thumbprint:
      'The SHA-256 thumbprint of the signing key. Signed, it stops another key from being put in its place.',
    public_key: 'A public key. One that comes with the evidence proves nothing about who signed until you trust it.',
    public_key_b64: KEY_COPY,
    bundle_public_key: KEY_COPY,
    signature_b64: 'The signature, in base64. In a pack entry it is a copy that has to agree with the signature.',
    message_b64: 'The exact bytes that were signed, in base64.',
    message_sha256: 'The digest of the signed bytes. It stands in for them when an export withholds them.',
    signed_bytes_withheld: 'The export left out the signed bytes. Export again with --include-signed-bytes.',
    type: 'The kind of receipt, such as a decision, an observation or a lifecycle event.',
    issuer_id: 'Who issued the receipt. It has to be the owner of the signing key.',
    org_id: 'The organization that the agent belongs to.',
    agent_id: 'The agent that acted. Each of Asqav’s agents has its own key and its own chain.',
    issued_at: 'When the issuer says that it signed. Only an anchor can prove a time.',
    signed_at: 'An unsigned copy of the signed time. It has to agree with it.',
    expires_at: 'When the decision lapses. A lapsed receipt is still a valid record.',
    decision: 'What the policy decided: allow, deny, rate_limit, require_approval, or a mere observation.',
    reason: 'Why the policy decided as it did.',
    mode: 'In Asqav’s receipts, whether the context or only its hash was sent. In ACTA’s, enforce or shadow: in shadow mode the proxy still runs a denied call.',
    tool_name: 'The tool that the agent called.',
    context: 'The call’s arguments, as the agent reported them. payload_digest covers them.',
    payload_digest: `The digest and size of the call’s arguments. ${DIGEST}`,
    input_hash: `The digest of the call’s arguments. ${DIGEST}`,
    result_digest: `The digest of the tool’s response. Check a file against it with Verify Against Response. ${DIGEST}`,
    policy_digest: 'The digest of the policy that was evaluated. The policy itself is not in the receipt.',
    controls_evaluated: 'The controls that ran. One that is absent did not run.',
    action_ref: 'An opaque reference that a decision shares with the receipt for its result.',
    invocation_ref: 'Pairs the receipts from before and after one call.',
    previousReceiptHash:
      'The hash of the receipt before this one. It reveals a removed or changed receipt, but not a cut tail.',
    seq: 'Its number in the agent’s chain. It rises by one, so a gap shows a missing receipt.',
    nonce: 'Used once for each issuer. Two different receipts with one nonce suggest a replay.',
    anchors: 'Proofs that the receipt existed by some time. They lie outside the signature and commit to it.',
    counterparty_binding: 'Binds this receipt to the exact bytes of another party’s.',
    action_readback: 'A preview of the arguments with secrets left out. It is signed, but the agent chose the text.',
    committed_fields_root: 'A Merkle root over hidden fields. A disclosure file opens some of them.',
    bundle_digest: 'The SHA-256 of the pack’s sealed members.',
    bundle_signature: 'The seal: a signature over the pack’s receipts and its other sealed members.',
    receipt_count: 'How many receipts the file says that it holds.',
    revocation_manifest: 'Revocations that the pack reports.',
    jwks: 'Keys that came with the pack. They earn “self-consistent” until you trust them.',
    merkle_root: 'A hash over all the entries. Nobody signed it, so it proves no authorship.',
  }),
);

/** The user's own data, whose names mean what the user meant. */
const FREE_FORM = ['context', 'metadata', 'payload_preview'];

export function explainMember(text: string, offset: number): { title: string; text: string } | undefined {
  const { path } = getLocation(text, offset);
  const title = path.at(-1);
  if (typeof title !== 'string' || path.slice(0, -1).some((step) => FREE_FORM.includes(step as string)))
    return undefined;
  const meaning = MEMBERS.get(title);
  return meaning === undefined ? undefined : { title, text: meaning };
}
