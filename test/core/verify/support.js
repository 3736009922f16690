import { Chain } from '../../../scripts/mint/asqav';
import { createSigner, keySet } from '../../../scripts/mint/keys';
import { checksOf } from '../../../src/core/model/evidence';
import { inspect, problemsOf } from '../../support/inspect';
import { jsonLines } from '../../support/scratch';
import { altered, packOf as sealed, signer as alice } from '../../support/story';

export { alice, altered };

export const ALGORITHMS = ['ML-DSA-65', 'Ed25519', 'ES256'];
export const OTHER_ORGANIZATION = '11111111-2222-4333-8444-555555555555';

export const signer = (name, options) => createSigner(name, { algorithm: 'Ed25519', ...options });
/** Another agent of Alice's organization. */
export const bob = signer('bob');
/** Another customer in the same key directory. */
export const carol = signer('carol', { organization: OTHER_ORGANIZATION });
/** Uses Alice's names with a key of its own. */
export const forger = signer('forger', { agent: alice.agent });

export const trusting = (...keys) => ({ keys: [keySet(...keys)] });
export const DIRECTORY = trusting(alice, bob, carol);

export const receipt = (overrides, by = alice) => new Chain(by).next(overrides);

export function chainOf(length, overrides, by = alice) {
  const chain = new Chain(by);
  return Array.from({ length }, () => chain.next(overrides));
}

/** It carries no key set unless one is asked for. */
export const packOf = (receipts, options = {}, by) => sealed(receipts, options, by);

export const log = (...lines) => ({ text: jsonLines(lines) });
export const respelt = (envelope, from, to) => ({
  ...envelope,
  signature: { ...envelope.signature, sig: Buffer.from(envelope.signature.sig, from).toString(to) },
});

/** The verdict, then each distinct problem of the files and their receipts: "invalid: fail seq". */
export async function outcomeOf(files, options = DIRECTORY) {
  const inspection = await inspect(files, options);
  const problems = [...new Set([inspection, ...inspection.entries].flatMap(problemsOf))].sort();
  return problems.length > 0 ? `${inspection.verdict}: ${problems.join(', ')}` : inspection.verdict;
}

export function messagesOf({ checks, entries }, state) {
  const all = [...checks, ...entries.flatMap(checksOf)];
  return all.flatMap((check) => (!state || check.state === state ? check.message : [])).join('\n');
}
