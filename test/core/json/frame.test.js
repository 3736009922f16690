import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ASQAV, NUMBERS, ORDERS, writeJson } from '../../../src/core/json/canonical';
import { fillFrame, frameJson } from '../../../src/core/json/frame';
import { tryParseJson } from '../../../src/core/json/parse';
import { membersOf } from '../../../src/core/json/value';
import { LIMITS } from '../../../src/core/limits';
import { jsonText, mutated } from './arbitraries';

const filled = (frame) => [...fillFrame(frame, NUMBERS.python)].join('');

function readInRuns(text, order, runLength) {
  const document = frameJson(text, order, runLength);
  if (!document) return undefined;
  const { frame, members, hasDuplicates, ordersDiffer } = document;
  const written = new Map([...members].map(([name, member]) => [name, filled(member)]));
  // A member that a later one replaces has been framed too, and may have raised the flag.
  return { text: filled(frame), members: written, hasDuplicates, ordersDiffer: hasDuplicates || ordersDiffer };
}

function readWhole(text, order) {
  const document = tryParseJson(text);
  if (!document) return undefined;
  const { value, hasDuplicates } = document;
  const write = (part, order) => writeJson(part, { ...ASQAV, order });
  const members = new Map(Object.entries(membersOf(value)).map(([name, member]) => [name, write(member, order)]));
  const ordersDiffer = hasDuplicates || write(value, order) !== write(value, ORDERS.codePoint);
  return { text: write(value, order), members, hasDuplicates, ordersDiffer };
}

const tokens = fc.constantFrom(...'[]{},,: 1', '"a"', '"a":', '"b":', '[1,1]', '{"a":1,"b":1.0}', '\u00a0');
const soup = fc.array(tokens, { maxLength: 7 }).map((all) => all.join(''));
const bracketed = fc.tuple(soup, fc.constantFrom('[]', '{}')).map(([inside, [open, close]]) => open + inside + close);

const EXAMPLES = [
  '"\ude00"',
  ...[
    '[1,,2]',
    '[1,2,]',
    '[,[1,2]]',
    '[[1,2][1,2]]',
    '[1[1,2]]',
    '[[1,2]1]',
    '[[1,2]',
    '[1,2}',
    '[1,2]]',
    '[1,\u00a0]',
  ],
  ...['{"a":1,"a":2}', '{"a":[1,2],"a":[3,4]}', '{[1,2]:1}', '{"a":1,[1,2]}', '{"a":[1,2]"b":1}', '{"2":1,"10":[1,2]}'],
  ...[
    '{"😀":1,"＠":1}',
    '[{"a":{"😀":1,"＠":1}}]',
    '{"\\ud800":1,"\\ufffd":1,"😀":1}',
    '{"__proto__":[1,2]}',
    '{ }',
    '"a" ',
  ],
];

test('wherever the cuts fall, it accepts what the strict parser accepts, and writes the same', () => {
  const texts = fc.oneof(jsonText, mutated(jsonText), soup, bracketed);
  fc.assert(
    fc.property(texts, fc.oneof(fc.nat(3), fc.nat(60)), (text, runLength) => {
      for (const order of [ORDERS.utf16, ORDERS.codePoint]) {
        expect(readInRuns(text, order, runLength)).toEqual(readWhole(text, order));
      }
    }),
    { examples: EXAMPLES.flatMap((text) => [0, 2, 100].map((runLength) => [text, runLength])) },
  );
});

test('nesting stops at the limit, counted across cuts', () => {
  const nested = (depth) => `${'[1,'.repeat(depth)}1${']'.repeat(depth)}`;
  expect(frameJson(nested(200), ORDERS.utf16, 1).frame).toBe(nested(200));
  expect(() => frameJson(nested(201), ORDERS.utf16, 1)).toThrow(/200 levels/);
});

test('a list may hold more values than can be parsed at once', () => {
  const text = `[${'0,'.repeat(LIMITS.values)}0]`;
  expect(frameJson(text).frame === text).toBe(true);
});

test.each(['', '[log] ', '"name",'])('a long table that starts with %j is text, not JSON past a limit', (start) => {
  expect(frameJson(start + '0,'.repeat(LIMITS.values + 1))).toBeUndefined();
});
