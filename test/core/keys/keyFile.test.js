import { createPublicKey } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { base64, base64url } from '../../../scripts/mint/encoding';
import { keySet } from '../../../scripts/mint/keys';
import { toJwk } from '../../../src/core/keys/key';
import { readKeyFile } from '../../../src/core/intake/carriedKeys';
import { Keyring } from '../../../src/core/keys/keyring';
import { InputError } from '../../../src/core/limits';
import { ALGORITHMS, alice, bob, signer } from '../verify/support';

const read = (file) => readKeyFile(typeof file === 'string' ? file : JSON.stringify(file));
const hex = Buffer.from(alice.publicKey).toString('hex');
const jwk = { kty: 'OKP', crv: 'Ed25519', kid: 'k', x: base64url(alice.publicKey) };
const SECRET = 'ab'.repeat(32);

describe('a key file', () => {
  test.each([
    ['Asqav’s directory', keySet(alice)],
    ['a pack', { jwks: keySet(alice), receipts: [] }],
    ['a JWK Set', { keys: [jwk, { kty: 'RSA', n: 'AQAB' }] }],
    ['a bundle', { verification: { signing_keys: [jwk] } }],
    ['a private JWK', { ...jwk, d: SECRET }],
    ['gateway.json', { publicKey: hex, privateKey: SECRET, kid: 'k' }],
    ['gateway-signer.json', { public_key: hex, kid: 'k' }],
    ['public-key.json', { publicKeyHex: hex, kid: 'k' }],
    [
      'PEM in an entry',
      { public_key: createPublicKey({ key: jwk, format: 'jwk' }).export({ type: 'spki', format: 'pem' }) },
    ],
    ['bare hex', `${hex}\n`],
  ])('%s gives the public key alone', (_, file) => {
    const keys = read(file);
    expect(keys.map(({ bytes }) => Buffer.from(bytes.buffer).toString('hex'))).toEqual([hex]);
    expect(JSON.stringify(keys)).not.toContain(SECRET);
  });

  test.each(ALGORITHMS)('a key for %s survives being written as a JWK', (algorithm) => {
    const [key] = read(keySet(signer('key', { algorithm })));
    expect(read(toJwk(key))[0]).toMatchObject({ algorithm, fingerprint: key.fingerprint });
  });

  test('a thumbprint is worked out, never read', () => {
    const key = signer('key', { algorithm: 'ML-DSA-65' });
    expect(read(key.jwk({ key_thumbprint: 'sha256:0' }))[0].thumbprint).toBe(key.thumbprint);
  });

  const point = signer('key', { algorithm: 'ES256' }).publicKey;

  test.each([
    ['broken JSON', `{"privateKey":"${SECRET}",`],
    ['a repeated member', `{"public_key":"${hex}","status":"revoked","status":"active"}`],
    ['two spellings that disagree', { ...alice.jwk(), pub: base64url(bob.publicKey) }],
    ['another algorithm’s name', alice.jwk({ alg: 'ES256' })],
    ['a point off the curve', { public_key: base64(Buffer.alloc(65, 4)) }],
    ['a point with another first byte', { public_key: base64(Buffer.from([5, ...point.subarray(1)])) }],
    ['a receipt', { public_key: hex, signature: 'x' }],
  ])('%s is refused without being quoted', (_, file) => {
    expect(() => read(file)).toThrow(InputError);
    expect(() => read(file)).not.toThrow(SECRET.slice(0, 8));
  });
});

test('a flood of carried keys does not add to what is tried or weighed for a receipt', () => {
  const [key] = read(keySet(alice));
  const flood = (vary) => Array.from({ length: 2000 }, (_, index) => ({ ...key, [vary]: `${index}` }));
  const keyring = new Keyring({ trusted: [], carried: [...flood('kid'), ...flood('fingerprint')] });
  const claim = { algorithm: 'Ed25519', agent: alice.agent, issuer: alice.organization };
  expect(keyring.candidates(claim).length).toBeLessThanOrEqual(16);
  expect(keyring.carried.recordsOf(key.fingerprint).length).toBeLessThanOrEqual(256);
});
