import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createSigner } from '../../../scripts/mint/keys';
import { createKey } from '../../../src/core/keys/key';
import { loadQuickCheck } from '../../../src/core/keys/quickSignatures';
import { verifySignature } from '../../../src/core/keys/signatures';

const signer = createSigner('post-quantum');
const key = createKey(signer.publicKey);

test('the two ML-DSA libraries agree on good and damaged signatures', async () => {
  const quick = await loadQuickCheck();
  const signed = [0, 1, 135, 136, 3000]
    .map((length) => Buffer.alloc(length, length))
    .map((message) => [key.bytes, message, signer.sign(message)]);
  const outcomes = ([bytes, message, signature]) =>
    [quick, verifySignature].map((check) => check(createKey(bytes), message, signature));
  for (const parts of signed) expect(outcomes(parts)).toEqual([true, true]);
  // The last bytes of a signature are its hints, whose encoding implementations have been known to check too loosely.
  const place = fc.oneof(fc.nat(), fc.integer({ min: 3309 - 61, max: 3308 }));
  fc.assert(
    fc.property(
      fc.constantFrom(...signed.slice(1)),
      fc.constantFrom(0, 1, 2, 2, 2),
      place,
      fc.integer({ min: 1, max: 255 }),
      (parts, which, at, bits) => {
        const damaged = Buffer.from(parts[which]);
        damaged[at % damaged.length] ^= bits;
        expect(outcomes(parts.with(which, damaged))).toEqual([false, false]);
      },
    ),
    { numRuns: Number(process.env.PROPERTY_RUNS ?? 500) },
  );
});

describe.each([true, false])('a streamed signature, where node:crypto has SHAKE256: %s', (hasShake) => {
  afterEach(() => vi.doUnmock('node:crypto'));

  test('holds over its message in any pieces, and over no other', async () => {
    const asked = [];
    vi.resetModules();
    vi.doMock('node:crypto', async (original) => {
      const crypto = await original();
      const getHashes = () => crypto.getHashes().filter((name) => hasShake || !name.startsWith('shake'));
      return {
        ...crypto,
        getHashes,
        createHash: (name, options) => asked.push(name) && crypto.createHash(name, options),
      };
    });
    const { streamVerifier } = await import('../../../src/core/keys/signatures');
    const message = Buffer.alloc(200_001, 'seal');
    const signature = signer.sign(message);
    const holds = (bytes, size) => {
      const verifier = streamVerifier(key, signature);
      for (let at = 0; at < bytes.length; at += size) verifier.update(bytes.subarray(at, at + size));
      return verifier.holds();
    };
    expect([holds(message, 999), holds(message, 1e6), holds(message.subarray(1), 999)]).toEqual([true, true, false]);
    expect(asked.includes('shake256')).toBe(hasShake);
  });
});
