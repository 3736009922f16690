import { expect, test, vi } from 'vitest';
import { Inspector } from '../../../src/core/inspection/inspector';
import { inspect, problemsOf, trustIn } from '../../support/inspect';
import { scratch } from '../../support/scratch';

vi.mock('../../../src/core/limits', async (original) => {
  const limits = await original();
  return { ...limits, LIMITS: { ...limits.LIMITS, items: 10, values: 100, containerBytes: 1000 } };
});

const problemsIn = async (files) => {
  const inspection = await inspect(files);
  return [inspection, ...inspection.entries].flatMap(problemsOf);
};

test.each([
  ['values', Array(60).fill(0)],
  ['bytes', 'x'.repeat(600)],
])('the members of all packs share one limit of %s', async (_, extra) => {
  const bundle = { extra, receipts: [{ payload: { issuer_id: 'x' } }] };
  expect(await problemsIn([bundle])).toEqual([]);
  expect(await problemsIn([bundle, bundle])).toEqual(['unchecked json']);
});

test.each([
  ['disclosed fields', (count) => ({ type: 'scopeblind.selective_disclosure.v0', disclosures: Array(count).fill(0) })],
  [
    'facts of a run',
    (count) => ({
      run: { id: 'arun_1', state: 'paused' },
      suspension: { pending: Array(count - 1).fill({ name: 'tool' }) },
    }),
  ],
])('%s stop at the limit of records, in one file or several', async (_, holding) => {
  expect(await problemsIn([holding(10)])).toEqual([]);
  expect(await problemsIn([holding(11)])).toEqual(['unchecked limit']);
  expect(await problemsIn([holding(6), holding(5)])).toEqual(['unchecked limit']);
});

test('the limit on facts still holds when the evidence is inspected again', async () => {
  const { save } = scratch();
  const disclosing = (count) => ({ type: 'scopeblind.selective_disclosure.v0', disclosures: Array(count).fill(0) });
  const [inputs, inspector] = [[6, 5].map((count) => ({ path: save(`${count}`, disclosing(count)) })), new Inspector()];
  for (let run = 0; run < 2; run++)
    expect((await inspector.inspect({ inputs }, trustIn())).verdict).toBe('unverifiable');
});
