import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ASQAV, NUMBERS, ORDERS, rfc8785, writeJson } from '../../../src/core/json/canonical';
import { parseJson } from '../../../src/core/json/parse';
import { hasSamples, sampleCases } from '../../support/samples';
import { jsonText, numberLiteral } from './arbitraries';

const STANDARD = { number: NUMBERS.rounded, order: ORDERS.utf16 };

function rewrite(text, dialect) {
  const { value, hasEscapes } = parseJson(text);
  return writeJson(value, dialect, hasEscapes);
}

describe.skipIf(!hasSamples)('RFC 8785 vectors', () => {
  test.each(sampleCases('rfc8785-vectors.json', (all) => all.canonicalization_vectors))(
    '$name',
    ({ input, canonical }) => {
      expect(rfc8785(parseJson(JSON.stringify(input)).value)).toBe(canonical);
      expect(rewrite(JSON.stringify(input), STANDARD)).toBe(canonical);
    },
  );
});

test('with rounded numbers, the writer agrees with the RFC 8785 library', () => {
  fc.assert(fc.property(jsonText, (text) => rewrite(text, STANDARD) === rfc8785(parseJson(text).value)));
});

test.each([
  ['1.0', '1.0', '1', '1'],
  ['1E2', '100.0', '100', '100'],
  ['-0.0', '-0.0', '0', '0'],
  ['-0', '0', '0', '0'],
  ['0.00001', '1e-05', '1e-05', '0.00001'],
  ['1e-7', '1e-07', '1e-07', '1e-7'],
  ['1e16', '1e+16', '10000000000000000', '10000000000000000'],
])('%s is %s in Python, %s mixed and %s in ECMAScript', (literal, ...expected) => {
  const styles = [NUMBERS.python, NUMBERS.mixed, NUMBERS.ecmascript];
  expect(styles.map((number) => rewrite(literal, { ...ASQAV, number }))).toEqual(expected);
});

const PYTHON_WRITER = `
import json, sys

def by_utf16(members):
    return dict(sorted(members, key=lambda member: member[0].encode('utf-16-be')))

def forms(text):
    return [
        json.dumps(json.loads(text, object_pairs_hook=hook), sort_keys=not hook, ensure_ascii=ascii, separators=(',', ':'))
        for hook in (by_utf16, None) for ascii in (False, True)
    ]

json.dump([forms(text) for text in json.load(sys.stdin.buffer)], sys.stdout)
`;

const hasPython = spawnSync('python3', ['--version']).status === 0;

test.skipIf(!hasPython)('the Python dialect agrees with Python’s json module', () => {
  const texts = [
    '{"😀":1,"＠":1}',
    ...fc.sample(jsonText),
    ...fc.sample(fc.array(numberLiteral)).map((all) => `[${all}]`),
  ];
  const options = { input: JSON.stringify(texts), encoding: 'utf8', maxBuffer: Infinity };
  const { stdout, stderr, status } = spawnSync('python3', ['-c', PYTHON_WRITER], options);
  expect(status, stderr).toBe(0);
  const expected = JSON.parse(stdout);
  const dialects = [ORDERS.utf16, ORDERS.codePoint].flatMap((order) =>
    [false, true].map((asciiOnly) => ({ number: NUMBERS.python, order, asciiOnly })),
  );
  texts.forEach((text, index) => {
    expect(
      dialects.map((dialect) => rewrite(text, dialect)),
      text,
    ).toEqual(expected[index]);
  });
});
