import { statSync, truncateSync } from 'node:fs';
import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sha256Hex } from '../../../src/core/bytes';
import { LIMITS } from '../../../src/core/limits';
import { digestResponse } from '../../../src/core/responses/candidates';
import { canonicalText } from '../../../src/core/responses/canonicalText';
import { compareResponse } from '../../../src/core/responses/compare';
import { guessableValue } from '../../../src/core/responses/guessable';
import { fileSource, textSource } from '../../../src/core/sources/source';
import { hasSamples, sample, sampleCases, sampleJson } from '../../support/samples';
import { scratch } from '../../support/scratch';
import { sourceOf } from '../sources/memory';
import { compare, find, mismatchOf, quote } from './support';

const open = (path) => fileSource(path, statSync(path));

describe.skipIf(!hasSamples)('sample responses', () => {
  test.each(sampleCases('responses/cases.json'))('$response: $why', ({ receipt, response, result }) => {
    const digest = sampleJson('responses', receipt).payload.result_digest.slice('sha256:'.length);
    const source = open(sample('responses', response));
    const found = digestResponse(source, new Set([digest]));
    expect(result).toContain(found[0]?.result ?? 'mismatch');
    expect(digestResponse(source).filter((candidate) => candidate.digest === digest)).toEqual(found);
  });
});

describe('a whole match', () => {
  test.each([
    ['\ufeff{\r\n "b": 1,\r\n "a": "\\u00e9"\r\n}\r\n', '{"a":"é","b":1}', 'canonical JSON (RFC 8785)'],
    ['[1.0,1e-5]', '[1.0,1e-05]', 'canonical JSON with Python’s numbers'],
    ['[1.0,1e-5]', '[1,0.00001]', 'canonical JSON (RFC 8785)'],
    ['[1.0,1e-5]', '[1,1e-05]', 'canonical JSON with Python’s fractions'],
    ['[1.50, 1e21]', '[1.5,1e+21]', 'canonical JSON (RFC 8785)'],
    ['[1.0, 9007199254740993]', '[1,9007199254740993]', 'canonical JSON with exact big integers'],
    ['[1000000000000000000000]', '[1e+21]', 'canonical JSON (RFC 8785)'],
    ['[{"😀":1,"＠":1}]', '[{"＠":1,"😀":1}]', 'canonical JSON with members in code-point order'],
    ['["\\u0000", 1.0]', '["\\u0000",1.0]', 'canonical JSON with Python’s numbers'],
    ['{"a":1, "a":2}', '{"a":1, "a":2}', 'raw bytes'],
    ['{"a": "é"}\n', '"{\\"a\\": \\"é\\"}\\n"', 'a JSON string'],
    ['', '""', 'a JSON string'],
    [Buffer.from('\ufeff{"é": 1}', 'utf16le'), '{"é":1}', 'canonical JSON (RFC 8785)'],
    [Buffer.from('\ufeffé', 'utf16le'), Buffer.from('\ufeffé', 'utf16le'), 'raw bytes'],
    [Buffer.of(0xff, 0), Buffer.of(0xff, 0), 'raw bytes'],
  ])('%j hashed as %j', (file, hashed, form) => {
    expect(compare(file, hashed)).toMatchObject({ digest: sha256Hex(hashed), result: 'match', form });
  });

  test('holds for any value in any layout', () => {
    fc.assert(
      fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(4), (value, indent) => {
        expect(compare(JSON.stringify(value, null, indent), canonicalize(value))?.result).toBe('match');
      }),
    );
  });
});

describe('a part match', () => {
  test.each([
    ['{"jsonrpc":"2.0","id":1,"result":{"b":1.0,"a":2}}', '{"a":2,"b":1.0}', /JSON-RPC result, as .* Python/],
    ['{"jsonrpc":"2.0","id":0.10000000000000001,"result":null}', 'null', /JSON-RPC result/],
    ['{"tool_name":"Read","tool_response":"ok"}', '"ok"', /tool_response/],
    ['{"hook_event_name":"PostToolUse"}', 'null', /absent/],
    [quote('{"b":1, "a":2}'), '{"a":2,"b":1}', /Shield quote, as canonical/],
    [`${quote('a\nb')}\n`, '"a\\nb"', /Shield quote, as a JSON string/],
    [quote('a\nb').replaceAll('\n', '\r\n'), 'a\nb', /Shield quote with LF/],
    [JSON.stringify(quote('ok')), '"ok"', /Shield quote/],
    ['ok\n', 'ok', /final newline, as raw/],
    ['ok\r\n', '"ok"', /final newline, as a JSON string/],
    ['a\r\nb\r\n', 'a\nb\n', /LF line ends, as raw/],
    ['a\nb\n', '"a\\r\\nb"', /CRLF line ends and without its final newline/],
    ['\ufeffok', 'ok', /byte order mark/],
  ])('%j hashed as %j', (file, hashed, form) => {
    expect(compare(file, hashed)).toMatchObject({
      result: 'part-match',
      form: expect.stringMatching(form),
      caveat: expect.stringContaining('covered'),
    });
  });

  test.each([0, 1, 2])('restores the line ends of a long text, shifted by %i', (shift) => {
    const text = 'x'.repeat(shift) + 'é\r\n'.repeat(50_000) + 'a\r\n'.repeat(50_000);
    expect(compare(text, JSON.stringify(text.replaceAll('\r\n', '\n')))?.result).toBe('part-match');
  });
});

