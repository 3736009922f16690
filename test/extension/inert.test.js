import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inert, inertMarkdown } from '../../src/extension/inert';

const hostile = fc.string({ unit: fc.constantFrom(...'[]()$\\<>*`:/.&a \n\u202e') });

test('a link and an icon stay readable but lose their syntax', () => {
  expect(inert('[ok](command:quit) $(pass) a\u202eb\n')).toBe('[ok] (command:quit) $ (pass) a\\u202Eb\\n');
});

test('no text keeps the opening of a link or an icon', () => {
  fc.assert(fc.property(hostile, (text) => void expect(inert(text)).not.toMatch(/\]\(|\$\(|\n/)));
});

test('long text is cut', () => {
  expect(inert('abcdef', 3)).toBe('abc…');
});

test('a bare address cannot become a link in a hover', () => {
  expect(inertMarkdown('see https://a.example\n    b')).toBe('see https\\:\\/\\/a\\.example\n\nb');
});

test('no punctuation in a hover is left unescaped', () => {
  fc.assert(
    fc.property(hostile, (text) => void expect(inertMarkdown(text).replace(/\\\W/g, '')).toMatch(/^[\w \n]*$/)),
  );
});
