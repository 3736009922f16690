import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineCounter, placeRange } from '../../../src/core/sources/lines';
import { sourceOf } from './memory';

const characters = fc.array(fc.constantFrom(...'a\n\ré😀\ufeff'), { maxLength: 30 });

function endOf(text) {
  const lines = text.replace(/^\ufeff/, '').split('\n');
  return { line: lines.length - 1, column: lines.at(-1).length };
}

test('counts as an editor does, in whatever order it is asked', () => {
  fc.assert(
    fc.property(characters, fc.array(fc.nat(30)), (all, lengths) => {
      const counter = new LineCounter(sourceOf(all.join('')));
      for (const before of lengths.map((length) => all.slice(0, length).join(''))) {
        expect(counter.positionAt(Buffer.byteLength(before))).toEqual(endOf(before));
      }
    }),
  );
});

test('counts a character that straddles two reads once', () => {
  const source = sourceOf(`a${'😀'.repeat(300_000)}`);
  expect(new LineCounter(source).positionAt(source.size)).toEqual({ line: 0, column: 600_001 });
});

test('places a range from where its text begins', () => {
  expect(placeRange({ line: 2, column: 4 }, 'ab\ncd', { start: 1, end: 4 })).toEqual({
    start: { line: 2, column: 5 },
    end: { line: 3, column: 1 },
  });
});
