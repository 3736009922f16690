import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, formatTime, parseTime } from '../../src/core/time';

const NOON = Date.UTC(2026, 9, 11, 12);

test.each([
  ['2026-10-11T12:00:00Z', NOON],
  ['2026-10-11 12:00:00', NOON],
  ['2026-10-11T17:30:00+05:30', NOON],
  ['2026-10-11T11:00:00-0100', NOON],
  ['2026-10-11T12:00:00.001500Z', NOON + 1.5],
])('reads %s', (text, time) => expect(parseTime(text)).toBe(time));

test.each(['2026-02-30T00:00:00Z', '2026-13-01T00:00:00Z', '2026-10-11T24:00:00Z', '2026-10-11', NOON])(
  'refuses %j',
  (text) => expect(parseTime(text)).toBeUndefined(),
);

test('reads what it writes', () => {
  fc.assert(fc.property(fc.nat({ max: Date.UTC(9999, 0) }), (time) => parseTime(formatTime(time)) === time));
});

test('writes a duration in a unit that suits it', () => {
  expect([12, 999.6, 45_000, 600_000, 10_800_000].map(formatDuration)).toEqual([
    '12 ms',
    '1.0 s',
    '45 s',
    '10 min',
    '3 h',
  ]);
});
