const ASK_FOR_EXPORT = 'Ask the issuer for a fresh export, and compare it with this one.';
const ASK_ISSUER = 'Ask the issuer to explain it before you rely on this receipt.';
const GET_KEYS = 'Get the issuer’s current key file from the issuer itself, and trust it.';

/** Codes are part of the JSON output and stay as they are. docs/checks.md describes each. */
export const CHECK_CODES = {
  file: { title: 'File', advice: 'Get a whole copy of the file in a form that is read here, and open that.' },
  json: { title: 'JSON', advice: 'Get the file again from its source, without editing or re-saving it.' },
  limit: { title: 'Limit', advice: 'Export a shorter period, or split the file.' },
  format: { title: 'Format', advice: 'Ask for it in a supported format, or leave the file out.' },
  worker: { title: 'Checking', advice: 'Verify the file again. If it happens again, report it as a bug.' },
  signed_bytes: { title: 'Signed bytes', advice: 'Ask for an export that holds the bytes that were signed.' },
  signature: { title: 'Signature', advice: ASK_FOR_EXPORT },
  key_trust: { title: 'Trust in the key', advice: GET_KEYS },
  key_files: { title: 'Key files', advice: GET_KEYS },
  key_thumbprint: { title: 'Key thumbprint', advice: ASK_ISSUER },
  key_issuer: { title: 'Issuer', advice: GET_KEYS },
  key_agent: { title: 'Agent', advice: GET_KEYS },
  key_status: { title: 'Key status', advice: 'Ask the issuer when and why the key was withdrawn.' },
  key_window: { title: 'Key validity', advice: GET_KEYS },
  organization: { title: 'Organization', advice: 'Ask for a pack that holds only this organization’s receipts.' },
  structure: { title: 'Structure', advice: ASK_ISSUER },
  guard: { title: 'Signing rules', advice: ASK_ISSUER },
  payload_digest: { title: 'Context digest', advice: ASK_ISSUER },
  outer_copies: { title: 'Unsigned copies', advice: 'Rely on the signed values alone, and ask for a fresh export.' },
  clock: { title: 'Clock', advice: 'Check this computer’s clock. If it is right, the issuer’s was not.' },
  expiry: { title: 'Expiry', advice: ASK_ISSUER },
  nonce: { title: 'Nonce', advice: ASK_ISSUER },
  duplicate: { title: 'Duplicate', advice: ASK_FOR_EXPORT },
  chain: { title: 'Chain', advice: 'Ask the issuer for the missing receipts, and open them together with these.' },
  chain_start: { title: 'Start of the chain', advice: ASK_FOR_EXPORT },
  chain_end: { title: 'End of the chain', advice: 'Ask the issuer for the rest of the chain.' },
  rotation: { title: 'Key rotation', advice: ASK_ISSUER },
  session: { title: 'Session', advice: ASK_ISSUER },
  delegation: { title: 'Delegation', advice: ASK_ISSUER },
  seq: { title: 'Sequence', advice: 'Ask the issuer to account for every number in the sequence.' },
  counterparty: { title: 'Counterparty', advice: 'Open the other party’s receipt together with this one.' },
  anchor: { title: 'Anchor', advice: ASK_FOR_EXPORT },
  proven_time: { title: 'Proof of time', advice: 'Trust the timestamp authority, or supply the Bitcoin block header.' },
  seal: { title: 'Seal', advice: ASK_FOR_EXPORT },
  pack_contents: { title: 'Pack contents', advice: ASK_FOR_EXPORT },
  merkle_root: { title: 'Merkle root', advice: ASK_FOR_EXPORT },
  expected_head: { title: 'Expected head', advice: 'Ask the issuer for the rest of the chain.' },
  baseline: {
    title: 'Earlier report',
    advice: 'Ask the issuer for the receipts that lead on from the earlier report.',
  },
  baseline_change: { title: 'Since the earlier report', advice: 'Ask the issuer to account for each change.' },
  baseline_file: { title: 'Earlier report', advice: 'Choose a report that was exported as JSON.' },
  disclosure: { title: 'Disclosure', advice: 'Do not rely on the disclosed value. Ask for the disclosure again.' },
  responses: { title: 'Responses', advice: 'Ask for the missing responses as the tool returned them.' },
} as const;

export type CheckCode = keyof typeof CHECK_CODES;
