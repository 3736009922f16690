import { createHash, createPublicKey, createVerify, getHashes, verify, type KeyObject } from 'node:crypto';
import { shake256 } from '@noble/hashes/sha3.js';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { boundedCache } from '../collections';
import { ALGORITHMS, toJwk, type PublicKey } from './key';

const keyObjects = boundedCache<KeyObject | null>(1024);

/** Null for bytes that are not a point on the curve. */
function keyObjectOf(key: PublicKey): KeyObject | null {
  return keyObjects(key.fingerprint, () => {
    try {
      return createPublicKey({ key: toJwk(key), format: 'jwk' });
    } catch {
      return null;
    }
  });
}

export function isUsable(key: PublicKey): boolean {
  return key.algorithm === 'ML-DSA-65' || keyObjectOf(key) !== null;
}

export function verifySignature(key: PublicKey, message: Uint8Array, signature: Uint8Array): boolean {
  if (signature.length !== ALGORITHMS[key.algorithm].signatureBytes) return false;
  if (key.algorithm === 'ML-DSA-65') return ml_dsa65.verify(signature, message, key.bytes);
  const object = keyObjectOf(key);
  const digest = key.algorithm === 'ES256' ? 'sha256' : null;
  return object !== null && verify(digest, message, { key: object, dsaEncoding: 'ieee-p1363' }, signature);
}

/** A faster test that may say no to a good signature, and whose yes has to be confirmed. */
export type QuickCheck = typeof verifySignature;

export interface StreamVerifier {
  update(chunk: Uint8Array): void;
  holds(): boolean;
}

/** For a message too large to hold. Ed25519 has no streaming form, so its message is collected. */
export function streamVerifier(key: PublicKey, signature: Uint8Array): StreamVerifier {
  if (signature.length !== ALGORITHMS[key.algorithm].signatureBytes) return { update() {}, holds: () => false };
  if (key.algorithm === 'ML-DSA-65') {
    // FIPS 204, algorithms 3 and 8: μ = H(H(pk, 64) ‖ 0 ‖ |ctx| ‖ M, 64), with an empty context.
    const mu = createShake256();
    mu.update(shake256(key.bytes, { dkLen: 64 }));
    mu.update(new Uint8Array(2));
    return {
      update: (chunk) => void mu.update(chunk),
      holds: () => ml_dsa65.internal.verify(signature, mu.digest(), key.bytes, { externalMu: true }),
    };
  }
  const object = keyObjectOf(key);
  if (key.algorithm === 'ES256' && object) {
    const verifier = createVerify('sha256');
    return {
      update: (chunk) => void verifier.update(chunk),
      holds: () => verifier.verify({ key: object, dsaEncoding: 'ieee-p1363' }, signature),
    };
  }
  const chunks: Uint8Array[] = [];
  return {
    update: (chunk) => void chunks.push(chunk),
    holds: () => verifySignature(key, Buffer.concat(chunks), signature),
  };
}

/** Node's is several times as fast, but Electron's `node:crypto` does not have it. */
function createShake256(): { update(chunk: Uint8Array): unknown; digest(): Uint8Array } {
  // eslint-disable-next-line no-restricted-syntax
  return getHashes().includes('shake256') ? createHash('shake256', { outputLength: 64 }) : new AlignedShake();
}

/** The library absorbs whole, aligned blocks 1.7 times as fast as anything else, so it is given only those. */
class AlignedShake {
  private readonly hash = shake256.create({ dkLen: 64 });
  private readonly blocks = new Uint8Array(shake256.blockLen * 512);
  private filled = 0;

  update(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length;) {
      const part = chunk.subarray(at, at + this.blocks.length - this.filled);
      this.blocks.set(part, this.filled);
      at += part.length;
      this.filled = (this.filled + part.length) % this.blocks.length;
      if (this.filled === 0) this.hash.update(this.blocks);
    }
  }

  digest(): Uint8Array {
    return this.hash.update(this.blocks.subarray(0, this.filled)).digest();
  }
}
