import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { ActaLog } from '../../scripts/mint/acta';
import { Chain } from '../../scripts/mint/asqav';
import { createAuthority } from '../../scripts/mint/timestamps';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { built } from '../support/inspect';
import { jsonLines, scratch } from '../support/scratch';
import { altered, packOf, receiptsOf, receiptsWith, resultOf, signer } from '../support/story';

const OTHER = '11111111-2222-4333-8444-555555555555';
const stranger = createSigner('another customer', { algorithm: 'Ed25519', organization: OTHER });
const file = (content, name = 'evidence.json') => scratch().save(name, content);
const directory = () => file(keySet(signer, stranger), 'jwks.json');
const strangersPack = (keys = [stranger]) => file(packOf([new Chain(stranger).next()], { keys }, stranger));
const run = (...args) => spawnSync(process.execPath, [built('cli.js'), ...args], { encoding: 'utf8' });

function verify(...args) {
  const { status, stdout } = run('verify', '--json', ...args);
  const report = JSON.parse(stdout);
  const notes = report.checks.filter(({ code }) => code === 'key_files').map(({ message }) => message);
  return { status, ...report, notes };
}

describe('a directory of several issuers', () => {
  test('verifies nothing until one is named, and the advice gives the flag', () => {
    const { status, stdout } = run('verify', strangersPack(), '--keys', directory());
    expect(status).toBe(2);
    expect(stdout).toMatch(/jwks\.json lists 2 issuers[^]*--issuer/);
    const receipt = file(receiptsWith(resultOf(1))[0]);
    expect(run('match', receipt, file('1'), '--keys', directory()).status).toBe(2);
    expect(run('match', receipt, file('1'), '--keys', directory(), '--issuer', signer.organization).status).toBe(0);
  });

  test('verifies the issuer named, in any case, and no other', () => {
    const flags = ['--keys', directory(), '--issuer', signer.organization.toUpperCase()];
    expect(verify(file(packOf(receiptsOf(2))), ...flags)).toMatchObject({ status: 0, notes: [] });
    expect(verify(strangersPack(), ...flags)).toMatchObject({ status: 2, verdict: 'unverifiable' });
    expect(verify(strangersPack(), ...flags, '--issuer', OTHER).status).toBe(0);
  });

  test('needs no name when all of them signed', () => {
    expect(verify(file(packOf(receiptsOf(1))), strangersPack(), '--keys', directory()).status).toBe(0);
  });

  test('still shows tampering and a cut chain before one is named', () => {
    const [first, second, third] = receiptsOf(3);
    for (const log of [[altered(first)], [first, third]])
      expect(verify(file(jsonLines(log)), '--keys', directory()).verdict).toBe('invalid');
    expect(verify(file(jsonLines([first, second])), '--keys', directory()).verdict).toBe('unverifiable');
  });

  test('knows one issuer by the ids that its own keys pair, and not by those that the evidence pairs', () => {
    const sibling = createSigner('sibling', { algorithm: 'Ed25519' }).jwk({ issuer_id: 'acme' });
    const [pack, keys] = [file(packOf(receiptsOf(1))), file(keySet(signer, sibling))];
    expect(verify(pack, '--keys', keys).status).toBe(0);
    expect(verify(pack, '--keys', keys, '--issuer', 'acme').status).toBe(0);
    const bridged = strangersPack([stranger, stranger.jwk({ issuer_id: signer.organization })]);
    expect(verify(bridged, '--keys', directory(), '--issuer', signer.organization).status).toBe(2);
  });
});

test('--trust takes a carried or embedded key by its whole thumbprint, and no other key', () => {
  for (const evidence of [file(packOf(receiptsOf(2))), file(jsonLines([new ActaLog(signer).next()]))]) {
    const { verdict, signers } = verify(evidence);
    const { thumbprint } = signers[0];
    expect(verdict).toBe('self-consistent');
    expect(verify(evidence, '--trust', thumbprint)).toMatchObject({ status: 0, notes: [] });
    expect(verify(evidence, '--trust', thumbprint.slice(7).toUpperCase()).status).toBe(0);
    expect(verify(evidence, '--trust', thumbprint, '--issuer', OTHER).verdict).toBe('unverifiable');
    expect(run('verify', evidence, '--trust', thumbprint.slice(0, 30)).status).toBe(3);
    expect(verify(strangersPack(), '--trust', thumbprint)).toMatchObject({
      verdict: 'self-consistent',
      notes: [`No key with thumbprint ${thumbprint} signed anything here.`],
    });
  }
});

test('a key trusted by its thumbprint is still revoked by the evidence', () => {
  const pack = file(packOf(receiptsOf(1), { keys: [signer, signer.jwk({ status: 'compromised' })] }));
  expect(verify(pack, '--trust', verify(pack).signers[0].thumbprint).verdict).toBe('invalid');
});

test('says when a key file signed nothing, or a thumbprint was already trusted', () => {
  const pack = file(packOf(receiptsOf(1)));
  const { thumbprint } = verify(pack).signers[0];
  const keys = ['--keys', file(keySet(signer), 'own.json'), '--keys', file(keySet(stranger), 'idle.json')];
  expect(verify(pack, ...keys, '--trust', thumbprint)).toMatchObject({
    status: 0,
    notes: [
      expect.stringContaining('No key in idle.json'),
      expect.stringContaining('already trusted, through own.json'),
    ],
  });
});

test.each([{ next_offset: 1 }, { total: 40 }])('says when a directory is one page of several: %j', (paging) => {
  const page = file({ ...keySet(signer), ...paging }, 'page.json');
  const { status, stdout } = run('verify', file(jsonLines(receiptsOf(1))), '--keys', page);
  expect(status).toBe(0);
  expect(stdout).toContain('page.json is one page of a longer key directory');
});

test.each([
  ['--keys', createAuthority('Clock').pem, /a JWK Set.*PEM, base64 or hex/],
  ['--keys', '{"name":"not a key"}', /a JWK Set/],
  ['--tsa', '{"keys":[]}', /certificate or public key, in PEM or DER/],
  ['--bitcoin-headers', '[]', /merkle_root/],
])('a wrong file for %s is told what is accepted', (flag, content, accepted) => {
  const { status, stderr } = run('verify', file(receiptsOf(1)[0]), flag, file(content));
  expect(status).toBe(3);
  expect(stderr).toMatch(accepted);
});
