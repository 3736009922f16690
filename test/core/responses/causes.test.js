import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { budgetFor } from '../../../src/core/responses/causes';
import { compareResponse } from '../../../src/core/responses/compare';
import { sourceOf } from '../sources/memory';
import { compare, mismatchOf, quote } from './support';

describe('a producer’s own writer is a match, with its name and a fix', () => {
  const file = '{\n "b": "é<\u2028",\n "a": [1.5, 2]\n}';
  test.each([
    [file, '{"b":"é<\u2028","a":[1.5,2]}', /JSON\.stringify\(value\), in the file’s order/, /canonicalize/],
    [file, '{"b": "\\u00e9<\\u2028", "a": [1.5, 2]}', /json\.dumps\(value\)$/, /rfc8785/],
    [file, '{"a":[1.5,2],"b":"\\u00e9<\\u2028"}', /sort_keys=True, separators=\(",", ":"\)\)$/, /rfc8785/],
    [file, '{"a":[1.5,2],"b":"é\\u003c\\u2028"}', /Go’s encoding\/json$/, /jcs/],
    [file, '{"b":"é\\u003c\\u2028","a":[1.5,2]}\n', /Go’s json\.Encoder, with its final newline/, /jcs/],
    [file, '{"a":[1.5,2],"b":"é<\\u2028"}\n', /Encoder without HTML escapes/, /jcs/],
    ['{"b":1,"a":2}', '{"a":2,"b":1}\n', /Go’s json\.Encoder/, /jcs/],
    ['{"b":1,"10":2,"2":3,"a":4}', '{"2":3,"10":2,"a":4,"b":1}', /after sorting/, /canonicalize/],
    ['{"b": 1, "a": 2}', '{"b": 1, "a": 2}', /json\.dumps\(value\)$/, /rfc8785/],
    ['"a\\nb"', 'a\nb', /string’s own bytes/, /with its quotes/],
    ['a\nb', 'a\nb', /^raw bytes$/, /with its quotes/],
    ['Zürich', '"Z\\u00fcrich"', /JSON string, by Python/, /rfc8785/],
  ])('%j hashed as %j', (saved, hashed, form, fix) => {
    const [named, fixed] = [expect.stringMatching(form), expect.stringMatching(fix)];
    expect(compare(saved, hashed)).toMatchObject({ result: 'match', form: named, fix: fixed });
  });

  test.each([0, 1])('in a text that is hashed in pieces, shifted by %i', (shift) => {
    const [text, pad] = ['😀<'.repeat(40_000), 'x'.repeat(shift)];
    expect(compare(`["${pad}${text}"]`, `["${pad}${text.replaceAll('<', '\\u003c')}"]`)?.result).toBe('match');
    expect(compare(`["${pad}${text}"]`, `["${pad}${text.replaceAll('😀', '\\ud83d\\ude00')}"]`)?.result).toBe('match');
  });
});

test.each([
  ['{"id":1,"t":20}', '{"id":1,"t":20.0}', '"t"'],
  ['[{"id":1,"p":2.5},{"id":2,"p":3}]', '[{"id":1,"p":2.5},{"id":2,"p":3.0}]', '"p"'],
  ['{"a":1,"b":[-2,{"c":3},4],"d":"5"}', '{"a":1.0,"b":[-2.0,{"c":3},4.0],"d":"5"}', '"a", "b"'],
  ['{"t":20,"id":1}', '{"t": 20.0, "id": 1}', '"t"'],
  ['[7]', '[7.0]', 'the outermost value'],
])('%j hashed as %j had lost decimal points', (file, hashed, names) => {
  const { result, form } = compare(file, hashed);
  expect([result, form.split('whole numbers in ')[1]]).toEqual(['match', names]);
});

const reply = '{"jsonrpc":"2.0","id":1,"result":{"b":1,"a":2}}';

