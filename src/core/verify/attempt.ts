import { getOrAdd } from '../collections';
import type { Signature } from '../model/receipt';
import type { Check } from '../model/verdict';
import { createKey, type PublicKey } from '../keys/key';
import { decodeKey } from '../keys/keyFile';
import type { Keyring, SignerClaim } from '../keys/keyring';
import { verifySignature, type QuickCheck } from '../keys/signatures';

/** Which key a signature holds under. It says nothing of trust, so it stays true when trust changes. */
export interface Attempt {
  claim: SignerClaim;
  /** The receipt's own key. Null if it has one that cannot be read. */
  embedded?: PublicKey | null;
  /** Fingerprints. */
  heldBy?: string;
  failedUnder: string[];
  /** The finding, if it holds only over other bytes than those that are shown. */
  overOtherBytes?: Check;
  isMalformed?: boolean;
}

/** What is the same for every receipt that one agent signs with one key. */
interface CachedClaim {
  claim: SignerClaim;
  embeddedKey?: string;
  embedded?: PublicKey | null;
  candidates: PublicKey[];
  /** By the key that held. */
  attempts: Map<string, Attempt>;
}

const REMEMBERED_CLAIMS = 256;
const cachedClaims = new WeakMap<Keyring, Map<string, CachedClaim>>();

function cachedClaimFor({ claim, embeddedKey }: Signature, keyring: Keyring): CachedClaim {
  const byClaim = cachedClaims.get(keyring) ?? new Map<string, CachedClaim>();
  const id = JSON.stringify(claim);
  const known = byClaim.get(id);
  // The key is left out of the id: comparing 2,600 characters is far cheaper than hashing them.
  if (known && known.embeddedKey === embeddedKey) return known;
  const embedded = embeddedKey ? (createKey(decodeKey(embeddedKey)) ?? null) : undefined;
  const candidates = keyring.candidates(claim, embedded ?? undefined);
  const cached = { claim, embeddedKey, embedded, candidates, attempts: new Map() };
  if (byClaim.size === REMEMBERED_CLAIMS) byClaim.clear();
  cachedClaims.set(keyring, byClaim.set(id, cached));
  return cached;
}

/** With `only`, no other key is tried. What `quick` accepts is not tried again. */
export function attemptSignature(
  signature: Signature,
  keyring: Keyring,
  { only, quick }: { only?: PublicKey; quick?: QuickCheck } = {},
): Attempt {
  const { bytes, message } = signature;
  const { claim, embedded, candidates, attempts } = cachedClaimFor(signature, keyring);
  const keys = only ? [only] : candidates;
  const holder = (signed: Uint8Array, check = verifySignature): string | undefined =>
    bytes && keys.find((key) => check(key, signed, bytes))?.fingerprint;

  const heldBy = (quick && holder(message, quick)) ?? holder(message);
  if (heldBy) return getOrAdd(attempts, heldBy, () => ({ claim, embedded, heldBy, failedUnder: [] }));
  const variants = bytes && candidates.length > 0 ? signature.variants?.() : undefined;
  for (const variant of variants ?? []) {
    const heldBy = Buffer.compare(variant.message, message) === 0 ? undefined : holder(variant.message);
    if (heldBy) return { claim, embedded, heldBy, failedUnder: [], overOtherBytes: variant.check };
  }
  return { claim, embedded, failedUnder: candidates.map((key) => key.fingerprint), isMalformed: !bytes };
}

/** The same for attempts that are alike, so that a million receipts share a handful. */
export function attemptId({ embedded, ...rest }: Attempt): string {
  return JSON.stringify(rest) + (embedded && embedded.fingerprint);
}

/** Whether trying again with these keys would end the same way. */
export function stillStands({ claim, embedded, heldBy, failedUnder }: Attempt, keyring: Keyring): boolean {
  const candidates = keyring.candidates(claim, embedded ?? undefined).map((key) => key.fingerprint);
  if (heldBy) return candidates.includes(heldBy);
  return candidates.length === failedUnder.length && candidates.every((key) => failedUnder.includes(key));
}
