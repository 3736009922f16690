import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError, LIMITS } from '../../../src/core/limits';
import { scanSections } from '../../../src/core/sources/scan';
import { ByteWindow } from '../../../src/core/sources/window';
import { hasSamples, sampleText } from '../../support/samples';
import { anyText, joined, jsonText, mutated, space } from '../json/arbitraries';
import { sourceOf } from './memory';

const scan = (text, windowBytes) => scanSections(sourceOf(text), undefined, windowBytes);
const textAt = (text, { start, end }) => Buffer.from(text).toString('utf8', start, end);
const wholeRecords = (text, sections) =>
  sections.flatMap(({ spans }) => spans.filter(({ damage }) => !damage).map((span) => textAt(text, span)));

const windowBytes = fc.oneof(fc.integer({ min: 1, max: 100 }), fc.constant(4096));
const record = jsonText.map((text) => `{"value":${text}}`);
const items = fc.array(fc.oneof(record, jsonText), { maxLength: 4 });
const list = items.map((texts) => `[${texts}]`);
const sequence = fc.array(joined(record, space), { maxLength: 4 }).map((texts) => texts.join(''));
const pack = joined(
  fc.constant('{"before":'),
  jsonText,
  fc.constantFrom(',"receipts":', ', "r\\u0065ceipts"\n:\n'),
  list,
  fc.oneof(space, joined(fc.constant(',"after":'), jsonText)),
  fc.constant('}'),
);

