import { createHash } from 'node:crypto';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { describe, expect, test } from 'vitest';
import { createAuthority } from '../../../scripts/mint/timestamps';
import { check, RECEIPT, replaceBytes, STAMPED, token, trusting } from './support.js';

const PROVED = { states: ['pass'], time: STAMPED.getTime() };
const UNPROVED = { states: ['note'], time: undefined };
const DISPROVED = { states: ['fail'], time: undefined };

const stampBy = (authority, options) => [token(authority.stamp(RECEIPT, STAMPED, options))];
const backdate = ([{ value }]) => [token(replaceBytes(value, '20260301', '20250301'))];

/** `arc` ends the signature's identifier: 17 is ML-DSA-44 and 18 is ML-DSA-65. */
function mlDsaSigner(arc) {
  const { publicKey, secretKey } = ml_dsa65.keygen(new Uint8Array(32));
  return {
    algorithm: Buffer.from(`300b06096086480165030403${arc.toString(16)}`, 'hex'),
    publicKey: Buffer.concat([Buffer.from('308207b2300b0609608648016503040312038207a100', 'hex'), publicKey]),
    sign: (bytes) => ml_dsa65.sign(bytes, secretKey),
  };
}

describe.each([
  ['ECDSA', 'ecdsa'],
  ['Ed25519', 'ed25519'],
  ['RSA', 'rsa'],
  ['RSA-PSS', 'rsa-pss'],
  ['ML-DSA-65', mlDsaSigner(18)],
  ['ML-DSA-65 labelled as ML-DSA-44', mlDsaSigner(17)],
])('a token signed with %s', (_, signer) => {
  const root = createAuthority('Root', { signer, isCa: true });
  const authority = createAuthority('Clock', { signer, issuer: root });

  test.each([
    {},
    { imprint: 'sha384' },
    { imprint: 'sha512' },
    { signedAttributes: false },
    { byKeyIdentifier: true },
    { certificates: [] },
  ])('proves its time, and fails when backdated: %j', (options) => {
    const anchors = stampBy(authority, options);
    expect(check(anchors, trusting(authority))).toMatchObject(PROVED);
    expect(check(backdate(anchors), trusting(authority))).toMatchObject(DISPROVED);
  });

  test('is trusted through its CA', () => {
    expect(check(stampBy(authority), trusting(root))).toMatchObject(PROVED);
  });
});

describe('a token', () => {
  const authority = createAuthority('Clock');

  test('fails when it is another receipt’s', () => {
    expect(check([token(authority.stamp(Buffer.from('other'), STAMPED))])).toMatchObject(DISPROVED);
  });

  test('fails when backdated together with its message digest', () => {
    const digestOfInfo = ([{ value }]) => {
      const bytes = Buffer.from(value, 'base64');
      const start = bytes.indexOf(Buffer.from('0201010603883701', 'hex')) - 2;
      const info = bytes.subarray(start, start + 2 + bytes[start + 1]);
      return createHash('sha256').update(info).digest();
    };
    const honest = stampBy(authority);
    const backdated = backdate(honest);
    const forged = replaceBytes(backdated[0].value, digestOfInfo(honest), digestOfInfo(backdated));
    expect(check([token(forged)], trusting(authority))).toMatchObject(DISPROVED);
  });

  test('keeps a fraction of a second', () => {
    const time = new Date('2026-03-01T12:00:00.250Z');
    expect(check([token(authority.stamp(RECEIPT, time))], trusting(authority)).time).toBe(time.getTime());
  });

  test.each([
    ['a SHA-1 imprint', stampBy(authority, { imprint: 'sha1' }), /not supported/],
    ['no certificate', stampBy(createAuthority('Other'), { certificates: [] }), /certificate of its signer is missing/],
    ['a refusal', [token(Buffer.from('30053003020102', 'hex').toString('base64'))], /no token/],
    ['text', [token(btoa('not a token'))], /no token/],
  ])('with %s is a note', (_, anchors, message) => {
    const result = check(anchors, trusting(authority));
    expect(result).toMatchObject(UNPROVED);
    expect(result.text).toMatch(message);
  });

  test('in an unknown signature algorithm is a note', () => {
    const signer = { ...authority.signer, algorithm: Buffer.from('30050603883702', 'hex') };
    const unknown = createAuthority('Clock', { signer });
    expect(check(stampBy(unknown), trusting(unknown))).toMatchObject(UNPROVED);
  });

  test.each([{ notBefore: new Date('2026-03-02') }, { notAfter: new Date('2026-02-28') }])(
    'from outside its certificate’s validity proves nothing: %j',
    (validity) => {
      const limited = createAuthority('Clock', validity);
      expect(check(stampBy(limited), trusting(limited))).toMatchObject(UNPROVED);
    },
  );

  test('still proves its time after the certificate expires', () => {
    const expired = createAuthority('Clock', { notAfter: new Date('2026-04-01') });
    expect(check(stampBy(expired), trusting(expired))).toMatchObject(PROVED);
  });

  test('cannot swap its certificate for another of the same key', () => {
    const lapsed = createAuthority('Clock', { signer: authority.signer, notAfter: new Date('2021-01-01') });
    expect(check(stampBy(lapsed, { certificates: authority.chain }), trusting(authority))).toMatchObject(UNPROVED);
  });
});

