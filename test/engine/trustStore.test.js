import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { readKeyFile } from '../../src/core/intake/carriedKeys';
import { listOf, TrustStore } from '../../src/engine/trustStore';
import { scratch } from '../support/scratch';

const [first, second] = ['first', 'second'].map((name) => createSigner(name, { algorithm: 'Ed25519' }));
const entries = (...keys) =>
  listOf({ keys: readKeyFile(JSON.stringify(keySet(...keys))), authorities: [], headers: [] });
const revoked = first.jwk({ status: 'revoked', revoked_at: '2026-11-01T00:00:00Z' });

// The files in trust-v1 are what users have stored. They are never written again.
test('format 1 opens whole', () => {
  const { folder } = scratch();
  cpSync(fileURLToPath(new URL('trust-v1', import.meta.url)), folder, { recursive: true });
  const { keys, authorities, headers, damaged } = new TrustStore(folder).load();
  const signer = createSigner('stored ml-dsa');
  expect(damaged).toEqual([]);
  expect(keys).toHaveLength(4);
  expect(keys).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        algorithm: 'ML-DSA-65',
        thumbprint: signer.thumbprint,
        kid: signer.kid,
        agent: signer.agent,
        issuer: signer.organization,
        organization: signer.organization,
        status: 'active',
      }),
      expect.objectContaining({
        algorithm: 'Ed25519',
        status: 'revoked',
        revokedAt: '2026-11-01T00:00:00Z',
        revocationReason: 'rotated',
      }),
      expect.objectContaining({
        algorithm: 'ES256',
        validFrom: '2026-01-01T00:00:00Z',
        validUntil: '2027-01-01T00:00:00Z',
      }),
    ]),
  );
  expect(authorities).toEqual([
    {
      fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/),
      subject: expect.any(String),
      pem: expect.stringContaining('BEGIN CERTIFICATE'),
    },
  ]);
  expect(headers).toEqual([{ height: 1000, hash: 'ab'.repeat(32), merkleRoot: 'cd'.repeat(32), time: 1790000000000 }]);
});

describe('the store', () => {
  test('keeps what two windows add', () => {
    const { folder } = scratch();
    const [one, other] = [new TrustStore(folder), new TrustStore(folder)];
    one.add(entries(first));
    other.add(entries(second, first));
    expect(
      one
        .load()
        .keys.map((key) => key.kid)
        .sort(),
    ).toEqual([first.kid, second.kid].sort());
  });

  test('keeps a revocation when an older key file is added', () => {
    const store = new TrustStore(scratch().folder);
    store.add(entries(revoked));
    store.add(entries(first));
    expect(
      store
        .load()
        .keys.map((key) => key.status)
        .sort(),
    ).toEqual(['active', 'revoked']);
  });

  test('ignores what a crash in mid-write leaves', () => {
    const store = new TrustStore(scratch().folder);
    store.add(entries(first));
    writeFileSync(join(store.folder, 'half-written.tmp'), '{"kind":"ke');
    expect(store.load()).toMatchObject({ keys: [{ kid: first.kid }], damaged: [] });
  });

  test('stops trusting a key whose revocation is damaged, and keeps the others', () => {
    const store = new TrustStore(scratch().folder);
    store.add(entries(revoked));
    const [name] = readdirSync(store.folder);
    store.add(entries(first, second));
    writeFileSync(join(store.folder, name), '');
    expect(store.load()).toMatchObject({ keys: [{ kid: second.kid }], damaged: [name.slice(0, 64)] });
  });

  test('removes everything that it holds of a key', () => {
    const store = new TrustStore(scratch().folder);
    store.add(entries(first, revoked, second));
    store.remove([entries(first)[0].key.fingerprint]);
    expect(store.load().keys).toMatchObject([{ kid: second.kid }]);
  });

  test('never holds a private member', () => {
    const store = new TrustStore(scratch().folder);
    store.add(entries(first.jwk({ privateKey: 'SECRET', d: 'SECRET' })));
    const [name] = readdirSync(store.folder);
    expect(readFileSync(join(store.folder, name), 'utf8')).not.toContain('SECRET');
  });
});
