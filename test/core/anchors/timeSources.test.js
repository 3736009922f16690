import { generateKeyPairSync } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { bitcoinProof, createAuthority } from '../../../scripts/mint/timestamps';
import { readAuthorities, readBlockHeaders } from '../../../src/core/anchors/timeSources';
import { InputError } from '../../../src/core/limits';
import { RECEIPT, STAMPED } from './support.js';

describe('readAuthorities', () => {
  const [first, second] = [createAuthority('First'), createAuthority('Second')];
  const privateKey = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  const read = (content) => readAuthorities(Buffer.from(content));

  test('reads each certificate once, past a byte order mark, CRLF and a private key', () => {
    const text = `\uFEFF${first.pem}${privateKey}Bag Attributes\n${second.pem}${first.pem}`.replaceAll('\n', '\r\n');
    expect(read(text)).toEqual([
      { subject: 'CN=First', pem: first.pem, fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/) },
      { subject: 'CN=Second', pem: second.pem, fingerprint: expect.stringMatching(/^[0-9a-f]{64}$/) },
    ]);
  });

  test('reads DER', () => {
    expect(read(first.chain[0])).toEqual(read(first.pem));
  });

  test.each([
    ['nothing', '', 'it holds no certificate or public key'],
    ['a private key', privateKey, 'it holds no certificate or public key'],
    [
      'a mislabelled key',
      privateKey.replaceAll('PRIVATE KEY', 'CERTIFICATE'),
      'its certificate number 1 cannot be read',
    ],
    ['a cut certificate', first.pem + second.pem.slice(0, 200), 'its certificate number 2 cannot be read'],
  ])('refuses %s', (_, content, message) => {
    expect(() => read(content)).toThrow(new InputError(message));
  });
});

describe('readBlockHeaders', () => {
  const header = bitcoinProof(RECEIPT, 7, STAMPED).headers[7];
  const expected = [{ height: 7, hash: header.hash, merkleRoot: header.merkle_root, time: STAMPED.getTime() }];
  const withChange = (change) => JSON.stringify({ 7: { ...header, ...change } });

  test.each([
    ['a whole header', {}],
    ['a header without the fields to hash', { nonce: undefined }],
    [
      'Bitcoin Core’s spellings',
      { merkle_root: undefined, merkleroot: header.merkle_root, time: STAMPED / 1000, bits: '207fffff', height: 7 },
    ],
  ])('reads %s', (_, change) => {
    expect(readBlockHeaders(`\uFEFF${withChange(change)}`)).toEqual(expected);
  });

  test.each([
    [/not JSON/, '{'],
    [/no block header/, '[]'],
    [/no block header/, '{}'],
    [/twice/, '{"7":{},"7":{}}'],
    [/block height/, JSON.stringify(header)],
    [/“hash”/, '{"7":null}'],
    [/“merkle_root”/, withChange({ merkle_root: 'ab' })],
    [/“time”/, withChange({ time: 1e300 })],
    [/another height/, withChange({ height: 8 })],
    [/does not hash/, withChange({ time: '2020-01-01T00:00:00Z' })],
    [/does not hash/, withChange({ merkle_root: '1'.repeat(64) })],
    [/does not hash/, withChange({ nonce: 'x' })],
  ])('refuses a file with %s (%#)', (message, text) => {
    expect(() => readBlockHeaders(text)).toThrow(message);
    expect(() => readBlockHeaders(text)).toThrow(InputError);
  });
});
