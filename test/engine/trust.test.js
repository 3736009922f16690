import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createPublicKey } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { createAuthority } from '../../scripts/mint/timestamps';
import { readKeyFile } from '../../src/core/intake/carriedKeys';
import { readTrustFile } from '../../src/core/intake/trustFiles';
import { SampleKeys } from '../../src/engine/sampleKeys';
import { listOf, TrustStore } from '../../src/engine/trustStore';
import { UserTrust } from '../../src/engine/userTrust';
import { inspect } from '../support/inspect';
import { scratch } from '../support/scratch';
import { keys, packOf, receiptsOf, signer } from '../support/story';
import { startEngine } from './startEngine';

const fromHere = (path) => fileURLToPath(new URL(path, import.meta.url));
const SAMPLE = fromHere('../../media/sample');
const PACK = join(SAMPLE, 'sample.audit-pack.json');
const file = (content, name = 'evidence.json') => scratch().save(name, content);
const offerOf = (engine, path, more) => engine.call('offerTrust', { path, ...more });

function copyOf(path) {
  const copy = join(scratch().folder, 'copy');
  cpSync(path, copy, { recursive: true });
  return copy;
}

describe('the sample’s keys and authority', () => {
  test('are all known as such, whichever of its files they sign', async () => {
    const { entries, sealers } = await inspect([SAMPLE]);
    const signers = [...entries.map((entry) => entry.signer), ...sealers].flatMap((each) => each?.key ?? []);
    const authorities = readTrustFile(join(SAMPLE, 'timestamp-authority.pem'), 'authorities');
    const shipped = new SampleKeys(SAMPLE).addTo(
      { keys: [], authorities: [] },
      [...signers, ...authorities].map((each) => each.fingerprint),
    );
    expect(signers).not.toEqual([]);
    expect(new Set(shipped.keys.map((key) => key.thumbprint))).toEqual(new Set(signers.map((key) => key.thumbprint)));
    expect(shipped.authorities).toEqual(authorities);
  });

  test('of the first release stay known, whatever the sample now holds', () => {
    const sample = new SampleKeys(scratch().folder);
    const old = ['support_triage', 'billing_assistant', 'dispatch_planner'].map((agent) =>
      createSigner(`sample ${agent}`),
    );
    const { authorities } = new TrustStore(copyOf(fromHere('trust-v1'))).load();
    const all = listOf({ keys: readKeyFile(JSON.stringify(keySet(...old, signer))), authorities, headers: [] });
    expect(all.map((trusted) => sample.includes(trusted))).toEqual([true, true, true, false, true]);
  });

  test('never enter the store, even when the engine is asked to', async () => {
    const engine = startEngine();
    for (const [wanted, name] of Object.entries({ keys: 'keys.jwks.json', time: 'timestamp-authority.pem' })) {
      const entries = await engine.trust({ path: copyOf(join(SAMPLE, name)), wanted });
      expect(new Set(entries.map(({ isSample }) => isSample))).toEqual(new Set([true]));
    }
    expect(await engine.call('listTrust', null)).toEqual([]);
  });

  test('include its authority’s key without the certificate', async () => {
    const engine = startEngine();
    const [{ pem }] = readTrustFile(join(SAMPLE, 'timestamp-authority.pem'), 'authorities');
    const path = file(createPublicKey(pem).export({ type: 'spki', format: 'pem' }), 'key.pem');
    expect(await engine.trust({ path, wanted: 'time' })).toMatchObject([{ isSample: true }]);
    expect(await engine.call('listTrust', null)).toEqual([]);
  });

  test('count in the sample’s timeline, and not once it holds other receipts', async () => {
    const engine = startEngine();
    await engine.open(PACK);
    const { entries, isInSample } = await engine.call('offerTrust', {});
    expect(isInSample).toBe(true);
    const sampleTrust = entries.map(({ id }) => id);
    await engine.call('change', { evidence: { inputs: [{ path: PACK }], sampleTrust } });
    await engine.shows({ verdict: 'verified' });
    await engine.call('change', { evidence: { inputs: [{ path: PACK }, { path: copyOf(PACK) }], sampleTrust } });
    await engine.shows({ verdict: 'self-consistent', ingredients: [{}, {}, { kind: 'trust', tone: 'warning' }] });
  });

  test('that are stored already stay listed and marked, and count nowhere else', async () => {
    const { folder } = scratch();
    const stored = readTrustFile(join(SAMPLE, 'keys.jwks.json'), 'keys');
    new TrustStore(folder).add(listOf({ keys: stored, authorities: [], headers: [] }));
    const engine = startEngine(folder);
    expect(await engine.call('listTrust', null)).toMatchObject(stored.map(() => ({ isSample: true })));
    await engine.open(PACK);
    await engine.shows({ verdict: 'verified' });
    await engine.open(copyOf(PACK));
    await engine.shows({ verdict: 'self-consistent' });
  });
});

