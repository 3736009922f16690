import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyDigest, decodeBase64, decodeHex, decodeUtf8, prefixedDigest, startsAsUtf16 } from '../../src/core/bytes';

test('bytes come back from either base64 alphabet and from hex', () => {
  fc.assert(
    fc.property(fc.uint8Array({ minLength: 1 }).map(Buffer.from), (bytes) => {
      expect(decodeBase64(bytes.toString('base64'))).toEqual(bytes);
      expect(decodeBase64(bytes.toString('base64url'))).toEqual(bytes);
      expect(decodeHex(bytes.toString('hex').toUpperCase())).toEqual(bytes);
    }),
  );
});

test.each(['QR==', 'QUJ=', 'Q', 'QQ==QQ==', 'Q Q', 'QQ\n', 7])('%j is not base64', (text) => {
  expect(decodeBase64(text)).toBeUndefined();
});

test.each(['', 'abc', 'zz', 'ab\n\n', null])('%j is not hex', (text) => expect(decodeHex(text)).toBeUndefined());

test('only UTF-8 is decoded, without its byte order mark', () => {
  expect(decodeUtf8(Buffer.from('\ufeffé'))).toBe('é');
  for (const hex of ['ff', 'c080', 'eda080', 'e282']) expect(decodeUtf8(Buffer.from(hex, 'hex'))).toBeUndefined();
  expect(startsAsUtf16(Buffer.from('\ufeff{', 'utf16le'))).toBe(true);
});

test('a digest is 64 lower-case hex digits', () => {
  const hex = 'ab'.repeat(32);
  expect([anyDigest(hex), anyDigest(`sha256:${hex}`)]).toEqual([hex, hex]);
  expect([prefixedDigest(hex), anyDigest(hex.toUpperCase()), anyDigest(`${hex}\n`)].filter(Boolean)).toEqual([]);
});

test('base64 with any stray character is refused, wherever it stands', () => {
  const strays = [...Array(0x180).keys()]
    .map((code) => String.fromCharCode(code))
    .filter((character) => !/[\w+/=-]/.test(character));
  for (const text of ['QUJDREVG', 'QUJDREU=', 'QUJDREU', 'QUJDRA==', 'QUJDRA']) {
    const spoiled = [...strays, '==='].flatMap((stray) =>
      [...text, ''].flatMap((_, at) => [0, 1].map((replaced) => text.slice(0, at) + stray + text.slice(at + replaced))),
    );
    expect(spoiled.filter(decodeBase64)).toEqual([]);
  }
  expect(decodeBase64('QU=DREVG')).toBeUndefined();
});
