import { expect, test } from 'vitest';
import { isFiltered, NO_FILTERS, refine } from '../../webview/filters/query';
import { binAt, extentOf, rangeOf } from '../../webview/filters/stripRange';

const strip = { from: 1000, to: 2000, bins: Array(10).fill({ calls: 1, denied: 0, failed: 0 }) };

test('a drag in either direction covers both of its bins', () => {
  expect(rangeOf(strip, 4, 2)).toEqual({ from: 1200, to: 1500 });
  expect(rangeOf(strip, 2, 4)).toEqual({ from: 1200, to: 1500 });
});

test('a drag past the edges covers the whole strip', () => {
  expect(rangeOf(strip, binAt(strip, -0.2), binAt(strip, 1.2))).toEqual({ from: 1000, to: 2000 });
});

test('a range is drawn only where it overlaps the strip', () => {
  expect(extentOf(strip, { from: 1500, to: 9000 })).toEqual({ left: 0.5, width: 0.5 });
});

test('equal queries have equal JSON', () => {
  const one = refine({ tool: 'shell', search: 'x' }, { agent: 'ops', search: '', deniedOnly: false });
  expect(JSON.stringify(one)).toBe(JSON.stringify(refine({ agent: 'ops' }, { tool: 'shell' })));
});

test('lifting the filters keeps the grouping', () => {
  const query = refine({ groupBy: 'run', deniedOnly: true, range: { from: 1, to: 2 } }, NO_FILTERS);
  expect(query).toEqual({ groupBy: 'run' });
  expect(isFiltered(query)).toBe(false);
});