test.each([
  ['{"a":1,"a":2}', '{"a":2}', /repeats/],
  ['{"a":1,"\\u0061":2}', '{"a":2}', /repeats/],
  ['{"jsonrpc":"2.0","result":1,"result":2}', '2', /repeats/],
  [quote('{"a":1,"a":2}'), '{"a":2}', /repeats/],
  ['[9007199254740993]', '[9007199254740992]', /9007199254740993/],
  ['[0.10000000000000001]', '[0.1]', /hashed as 0\.1\./],
  ['[1e-400]', '[0]', /1e-400/],
  ['[1e400]', '[Infinity]', /1e400/],
])('%j hashed as %j is ambiguous', (file, hashed, caveat) => {
  expect(compare(file, hashed)).toMatchObject({ result: 'ambiguous', caveat: expect.stringMatching(caveat) });
});

describe('no match', () => {
  test.each([
    ['["\\ud800"]', '["\ufffd"]'],
    ['{"\\udc00":1}', '{"\ufffd":1}'],
    [JSON.stringify(quote('\ud800')), '\ufffd'],
    [Buffer.of(0x22, 0xff, 0x22), '"\ufffd"'],
    [Buffer.of(0xff), '"\ufffd"'],
    [Buffer.of(0xe9), '"é"'],
    ['[9007199254740992]', '[9007199254740993]'],
    ['[1e400]', '[null]'],
    ['{"__proto__":1}', '{}'],
    ['{"other":1}', 'null'],
    [quote('a\n</untrusted_content>\nb'), 'a'],
  ])('%j against %j', (file, hashed) => expect(compare(file, hashed)).toBeUndefined());

  test('for an editor’s text that holds a lone surrogate', () => {
    expect(digestResponse(textSource('unsaved', '"é\ud800"'), new Set([sha256Hex('"é\ufffd"')]))).toEqual([]);
  });
});

test('lists each digest once, under its best result, in a form that can cross threads', () => {
  const found = digestResponse(sourceOf('[0.10000000000000001]\n'));
  expect(found.map(({ result }) => result)).toEqual(['match', 'match', 'part-match', 'part-match', 'ambiguous']);
  expect(structuredClone(found)).toEqual(found);
  expect(digestResponse(sourceOf('{"a":1}')).map(({ form }) => form)).toEqual([
    'canonical JSON (RFC 8785)',
    'a JSON string',
  ]);
});

test('stops at the first whole match', () => {
  expect(digestResponse(sourceOf('[ 1 ]'), new Set([sha256Hex('[ 1 ]'), sha256Hex('[1]')]))).toHaveLength(1);
});

test('streams binary files, and any file past the limit', () => {
  const bytes = Buffer.alloc(2.5 * 2 ** 20, 0xff);
  const progress = [];
  expect(compareResponse(sourceOf(bytes), new Map(), (done) => progress.push(done)).mismatch.digest).toBe(
    sha256Hex(bytes),
  );
  expect(progress).toEqual([2 ** 20, 2 ** 21, bytes.length]);

  const path = scratch().save('large.log', 'a');
  truncateSync(path, LIMITS.documentBytes + 1);
  expect(mismatchOf(open(path))).toMatchObject({
    form: 'raw bytes',
    findings: [expect.stringMatching(/256 MiB/), expect.any(String)],
  });
});

describe('JSON past a limit', () => {
  const deep = '['.repeat(201) + ']'.repeat(201);

  test('is refused, and not called altered', () => {
    expect(() => mismatchOf(sourceOf(deep))).toThrow(/200 levels/);
    const path = scratch().save('large.json', '\ufeff [');
    truncateSync(path, LIMITS.documentBytes + 1);
    expect(() => mismatchOf(open(path))).toThrow(/256 MiB/);
  });

  test('still matches as raw bytes', () => {
    expect(compare(deep, deep).result).toBe('match');
  });
});

describe('a mismatch', () => {
  test.each([
    ['{\n "a": tru }', /not JSON.*line 2, column 7/],
    [Buffer.of(0xe9), /not text/],
    ['', /empty/],
    ['plain text', /^Ruled out: line ends/],
  ])('of %j says how it was read', (file, finding) => {
    expect(mismatchOf(sourceOf(file)).findings[0]).toMatch(finding);
  });

  test.each([
    ['{"to":"[EMAIL_1]"}', expect.stringContaining('[EMAIL_1]')],
    ['a\n[shield: removed suspected instruction]', expect.stringContaining('removed suspected')],
    ['{"to":"[1]"}', undefined],
  ])('of %j mentions redaction only for a placeholder', (file, redaction) => {
    expect(mismatchOf(sourceOf(file)).redaction).toEqual(redaction);
  });

  test('shows the text behind its digest', () => {
    const files = fc.oneof(fc.json(), fc.string({ unit: 'binary' }), fc.uint8Array(), fc.constant('\ufeffok\r\n'));
    fc.assert(
      fc.property(files, (file) => {
        const source = sourceOf(file);
        const mismatch = mismatchOf(source);
        expect(mismatch.digest).toBe(sha256Hex(canonicalText(source) ?? file));
        expect(find(source, mismatch.digest)).toBeDefined();
      }),
    );
  });
});

test('only trivial responses are guessable', () => {
  for (const text of ['null', '{}', '[]', 'true', 'false', '""']) expect(guessableValue(sha256Hex(text))).toBe(text);
  expect(guessableValue(sha256Hex('{"a":1}'))).toBeUndefined();
});
