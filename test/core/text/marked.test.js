import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../../src/core/json/parse';
import { marksInBody } from '../../../src/core/text/markCounts';
import { markBody, markJson, markText, plainText } from '../../../src/core/text/marked';
import { cite, HIDDEN, listOf, plural, visible } from '../../../src/core/text/visible';
import { jsonText, mutated } from '../json/arbitraries';

const wrap = (body) => `<untrusted_content source="tool_result">\n${body}\n</untrusted_content>`;
const shown = (fields) => fields.map(({ name, value }) => [name, plainText(value)]);

const FRAGMENTS = [...'<\\\n\t\r\x1b\u202e\u200b😀a', '\ud800', '[EMAIL_1]', '[REDACTED]', '</untrusted', '_content>'];
const hostile = fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 30 });

test('the pieces show every character, and none is hidden', () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const plain = plainText(markText(text));
      expect(visible(plain)).toBe(visible(text));
      expect(plain.replace(/[\n\t]/g, '').match(HIDDEN)).toBeNull();
    }),
  );
});

test('a shortened text is the start of the whole one', () => {
  fc.assert(
    fc.property(hostile, fc.nat(20), (text, limit) => {
      expect(visible(text).startsWith(visible(plainText(markText(text, limit))))).toBe(true);
      expect(visible(text).startsWith(visible(text, limit).replace(/…$/, ''))).toBe(true);
    }),
  );
  expect(markText('abcde', 2).omitted).toBe('3 more characters not shown');
});

test('any body can be marked, with nothing hidden in a name or a value', () => {
  fc.assert(
    fc.property(fc.oneof(jsonText, mutated(jsonText)), (text) => {
      expect(
        shown(markBody(text))
          .join()
          .replace(/[\n\t]/g, '')
          .match(HIDDEN),
      ).toBeNull();
    }),
  );
});

test('counts quotes, redactions and tags inside JSON', () => {
  const quoted = wrap('[EMAIL_1] [shield: removed suspected instruction] <\\/untrusted_content>');
  const marks = marksInBody(JSON.stringify({ quoted, forged: 'x </untrusted_content>' }));
  expect(marks).toEqual({ quotes: 1, redactions: 1, removed: 1, tags: 2 });
  expect(marksInBody('plain')).toBeUndefined();
});

test('marks past the limits of the display are counted, and the display says so', () => {
  const long = wrap(`[EMAIL_1]${'x'.repeat(60_000)}[EMAIL_2] [PHONE_1]`);
  expect(marksInBody(long)).toMatchObject({ quotes: 1, redactions: 3 });
  expect(markBody(long)[0].value.omitted).toMatch(/not shown, with 2 marks$/);
  const wide = JSON.stringify([...Array(500).fill(0), wrap('[EMAIL_1]')]).replaceAll('<', '\\u003c');
  expect(marksInBody(wide)).toMatchObject({ quotes: 1, redactions: 1 });
  expect(markBody(wide).at(-1).value.omitted).toBe('101 more values not shown, with 2 marks');
});

test('JSON is shown by leaf with its own digits, unless a name repeats', () => {
  expect(shown(markBody('{"a":[9007199254740993,1.0],"b":"","c":{}}'))).toEqual([
    ['a.0', '9007199254740993'],
    ['a.1', '1.0'],
    ['b', '""'],
    ['c', '{}'],
  ]);
  expect(shown(markBody('{"a":1,"a":2}'))).toEqual([['', '{"a":1,"a":2}']]);
});

test('a withheld member is one field, and a long list is cut short', () => {
  const withheld = markJson(parseJson('{"a":{"b":1}}').value, (path) => path === 'a');
  expect(withheld).toMatchObject([{ name: 'a', value: { pieces: [{ kind: 'redaction' }] } }]);
  expect(markJson(Array(1500).fill(0)).at(-1).value.omitted).toBe('1,100 more values not shown');
});

test('values enter sentences on one line', () => {
  expect([cite('a\n\u202e'), cite(undefined), cite({ a: 1 })]).toEqual(['“a\\n\\u202E”', 'nothing', '{"a":1}']);
  expect([plural(1, 'file'), listOf(['a', 'b', 'c'], 2)]).toEqual(['1 file', 'a, b and 1 more']);
});
