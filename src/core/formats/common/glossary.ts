export const UNSALTED = 'It is unsalted, so a guessable value can be guessed.';

/** Hover texts for the envelope that several formats share. */
export const ENVELOPE_GLOSSARY = {
  payload: 'What the receipt says. The signature covers its canonical form, so layout and member order do not matter.',
  signature: 'The signature over the receipt. In an envelope, its alg and kid are not themselves signed.',
  sig: 'The signature’s bytes, in base64 or hex.',
  alg: 'The signature algorithm: ML-DSA-65, Ed25519 (EdDSA) or ES256.',
  kid: 'A hint at which key signed. It need not name one key.',
  public_key: 'A public key. One that comes with the evidence proves nothing about who signed until you trust it.',
  type: 'The kind of receipt, such as a decision, an observation or a lifecycle event.',
  issuer_id: 'Who issued the receipt. It has to be the owner of the signing key.',
  agent_id: 'The agent that acted.',
  issued_at: 'When the issuer says that it signed. Only an anchor can prove a time.',
  decision: 'What the policy decided: allow, deny, rate_limit, require_approval, or a mere observation.',
  reason: 'Why the policy decided as it did.',
  tool_name: 'The tool that the agent called.',
  payload_digest: `The digest and size of the call’s arguments. ${UNSALTED}`,
  policy_digest: 'The digest of the policy that was evaluated. The policy itself is not in the receipt.',
  previousReceiptHash:
    'The hash of the receipt before this one. It reveals a removed or changed receipt, but not a cut tail.',
};
