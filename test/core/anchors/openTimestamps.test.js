import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { bitcoinProof, pendingProof } from '../../../scripts/mint/timestamps';
import { check, proof, RECEIPT, STAMPED, supplying, trusting } from './support.js';

const START = Buffer.from(pendingProof(RECEIPT), 'base64').subarray(0, 65);
const PENDING = '0083dfe30d2ef90c8e0100';
const BLOCK_7 = '000588960d73d719010107';
const written = (operations) => [proof(Buffer.concat([START, Buffer.from(operations, 'hex')]).toString('base64'))];
const digest = (algorithm, bytes) => createHash(algorithm).update(bytes).digest();

function headerWith(root) {
  const merkleRoot = Buffer.from(root).reverse().toString('hex');
  return supplying({ 7: { hash: '0'.repeat(64), merkle_root: merkleRoot, time: STAMPED.toISOString() } });
}

describe('an OpenTimestamps proof', () => {
  const { value, headers } = bitcoinProof(RECEIPT, 900_000, STAMPED);

  test('proves the time of its block', () => {
    expect(check([proof(value)], supplying(headers))).toMatchObject({
      states: ['pass'],
      provenTime: { time: STAMPED.getTime(), by: 'Bitcoin block 900000' },
    });
  });

  test('names the block whose header is missing', () => {
    const { states, text } = check([proof(value)], supplying(bitcoinProof(RECEIPT, 5, STAMPED).headers));
    expect(states).toEqual(['note']);
    expect(text).toContain('Supply the header of Bitcoin block 900000.');
  });

  test('fails against another Merkle root', () => {
    const other = bitcoinProof(Buffer.from('other'), 900_000, STAMPED);
    expect(check([proof(value)], supplying(other.headers))).toMatchObject({ states: ['fail'], time: undefined });
  });

  test('fails when it is another receipt’s, even while pending', () => {
    expect(check([{ ...proof(pendingProof(Buffer.from('other'))), status: 'pending' }]).states).toEqual(['fail']);
  });

  test('is stale after seven days pending', () => {
    const after = (days) => check([proof(pendingProof(RECEIPT))], trusting(), { issuedAt: 0, now: days * 86_400_000 });
    expect(after(6).text).not.toContain('seven days');
    expect(after(8).text).toContain('seven days');
  });

  test('follows each branch from the fork, through every hash', () => {
    const root = ['sha256', 'sha1', 'ripemd160', 'sha256'].reduce((bytes, name) => digest(name, bytes), RECEIPT);
    expect(check(written(`fff001aa08${PENDING}020308${BLOCK_7}`), headerWith(root)).states).toEqual(['pass']);
  });

  test.each([
    ['an unknown operation', `67${BLOCK_7}`],
    ['trailing bytes', `${BLOCK_7}00`],
    ['a cut end', 'f020aa'],
    ['more than 128 steps', `${'08'.repeat(129)}${BLOCK_7}`],
    ['a message over 4096 bytes', `f0e11f${'aa'.repeat(4065)}08${BLOCK_7}`],
    ['more than 1 MiB', `${`ff${PENDING}`.repeat(90_000)}${BLOCK_7}`],
    ['a flood of blocks', `f0e01f${'aa'.repeat(4064)}${`ff08${BLOCK_7}`.repeat(70_000)}${PENDING}`],
  ])('with %s is a note', (_, operations) => {
    const { states, text } = check(written(operations), headerWith(Buffer.alloc(32)));
    expect(states).toEqual(['note']);
    expect(text).toContain('damaged, unsupported or past a limit');
  });

  test.each([
    ['128 steps', `${'08'.repeat(128)}${PENDING}`],
    [
      '80,000 branches on a 4096-byte message',
      `f0e01f${'aa'.repeat(4064)}${`ff08${PENDING}`.repeat(80_000)}${PENDING}`,
    ],
  ])('with %s is read', (_, operations) => {
    expect(check(written(operations)).text).toContain('is pending');
  });
});
