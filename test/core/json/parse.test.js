import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AS_WRITTEN, writeJson } from '../../../src/core/json/canonical';
import { JsonError, parseJson, tryParseJson } from '../../../src/core/json/parse';
import { findDuplicate, rangeOf } from '../../../src/core/json/positions';
import { findPath, SpelledNumber, toPointer } from '../../../src/core/json/value';
import { LIMITS } from '../../../src/core/limits';
import { anyText, jsonText, mutated, numberLiteral } from './arbitraries';

function attempt(parse, text) {
  try {
    return { json: JSON.stringify(parse(text)) };
  } catch (error) {
    return { error };
  }
}

test('accepts what JSON.parse accepts, with the same value, and places every other fault', () => {
  const numberSoup = fc.string({ unit: fc.constantFrom(...'-+.eE0011, []') });
  fc.assert(
    fc.property(fc.oneof(jsonText, mutated(jsonText), mutated(numberLiteral), numberSoup), (text) => {
      const { json, error } = attempt((input) => parseJson(input).value, text);
      expect(json).toBe(attempt(JSON.parse, text).json);
      expect(tryParseJson(text) === undefined).toBe(json === undefined);
      if (!error) return parseJson(text).hasDuplicates === (findDuplicate(text) !== undefined);
      return error instanceof JsonError && error.offset <= text.length;
    }),
  );
});

test('keeps the spelling of every number but -0', () => {
  fc.assert(
    fc.property(fc.array(numberLiteral), (literals) => {
      const expected = literals.map((literal) => (literal === '-0' ? '0' : literal));
      expect(writeJson(parseJson(`[${literals}]`).value, AS_WRITTEN)).toBe(`[${expected}]`);
    }),
  );
});

test('keeps many spellings apart', () => {
  const text = `[${Array.from({ length: 100_000 }, (_, index) => `${index}.0`)}]`;
  expect(writeJson(parseJson(text).value, AS_WRITTEN) === text).toBe(true);
});

test('a number rounds exactly when its double prints as another quantity', () => {
  const exact = (literal) => {
    const [, whole, fraction = '', exponent = 0] = /^(-?\d+)(?:\.(\d+))?(?:e(.+))?$/i.exec(literal);
    return BigInt(whole + fraction) * 10n ** BigInt(1100 + Number(exponent) - fraction.length);
  };
  fc.assert(
    fc.property(numberLiteral, (literal) => {
      expect(new SpelledNumber(literal).rounds).toBe(exact(literal) !== exact(String(Number(literal))));
    }),
  );
});

test('finds a repeated name at any depth', () => {
  fc.assert(
    fc.property(anyText, jsonText, jsonText, (name, first, second) => {
      const member = `${JSON.stringify(name)}:`;
      const text = `[{"outer":{${member}${first},${member}${second}}}]`;
      expect(parseJson(text).hasDuplicates).toBe(true);
      expect(findDuplicate(text)?.name).toBe(name);
    }),
  );
});

test('a member named __proto__ is only a member', () => {
  const { value, hasDuplicates } = parseJson('{"__proto__":1.0}');
  expect([writeJson(value, AS_WRITTEN), hasDuplicates]).toEqual(['{"__proto__":1.0}', false]);
});

test('nesting stops at the limit', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  expect(tryParseJson(nested(200))).toBeDefined();
  expect(() => parseJson(nested(201))).toThrow(/200 levels/);
  expect(() => parseJson(']'.repeat(100_000) + nested(100_000))).toThrow(JsonError);
});

test('values stop at the limit, before any is built', () => {
  const zeros = (count) => `[${'0,'.repeat(count - 1)}0]`;
  expect(parseJson(zeros(LIMITS.values)).value.length).toBe(LIMITS.values);
  expect(() => parseJson(zeros(LIMITS.values + 1))).toThrow(/8 million values/);
  expect(() => parseJson(`[${'[[]],'.repeat(LIMITS.values / 2)}0]`)).toThrow(/8 million values/);
});

test('an error never quotes the text', () => {
  expect(attempt(parseJson, '{"d": SECRET}').error).toMatchObject({ message: 'invalid symbol', offset: 6 });
});

test('a path leads to its member, or to the name of the nearest one', () => {
  const text = '{"a/b": [0, {"c": 1.0}]}';
  const at = (place) => text.slice(rangeOf(text, place).start, rangeOf(text, place).end);
  const path = findPath(parseJson(text).value, (leaf) => leaf instanceof SpelledNumber);
  expect(toPointer(path)).toBe('/a~1b/1/c');
  expect([path, ['a/b', 9], ['x'], 1].map(at)).toEqual(['"c": 1.0', '"a/b"', '{', '"a/b"']);
});
