// A receipt with several signatures, or one whose algorithm only the key can tell, is judged by the best of them.
import { groupBy } from '../collections';
import { isWithdrawn } from '../keys/key';
import type { Keyring } from '../keys/keyring';
import type { QuickCheck } from '../keys/signatures';
import type { Signature } from '../model/receipt';
import { note, type Check } from '../model/verdict';
import { cite } from '../text/visible';
import { attemptSignature, type Attempt } from './attempt';

export interface Tried {
  signature: Signature;
  attempt: Attempt;
  /** What became of its other signatures. */
  others?: Check[];
}

export function attemptBest(signatures: readonly Signature[], keyring: Keyring, quick?: QuickCheck): Tried | undefined {
  const tried = signatures.map((signature) => ({
    signature,
    attempt: attemptSignature(signature, keyring, { quick }),
  }));
  if (tried.length < 2) return tried[0];
  const weightOf = ({ attempt: { heldBy, claim } }: Tried): number => {
    if (!heldBy)
      return Number(
        [keyring.trusted, keyring.carried].some((keys) => keys.count(claim.algorithm, 'kid', claim.kid) > 0),
      );
    return keyring.trusts(heldBy) ? (keyring.trusted.recordsOf(heldBy).some(isWithdrawn) ? 3 : 4) : 2;
  };
  const byPlace = groupBy(
    tried.sort((a, b) => weightOf(b) - weightOf(a)),
    ({ signature }) => signature.at.join(),
  );
  const [best, ...rest] = [...byPlace.values()].map(([first]) => first as Tried);
  const others = rest.map((other) => {
    const { claim, at } = other.signature;
    const outcome = [
      'could not be checked, since its key is missing',
      'does not hold',
      'holds, under a key that you do not trust',
    ][weightOf(other)];
    return note(
      'signature',
      `Another signature${claim.kid ? `, by ${cite(claim.kid)},` : ''} ${outcome ?? 'holds too'}.`,
      at,
    );
  });
  return best && { ...best, others };
}
