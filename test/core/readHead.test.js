import { expect, test } from 'vitest';
import { readHead } from '../../src/core/bytes';

const HASH = '0123456789abcdef'.repeat(4);

test.each([HASH, `sha256:${HASH}`, ` SHA256:${HASH.toUpperCase()}\n`])('reads %j', (text) => {
  expect(readHead(text)).toBe(HASH);
});

test.each(['', HASH.slice(1), `${HASH}0`, `sha512:${HASH}`, `g${HASH.slice(1)}`])('refuses %j', (text) => {
  expect(readHead(text)).toBeUndefined();
});
