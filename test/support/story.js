import { Chain, packEntry, sealPack } from '../../scripts/mint/asqav';
import { createSigner, digestOf, keySet } from '../../scripts/mint/keys';

export const signer = createSigner('alice', { algorithm: 'Ed25519' });
export const keys = [keySet(signer)];

export const resultOf = (response, more) => ({
  type: 'protectmcp:observation:result_bound',
  decision: 'observation',
  result_digest: digestOf(response),
  ...more,
});

/** One chain, with a receipt for each set of members. */
export function receiptsWith(...members) {
  const chain = new Chain(signer);
  return members.map((overrides) => chain.next(overrides));
}

export const receiptsOf = (count) => receiptsWith(...Array.from({ length: count }, () => ({})));

export function packOf(receipts, options = { keys: [signer] }, by = signer) {
  const entries = receipts.map((envelope) => packEntry(envelope, by));
  return sealPack(entries, by, options);
}

export const altered = (envelope, members = { tool_name: 'altered' }) => ({
  ...envelope,
  payload: { ...envelope.payload, ...members },
});
