import { expect, test } from 'vitest';
import { Arrivals } from '../../../src/core/timeline/arrivals';

const denied = (id) => ({ id, outcome: 'denied' });

test('a denial arrives once, and only by a change to the files', () => {
  const [arrivals, evidence] = [new Arrivals(), {}];
  const after = (items, of = evidence) => [arrivals.notice(items, of).map(({ id }) => id), arrivals.latest];
  expect(after([denied('a')])).toEqual([[], []]);
  expect(after([denied('a'), { id: 'b', outcome: 'ran' }, denied('c')])).toEqual([['c'], ['c']]);
  expect(after([denied('a'), denied('c'), denied('added')], {})).toEqual([[], ['c']]);
});

test('a log that is written again brings no news, and a row that has gone is not offered', () => {
  const [arrivals, evidence] = [new Arrivals(), {}];
  for (const ids of [['a'], ['a', 'b'], [], ['a', 'c']]) arrivals.notice(ids.map(denied), evidence);
  expect(arrivals.latest).toEqual(['c']);
});