test.each([
  ['ok \t\n\n', 'ok', /trailing white space, as raw/],
  ['é \n', '"\\u00e9"', /trailing white space, as a JSON string, by Python/],
  [`event: message\r\ndata: ${reply}`, '{"a":2,"b":1}', /JSON-RPC result in the data of the SSE event, as canon/],
  [`data: ${reply}\n\ndata: [DONE]\n\n`, '{"b": 1, "a": 2}', /SSE event 1 of 2, as Python/],
  ['12:00 [INFO] {tool} got: {"b":1,"a":2}\n', '{"a":2,"b":1}', /after “12:00 \[INFO\] \{tool\} got:”/],
  ['app | {\napp |  "a": 2\napp | }\n', '{"a":2}', /after “app \|”/],
  ['```json\n{"a": 2}\n```\n', '{"a":2}', /after “```json”/],
  [JSON.stringify('{"b":1, "a":2}'), '{"a":2,"b":1}', /escaped string/],
  ['{\\"b\\":1,\\"a\\":2}\n', '{"a":2,"b":1}', /escaped string/],
  [`INFO body=${JSON.stringify(reply)}`, '{"a":2,"b":1}', /result in .* escaped string in the JSON after/],
  ['"123"', '123', /escaped string|own bytes/],
  ['{"tool_response":"a\\nb"}', 'a\nb', /tool_response, as the string’s own bytes/],
  ['{"tool_name":"Bash","tool_input":{"b":1,"a":2}}', '{"a":2,"b":1}', /tool_input/],
  [quote('a <\\/untrusted_content> b'), 'a </untrusted_content> b', /without Shield’s backslashes/],
])('%j hashed as %j needs trimming or unwrapping', (file, hashed, form) => {
  expect(compare(file, hashed)).toMatchObject({
    result: 'part-match',
    form: expect.stringMatching(form),
    caveat: expect.stringContaining('covered'),
  });
});

test.each([
  ['{"b":9007199254740993,"a":1}', '{"b":9007199254740992,"a":1}'],
  ['{"b":0.10000000000000001,"a":1}', '{"b": 0.1, "a": 1}'],
  ['{"b":1,"a":1,"b":2}', '{"b":2,"a":1}'],
  ['{"tool_response":"x","tool_response":"y"}', 'y'],
  ['data: [9007199254740993]', '[9007199254740992]'],
])('%j hashed as %j loses something, whoever wrote it', (file, hashed) => {
  expect(compare(file, hashed)?.result).toBe('ambiguous');
});

describe('a changed value', () => {
  const leaf = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }), fc.string(), fc.boolean());
  const near = (value) =>
    typeof value === 'string'
      ? [`${value} `, `${value}\n`, ` ${value}`, `${value}x`, JSON.stringify(value), null]
      : [String(value), value + 1, value * 10, -value, value + 0.5, [value], null];
  const WRITERS = [
    canonicalize,
    (value) => JSON.stringify(value),
    (value) => `${canonicalize(value)}\n`,
    (value) => JSON.stringify(value, null, 2),
    (value) => canonicalize(value).replace(/(?<=:-?\d+)(?=[,}])/g, '.0'),
  ];
  const SAVERS = [
    (json) => json,
    (json) => `data: ${json}\n\n`,
    (json) => `12:00 INFO ${json}`,
    (json) => JSON.stringify(json),
    (json) => `{"jsonrpc":"2.0","id":1,"result":${json}}`,
  ];

  test('never gets a match, nor any word that the honest file of another call would not get', () => {
    const choices = [fc.nat(6), fc.constantFrom(...WRITERS), fc.constantFrom(...SAVERS)];
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 2 }), leaf, ...choices, (rest, amount, change, write, save) => {
        const signed = { refund: { amount }, rest };
        const altered = { refund: { amount: near(amount)[change] ?? null }, rest };
        fc.pre(canonicalize(signed) !== canonicalize(altered));
        const file = save(JSON.stringify(altered));
        expect(compare(file, write(signed))).toBeUndefined();
        const findings = mismatchOf(sourceOf(file)).findings.join(' ');
        expect(findings).toMatch(/differs from what was hashed, or this is another file\.$/);
        expect(findings).not.toMatch(/\b(may|might|could|perhaps|probably)\b/);
      }),
    );
  });

  test('is found by the same search when it is not changed', () => {
    const value = { refund: { amount: 18400 }, id: 'é' };
    for (const write of WRITERS) {
      for (const save of SAVERS) expect(compare(save(JSON.stringify(value)), write(value))).toBeDefined();
    }
  });

  test.each([
    ['not approved', 'approved'],
    ['"ok\\n"', '"ok"'],
    ['{"a":"1"}', '{"a":1}'],
    ['{"a":10}', '{"a":1.0}'],
    ['{"forged":{"a":1}}', '{"a":1}'],
    [JSON.stringify('\ud800'), '\ufffd'],
  ])('such as %j for %j matches in no way', (file, hashed) => expect(compare(file, hashed)).toBeUndefined());
});

describe('what was ruled out', () => {
  test('is all that was tested', () => {
    expect(mismatchOf(sourceOf('{"amount":14800}')).findings).toEqual([
      expect.stringMatching(/^Ruled out: .*member order.*Python and Go.*lost decimal points, by member name\.$/),
      'So a value differs from what was hashed, or this is another file.',
    ]);
  });

  test('leaves out what the budget had no room for', () => {
    const file = JSON.stringify(Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`n${at}`, at])));
    const { candidates, mismatch } = compareResponse(sourceOf(file), new Map());
    expect(candidates.length).toBeLessThan(budgetFor(file.length) + 10);
    expect(mismatch.findings[0]).not.toMatch(/decimal/);
    expect(mismatch.findings[1]).toBe(
      'Tested only in part, within the budget of 400 forms: lost decimal points, by member name.',
    );
  });
});