describe('in any layout and through any window', () => {
  test('a list gives its items', async () => {
    await fc.assert(
      fc.asyncProperty(items, windowBytes, async (texts, size) => {
        const text = `\ufeff[${texts}]\n`;
        const sections = await scan(text, size);
        expect(sections).toEqual([{ layout: 'list', spans: expect.any(Array) }]);
        expect(wholeRecords(text, sections)).toEqual(texts.map((item) => item.trim()));
      }),
    );
  });

  test('a sequence gives its records', async () => {
    const gap = fc.oneof(space, fc.constant('\n\ufeff'));
    await fc.assert(
      fc.asyncProperty(fc.array(record, { maxLength: 4 }), gap, windowBytes, async (texts, between, size) => {
        const text = texts.join(between);
        expect(wholeRecords(text, await scan(text, size))).toEqual(texts);
      }),
    );
  });

  test('a pack’s ranges make up what JSON.parse reads', async () => {
    await fc.assert(
      fc.asyncProperty(pack, windowBytes, async (text, size) => {
        const sections = await scan(text, size);
        expect(sections).toEqual([{ layout: 'wrapped', spans: expect.any(Array), wrapper: expect.any(Object) }]);
        const { before, after } = sections[0].wrapper;
        const rebuilt = `${textAt(text, before)}[${wholeRecords(text, sections)}]${textAt(text, after)}}`;
        expect(JSON.parse(rebuilt)).toEqual(JSON.parse(text));
      }),
    );
  });

  test('damaged text gives the same ranges, in order and inside the file', async () => {
    const soup = fc.string({ unit: fc.constantFrom(...'{}[]",:\\\n 1', '{"receipts":['), maxLength: 40, size: 'max' });
    const files = fc.oneof(mutated(fc.oneof(list, sequence, pack)), soup, fc.uint8Array());
    await fc.assert(
      fc.asyncProperty(files, windowBytes, async (file, size) => {
        const sections = await scan(file, size);
        expect(sections).toEqual(await scan(file));
        const ranges = sections.flatMap(({ wrapper, spans }) =>
          wrapper ? [wrapper.before, ...spans, wrapper.after] : spans,
        );
        const edges = [0, ...ranges.flatMap(({ start, end }) => [start, end]), Buffer.from(file).length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      }),
    );
  });

  test('a list or pack that looks undamaged is JSON', async () => {
    const isJson = (text) => {
      try {
        return JSON.parse(text) !== undefined;
      } catch {
        return false;
      }
    };
    const small = fc.constantFrom('[{},1,"a"]', '{"a":1,"receipts":[{},[]],"b":2}', '{"receipts":[]}', '[\n{},\n{}\n]');
    await fc.assert(
      fc.asyncProperty(mutated(fc.oneof(small, list, pack)), async (text) => {
        const sections = await scan(text);
        const [{ layout, wrapper, spans, damagedAt } = {}] = sections;
        if (sections.length !== 1 || layout === 'sequence' || damagedAt !== undefined) return;
        const parts = spans.map((span) => textAt(text, span));
        if (wrapper) parts.push(`${textAt(text, wrapper.before)}[]${textAt(text, wrapper.after)}}`);
        if (parts.every(isJson)) expect(isJson(text)).toBe(true);
      }),
    );
  });

  test('a pack cut short anywhere says so, and keeps the receipts before the cut', async () => {
    await fc.assert(
      fc.asyncProperty(pack, fc.nat(), windowBytes, async (text, place, size) => {
        const bytes = Buffer.from(text);
        const cut = 1 + (place % (bytes.length - 1));
        const [whole] = await scan(bytes);
        const [section] = await scan(bytes.subarray(0, cut), size);
        if (section.layout === 'sequence') return section.spans[0].damage !== undefined;
        expect(section.damagedAt).toBeLessThanOrEqual(cut);
        expect(section.spans).toEqual(expect.arrayContaining(whole.spans.filter(({ end }) => end <= cut)));
      }),
    );
  });
});

describe('damage costs only its own record', () => {
  const flat = fc.tuple(anyText, anyText).map(([a, b]) => JSON.stringify({ a, inner: { list: [{ b }, 1] } }));
  const few = fc.array(flat, { minLength: 1, maxLength: 3 });
  const cutShort = fc.tuple(flat, fc.nat()).map(([text, at]) => text.slice(0, 1 + (at % (text.length - 1))));

  test.each([
    ['JSON Lines', (lines) => lines.join('\n')],
    ['a pack with a receipt on each line', (lines) => `{"receipts":[\n  ${lines.join(',\n  ')}\n]}`],
  ])('in %s', async (_, layOut) => {
    await fc.assert(
      fc.asyncProperty(
        few,
        fc.array(cutShort, { maxLength: 3 }),
        few,
        windowBytes,
        async (before, bad, after, size) => {
          const text = layOut([...before, ...bad, ...after]);
          expect(wholeRecords(text, await scan(text, size))).toEqual([...before, ...after]);
        },
      ),
    );
  });

  test('in JSON Lines, whatever happens to the line', async () => {
    await fc.assert(
      fc.asyncProperty(few, mutated(flat), few, async (before, bad, after) => {
        const text = [...before, bad, ...after].join('\n');
        expect(wholeRecords(text, await scan(text))).toEqual(expect.arrayContaining([...before, ...after]));
      }),
    );
  });

  test.each(['"id": 2', '"id: 2,', '"id": [2,', '"id": {'])('in an indented pack that holds %s', async (damage) => {
    const receipts = [1, 2, 3].map((id) => ({ id, nested: [{ id: 0 }] }));
    const text = JSON.stringify({ receipts, seal: 'x' }, null, 2).replace('"id": 2,', damage);
    const found = wholeRecords(text, await scan(text)).filter((item) => !item.includes(damage));
    expect(found.map((item) => JSON.parse(item).id)).toEqual([1, 3]);
  });
});

describe('a program’s output', () => {
  const spansOf = async (text) => (await scan(text)).flatMap(({ spans }) => spans);

  test.each([
    '[PROTECT_MCP_RECEIPT] ',
    '2026-11-03T09:00:00.123Z ',
    '[2026-11-03 09:00:00] [info] ',
    '[0] ',
    '[  12.345] gw[71]: ',
    'gateway-1  | {main} "x" ',
    '\x1b[32mINFO\x1b[0m\t',
  ])('gives the records behind %j, on one line or indented', async (prefix) => {
    const records = ['{"a":"}"}', '{ "b": [1] }', '{\n  "c": {}\n}'];
    const text = records.map((item) => `${prefix}${item}\r\n`).join('');
    expect((await spansOf(text)).map((span) => [textAt(text, span), span.hasPrefix])).toEqual(
      records.map((item) => [item, true]),
    );
  });

  test('has its other lines counted, and joined into few spans', async () => {
    const spans = await spansOf('started\n\n[INFO] ready {a}\n> {"a":1} (3 ms)\ndone\n{"b":2}\n');
    expect(spans.map(({ textLines }) => textLines)).toEqual([2, undefined, 1, undefined]);
    expect((await spansOf('a line\n'.repeat(100_000))).length).toBeLessThan(20);
  });

  test('loses only the line in which a record breaks', async () => {
    const text = '> {"a":{"b":1\n> {"c":2}\n> {"d":';
    expect((await spansOf(text)).map((span) => [textAt(text, span), span.damage])).toEqual([
      ['{"a":{"b":1', 'broken'],
      ['{"c":2}', undefined],
      ['{"d":', 'cut'],
    ]);
  });

  test.each(['x","sig":"abc"}} {"a":1}', '"sig" : "abc", {"a":1}', '\0\0\0{"a":1}'])(
    'keeps %j whole, since its start may be the rest of a receipt',
    async (text) =>
      expect(await spansOf(text)).toEqual([{ start: 0, end: text.length, damage: 'broken', textLines: 1 }]),
  );
});

test.each([
  ['unclosed objects behind a prefix', '', '> {"a":\n'],
  ['unclosed indented objects behind a prefix', '', '> {\n"a":\n'],
  ['records and text on one line', '', '> {"a":1}'],
  ['unclosed objects', '', '{"a":\n'],
  ['unclosed strings', '', '{"a\n'],
  ['unclosed packs', '', '{"receipts":[]\n'],
  ['backslashes', '{"', '\\\\\\"'],
  ['brackets', '[', '['],
  ['long strings on one line', '[', `"${'x'.repeat(50)}",`],
  ['changing indents after damage', '[{"a":[\n{},', '\n [],\n  [],'],
  ['changing indents of objects after damage', '[\n {"a":[\n {},', '\n {},{},'],
  ['blank lines', '{"a":[\n{', '\n      '],
])('reads %s in linear steps', async (_, opening, unit) => {
  let steps = 0;
  const { at, seek } = ByteWindow.prototype;
  onTestFinished(() => Object.assign(ByteWindow.prototype, { at, seek }));
  for (const [name, method] of Object.entries({ at, seek })) {
    ByteWindow.prototype[name] = function (position) {
      steps++;
      return method.call(this, position);
    };
  }
  const text = opening + unit.repeat(2000);
  await scan(text, 64);
  expect(steps).toBeLessThan(12 * text.length);
});

test('takes as many records as the limit allows, and no more', async () => {
  expect((await scan('{}'.repeat(LIMITS.items)))[0].spans).toHaveLength(LIMITS.items);
  await expect(scan('{}'.repeat(LIMITS.items + 1))).rejects.toThrow(InputError);
});

test.skipIf(!hasSamples)('splits the real pack into its receipts', async () => {
  const text = sampleText('asqav/audit-pack-2026-10-11/pack.json');
  expect(wholeRecords(text, await scan(text)).map((item) => JSON.parse(item))).toEqual(JSON.parse(text).receipts);
});