describe('an offer', () => {
  test('tells each key’s issuer, whether it signed here, and whether anything is new', async () => {
    const engine = startEngine();
    const stranger = createSigner('stranger', { algorithm: 'Ed25519', organization: 'another' });
    await engine.trust({ path: file(keys[0]) });
    await engine.open(file(packOf(receiptsOf(1))));
    await engine.shows({ verdict: 'verified' });
    expect(await offerOf(engine, file({ ...keySet(signer, stranger), next_offset: 2 }))).toMatchObject({
      isPartial: true,
      entries: [
        { issuer: signer.organization, novelty: 'none', hasSigned: true },
        { issuer: 'another', novelty: 'new', hasSigned: false },
      ],
    });
    const revocation = file(keySet(signer.jwk({ status: 'compromised' })));
    expect(await offerOf(engine, revocation)).toMatchObject({ isPartial: false, entries: [{ novelty: 'update' }] });
  });

  test('takes a bare public key for an authority only when a time source is asked for', async () => {
    const der = createAuthority('Clock').signer.publicKey;
    const path = file(
      createPublicKey({ key: der, format: 'der', type: 'spki' }).export({ type: 'spki', format: 'pem' }),
    );
    const kindsFor = async (wanted) =>
      (await offerOf(startEngine(), path, { session: undefined, wanted })).entries.map(({ kind }) => kind);
    expect([await kindsFor('keys'), await kindsFor('time')]).toEqual([['key'], ['authority']]);
  });
});

describe('an issuer’s name', () => {
  test('is shown beside its id in every window, and never for an untrusted key that claims the id', async () => {
    const { folder } = scratch();
    const [one, other] = [startEngine(folder), startEngine(folder)];
    const named = expect.stringContaining(`“Acme” ${signer.organization}`);
    await one.trust({ path: file(keys[0]) });
    await other.open(file(packOf(receiptsOf(1))));
    await one.call('nameIssuer', { id: signer.organization, name: 'Acme' });
    await other.shows({
      signers: [{ name: named }],
      facts: expect.arrayContaining([expect.objectContaining({ text: named })]),
    });
    const { receipts } = await other.call('detail', { row: (await other.rows())[0].id });
    expect(receipts[0].facts).toContainEqual(expect.objectContaining({ text: named }));
    expect(await one.call('listTrust', null)).toMatchObject([{ label: named }]);

    const pretender = createSigner('pretender', { algorithm: 'Ed25519' });
    await one.open(file(packOf([], { keys: [pretender] }, pretender)));
    await one.shows({ signers: [{ name: expect.not.stringContaining('Acme'), trusted: false }] });
    await one.call('nameIssuer', { id: signer.organization, name: '' });
    await other.shows({ signers: [{ name: expect.not.stringContaining('Acme') }] });
  });

  // The files in trust-v1-additions are what users have stored. They are never written again.
  test('opens whole from format 1, as does an authority that is a bare key', () => {
    const user = new UserTrust(copyOf(fromHere('../fixtures/trust-v1-additions')), SAMPLE);
    user.store.add(listOf({ keys: readKeyFile(JSON.stringify(keys[0])), authorities: [], headers: [] }));
    expect(user.trustFor()).toMatchObject({
      keys: [{ issuerName: 'Example Freight' }],
      authorities: [{ pem: expect.stringContaining('BEGIN PUBLIC KEY') }],
    });
  });
});
