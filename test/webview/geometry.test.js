import { describe, expect, test } from 'vitest';
import {
  contentHeight,
  indexAfterKey,
  lastOffset,
  offsetAt,
  offsetShowing,
  ROW_HEIGHT,
  rowsToDraw,
  rowsToFetch,
  TALLEST_ELEMENT,
} from '../../webview/list/geometry';

const height = 615;

describe.each([0, 3, 100_000, 105_001, 1_000_000])('a list of %i rows', (total) => {
  const frame = { total, height };

  test('fits in an element, and scrolls from its first row to its last', () => {
    expect(contentHeight(total)).toBeLessThanOrEqual(TALLEST_ELEMENT);
    expect(offsetAt(0, frame)).toBe(0);
    const end = offsetAt(Math.max(0, contentHeight(total) - height - 0.5), frame);
    expect(end).toBe(lastOffset(frame));
    const { start, count } = rowsToDraw(end, frame);
    expect(start + count).toBe(total);
  });

  test('brings any row wholly into view, and fetches every row that it draws', () => {
    for (const index of [0, 1, 16, 40, total >> 1, total - 1].filter((index) => index >= 0 && index < total)) {
      const offset = offsetShowing(index, lastOffset(frame) / 3, frame);
      expect(index * ROW_HEIGHT).toBeGreaterThanOrEqual(offset);
      expect((index + 1) * ROW_HEIGHT).toBeLessThanOrEqual(offset + height);
      const drawn = rowsToDraw(offset, frame);
      const fetched = rowsToFetch(offset, height);
      expect(fetched.start).toBeLessThanOrEqual(drawn.start);
      expect(fetched.start + fetched.count).toBeGreaterThanOrEqual(drawn.start + drawn.count);
    }
  });
});

test('a row that is in view does not move the list', () => {
  expect(offsetShowing(30, 1000, { total: 100, height })).toBe(1000);
});

test('keys stop at both ends', () => {
  const frame = { total: 20, height };
  const after = (key, index) => indexAfterKey(key, index, frame);
  expect([after('ArrowDown', -1), after('ArrowUp', 0), after('Home', 7), after('PageUp', 7)]).toEqual([0, 0, 0, 0]);
  expect([after('ArrowDown', 19), after('End', 0), after('PageDown', 10)]).toEqual([19, 19, 19]);
  expect(after('PageDown', 0)).toBe(14);
  expect(after('x', 0)).toBeUndefined();
  expect(indexAfterKey('End', -1, { total: 0, height })).toBeUndefined();
});
