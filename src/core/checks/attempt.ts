import { boundedCache } from '../collections';
import type { Signature } from '../formats/receipt';
import { createKey, type PublicKey } from '../keys/key';
import { decodeKey } from '../keys/keyFile';
import type { Keyring, SignerClaim } from '../keys/keyring';
import { signatureHolds } from '../keys/signatures';

/** Which key a signature holds under. It says nothing of trust, so it stays true when trust changes. */
export interface Attempt {
  claim: SignerClaim;
  /** The receipt's own key. Null if it has one that cannot be read. */
  embedded?: PublicKey | null;
  /** Fingerprints. */
  heldBy?: string;
  failedUnder: string[];
  /** Set if it holds only over the bytes that this writer would have made. */
  faultyWriter?: string;
  isMalformed?: boolean;
}

const embeddedKeys = boundedCache<PublicKey | null>(256);

export function attemptSignature(signature: Signature, keyring: Keyring): Attempt {
  const { claim, bytes, message, embeddedKey } = signature;
  const embedded = embeddedKey ? readEmbedded(embeddedKey) : undefined;
  const candidates = keyring.candidates(claim, embedded ?? undefined);
  const holder = (signed: Uint8Array): string | undefined =>
    bytes && candidates.find((key) => signatureHolds(key, signed, bytes))?.fingerprint;

  const heldBy = holder(message);
  if (heldBy) return { claim, embedded, heldBy, failedUnder: [] };
  const variants = bytes && candidates.length > 0 ? signature.variants?.() : undefined;
  for (const variant of variants ?? []) {
    const heldBy = Buffer.compare(variant.message, message) === 0 ? undefined : holder(variant.message);
    if (heldBy) return { claim, embedded, heldBy, failedUnder: [], faultyWriter: variant.writer };
  }
  return { claim, embedded, failedUnder: candidates.map((key) => key.fingerprint), isMalformed: !bytes };
}

let last: { text: string; key: PublicKey | null } | undefined;

function readEmbedded(text: string): PublicKey | null {
  // Comparing with the last key is far cheaper than hashing 2,600 characters for the cache.
  if (last?.text !== text) last = { text, key: embeddedKeys(text, () => createKey(decodeKey(text)) ?? null) };
  return last.key;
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
