import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spellingMatters } from '../../../src/core/json/parse';
import { endOfPlainNumber } from '../../../src/core/json/plainNumber';
import { mutated, numberLiteral } from './arbitraries';

const isPlain = (literal) => endOfPlainNumber(`[${literal}]`, 1) === literal.length + 1;
const printsAsItIs = (literal) => String(Number(literal)) === literal && !spellingMatters(literal);
const floats = (seed, power) => Array.from({ length: 50 }, (_, at) => (2 + Math.sin(seed + at)) * 10 ** power);

test('no number is called plain that a writer would change', () => {
  fc.assert(
    fc.property(fc.oneof(numberLiteral, mutated(numberLiteral)), (text) => !isPlain(text) || printsAsItIs(text)),
  );
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: -6, max: 16 }), fc.integer({ min: -14, max: 53 }), (seed, power, two) => {
      const nearby = [...floats(seed, power), 2 ** two * (1 - 2 ** -53), 2 ** two, 2 ** two * (1 + 2 ** -52)].flatMap(
        (float) =>
          [16, 17].flatMap((digits) => [...'0123456789'].map((last) => float.toPrecision(digits).slice(0, -1) + last)),
      );
      expect(nearby.filter((literal) => isPlain(literal) && !printsAsItIs(literal))).toEqual([]);
    }),
  );
});

test('nearly every long float is known to be plain without printing it', () => {
  const literals = [-3, -1, 0, 5].flatMap((power) => floats(power, power).map(String));
  expect(literals.filter(isPlain).length).toBeGreaterThan(0.95 * literals.length);
});