describe('trust in an authority', () => {
  const root = createAuthority('Root', { isCa: true });
  const under = (issuer, options) => createAuthority('Clock', { issuer, ...options });
  const caUnder = (issuer, options) => createAuthority('Middle', { issuer, isCa: true, ...options });

  test('passes through a carried CA', () => {
    expect(check(stampBy(under(caUnder(root))), trusting(root))).toMatchObject(PROVED);
  });

  test('is not lent to a look-alike, which is told apart by its fingerprint', () => {
    const [real, lookAlike] = [createAuthority('Clock'), createAuthority('Clock')];
    const result = check(stampBy(lookAlike), trusting(real));
    expect(result).toMatchObject(UNPROVED);
    expect(result.text).toContain(trusting(lookAlike).authorities[0].fingerprint);
  });

  test('is not lent to a look-alike that carries the real certificate too', () => {
    const [real, lookAlike] = [under(root), under(createAuthority('Root', { isCa: true }))];
    const options = { certificates: [...real.chain, ...lookAlike.chain], signedAttributes: false };
    expect(check(stampBy(lookAlike, options), trusting(root, real))).toMatchObject(UNPROVED);
    const posing = { ...options, certificates: real.chain };
    expect(check(stampBy(lookAlike, posing), trusting(root))).toMatchObject(DISPROVED);
  });

  test.each([
    ['a leaf with no extended key usage', under(root, { purposes: [] })],
    ['a leaf for web servers', under(root, { purposes: ['1.3.6.1.5.5.7.3.1'] })],
    ['a leaf used as a CA', under(createAuthority('Leaf', { issuer: root }))],
    ['an expired CA', under(caUnder(root, { notAfter: new Date('2021-01-01') }))],
    ['a CA for web servers', under(caUnder(root, { purposes: ['1.3.6.1.5.5.7.3.1'] }))],
    [
      'a CA past its path length',
      under(createAuthority('Low', { isCa: true, issuer: caUnder(root, { pathLength: 0 }) })),
    ],
    ['a look-alike CA', under(createAuthority('Root', { isCa: true }))],
  ])('does not pass through %s', (_, authority) => {
    expect(check(stampBy(authority), trusting(root))).toMatchObject(UNPROVED);
  });

  test('does not let a pinned leaf act as a CA', () => {
    const leaf = createAuthority('Leaf');
    expect(check(stampBy(under(leaf)), trusting(leaf))).toMatchObject(UNPROVED);
  });

  test('shows a hostile name safely', () => {
    expect(check(stampBy(createAuthority('a\u202eb\u001b[2J'))).text).not.toMatch(/[^\n\P{C}]/u);
  });
});
