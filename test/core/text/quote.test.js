import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { findPlaceholders } from '../../../src/core/text/placeholders';
import { findTags, parseQuote } from '../../../src/core/text/quote';
import { hasSamples, sampleCases } from '../../support/samples';
import { mutated } from '../json/arbitraries';

const cases = (group) => sampleCases('shield/quote-cases.json', (all) => all[group]);
const wrap = (body, source = 'tool_result') => `<untrusted_content source="${source}">\n${body}\n</untrusted_content>`;

describe.skipIf(!hasSamples)('Shield’s cases', () => {
  test.each(cases('recognise'))('recognises: $name', ({ input, for_source: source, expected }) => {
    const quote = parseQuote(input);
    expect(quote !== undefined && quote.source === (source ?? quote.source)).toBe(expected.one_quote);
    if (expected.one_quote) expect(quote).toEqual({ source: expected.source, body: expected.inner });
  });

  test.each(cases('write'))('reads what Shield writes: $name', ({ expected }) => {
    const { body, source } = parseQuote(expected);
    expect(wrap(body, source)).toBe(expected);
  });

  test.each(cases('placeholders'))('finds placeholders: $name', ({ input, expected }) => {
    expect(findPlaceholders(input)).toMatchObject(expected);
  });
});

const FRAGMENTS = [
  ...'<\\/ _->\n\u200b\u0301x',
  'untrusted',
  'UNTRUSTED',
  'content',
  '<untrusted',
  '</untrusted_content',
];
const tagSoup = fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 20 });

test('a body is refused exactly when it holds an unescaped tag', () => {
  fc.assert(
    fc.property(tagSoup, (body) => {
      const hasTag = /<\s*\/?\s*untrusted[\s_-]*content/i.test(body.replace(/\u200b|\u0301/g, ''));
      expect(parseQuote(wrap(body))?.body).toBe(hasTag ? undefined : body);
    }),
  );
});

test('a lookalike of any letter or bracket still makes a tag', () => {
  for (const tag of ['＜／ｕntrusted－content', '‹\u2215υηтгuѕτе\u0501\u2014ϲοηtént', '<𝐮ntruﬆed\u3000content']) {
    expect(findTags(tag)).toEqual([{ start: 0, end: tag.length, escaped: false }]);
  }
});

test('a damaged quote is refused, or accounts for every character', () => {
  fc.assert(
    fc.property(mutated(tagSoup.map((body) => wrap(body))), (text) => {
      const quote = parseQuote(text);
      if (quote) expect(wrap(quote.body, quote.source)).toBe(text);
    }),
  );
});

test.each(['<', '<\u200b', `<${' '.repeat(100)}`, '<untrusted_', '<\\'])(
  'reads repeated %j in linear steps',
  (unit) => {
    const text = unit.repeat(500);
    const steps = vi.spyOn(String.prototype, 'codePointAt');
    findTags(text);
    const count = steps.mock.calls.length;
    steps.mockRestore();
    expect(count).toBeLessThanOrEqual(2 * text.length);
  },
);
