import { UNSALTED } from '../common/glossary';

export const AGENT_RECEIPTS_GLOSSARY = {
  proof: 'The signature. It covers everything else in the receipt, and nothing inside it is signed.',
  proofValue: 'The Ed25519 signature, as “u” and base64url.',
  verificationMethod: 'An unsigned name for the issuer. It stays the same when the key changes.',
  issuer: 'Who signed. A did:key is itself a public key, which proves nothing about who holds it until you trust it.',
  principal: 'The person or organization that the agent acted for.',
  tool_name: 'The tool that the agent called.',
  outcome: 'How the call ended. A denial and a failed call are both recorded as a failure.',
  parameters_hash: `The digest of the call’s arguments. ${UNSALTED}`,
  response_hash: `The digest of the tool’s response. Check a file against it with Verify Against Response. ${UNSALTED}`,
  parameters_disclosure:
    'Some of the arguments, in the clear or sealed for named recipients. They need not be all of them.',
  chain_id: 'The chain that the receipt is in. A sub-agent has a chain of its own.',
  sequence: 'Its number in the chain. It rises by one, so a gap shows a missing receipt.',
  previous_receipt_hash: 'The hash of the receipt before this one, without its proof. It is null in the first.',
  terminal: 'It closes the chain, which proves that nothing was cut from the end.',
  keyRotation: 'Signed by the old key, it hands the chain over to a new one from the next receipt on.',
  delegation: 'The parent receipt of a sub-agent. It is named by id, so nothing binds its contents.',
  idempotency_key: 'Two receipts with one such key are a call and its retry.',
  drop_count: 'How many calls went unrecorded. The chain is intact all the same.',
  trusted_timestamp: 'It is defined over bytes that hold the token itself, so it proves no time.',
  receipt_hash: 'In a checkpoint, the hash of the receipt that the chain had reached.',
};
