import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NUMBERS, ORDERS, writeJson } from '../../../src/core/json/canonical';
import { fillFrame, frameJson } from '../../../src/core/json/frame';
import { restyle } from '../../../src/core/json/layout';
import { tryParseJson } from '../../../src/core/json/parse';
import { pickMembers, sortFrame } from '../../../src/core/json/sortFrame';
import { membersOf } from '../../../src/core/json/value';
import { LIMITS } from '../../../src/core/limits';
import { jsonText, mutated } from './arbitraries';

const filled = (frame) => [...fillFrame(frame, NUMBERS.python)].join('');
const PICKED = ['a', 'text', '10'];

function readAsText(text, order) {
  const framed = frameJson(text);
  if (framed === undefined) return undefined;
  const { frame, hasDuplicates, ordersDiffer } = sortFrame(framed, order);
  const members = new Map([...pickMembers(frame, PICKED)].map(([name, member]) => [name, filled(member)]));
  // A member that a later one replaces has been sorted too, and may have raised the flag.
  return { text: filled(frame), members, hasDuplicates, ordersDiffer: hasDuplicates || ordersDiffer };
}

function readAsValue(text, order) {
  const document = tryParseJson(text);
  if (!document) return undefined;
  const { value, hasDuplicates } = document;
  const write = (part, order) => writeJson(part, { number: NUMBERS.python, order });
  const picked = Object.entries(membersOf(value)).filter(([name]) => PICKED.includes(name));
  const members = new Map(picked.map(([name, member]) => [name, write(member, order)]));
  const ordersDiffer = hasDuplicates || write(value, order) !== write(value, ORDERS.codePoint);
  return { text: write(value, order), members, hasDuplicates, ordersDiffer };
}

const tokens = fc.constantFrom(...'[]{},,: 1', '"a"', '"a":', '"b":', '[1,1]', '{"a":1,"b":1.0}', '\u00a0');
const soup = fc.array(tokens, { maxLength: 7 }).map((all) => all.join(''));
const bracketed = fc.tuple(soup, fc.constantFrom('[]', '{}')).map(([inside, [open, close]]) => open + inside + close);

const EXAMPLES = [
  ...['', '"\ude00"', '"a" ', '"a', '"\\', '"\\x"', '"\\/"', '"\t"', '"\\u12"', 'nul', 'truex', '{ }'],
  ...['01', '-0', '-', '1.', '1.e1', '1e', '.5', '+1', '0.00001', '0.0001', '1.50', '12345678.1234567', '-0.5'],
  ...['[1,,2]', '[1,2,]', '[,1]', '[[1][1]]', '[1 2]', '[[1,2]', '[1,2}', '[1,2]]', '[1,\u00a0]'],
  ...['{"a":1,"a":2}', '{"a":[1,2],"a":[3,4]}', '{[1]:1}', '{"a":1,}', '{"a"}', '{"a":1"b":1}', '{"2":1,"10":[1,2]}'],
  ...['{"😀":1,"＠":1}', '[{"a":{"😀":1,"＠":1}}]', '{"\\ud800":1,"\\ufffd":1,"😀":1}', '{"__proto__":[1,2]}'],
];

test('it accepts what the strict parser accepts, and writes the same', () => {
  fc.assert(
    fc.property(fc.oneof(jsonText, mutated(jsonText), soup, bracketed), (text) => {
      for (const order of [ORDERS.utf16, ORDERS.codePoint]) {
        expect(readAsText(text, order)).toEqual(readAsValue(text, order));
      }
    }),
    { examples: EXAMPLES.map((text) => [text]) },
  );
});

test('members keep the file’s order, which JSON.parse would change', () => {
  expect(frameJson('{ "b": 1, "10": 2, "2": 3 }')).toBe('{"b":1,"10":2,"2":3}');
});

test('it indents as JSON.stringify does', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.constantFrom(2, 4), (value, indent) => {
      let text = '';
      restyle(Buffer.from(JSON.stringify(value)), indent, undefined, (chunk) => (text += chunk));
      expect(text).toBe(JSON.stringify(value, null, indent));
    }),
  );
});

test('nesting stops at the limit', () => {
  const nested = (depth) => `${'[1,'.repeat(depth)}1${']'.repeat(depth)}`;
  expect(frameJson(nested(200))).toBe(nested(200));
  expect(() => frameJson(nested(201))).toThrow(/200 levels/);
});

test('a list may hold more values than can be parsed at once', () => {
  const text = `[${'0,'.repeat(LIMITS.values)}0]`;
  expect(sortFrame(frameJson(text), ORDERS.utf16).frame === text).toBe(true);
});

test.each(['', '[log] ', '"name",'])('a long table that starts with %j is text, not JSON past a limit', (start) => {
  expect(frameJson(start + '0,'.repeat(LIMITS.values + 1))).toBeUndefined();
});
