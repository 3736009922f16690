import { describe, expect, test } from 'vitest';
import { callsOf, checkpoint, detail, open, page, payload, row, stream, summary, toolScan } from './exports';

describe('SQLite’s rows', () => {
  test.each([
    '2026-01-01 00:00:00 +0000 UTC',
    '2026-01-01 01:00:00.000000000 +0100 CET',
    '2026-01-01 05:45:00 +0545 +0545',
    '2025-12-31 19:00:00 -0500 EST m=+12.000345001',
  ])('have times such as %s', (started) => {
    expect(callsOf(row(0, 'ok', { started_at: started }))[0].duration).toBe(9);
  });

  test('hold nested values as JSON text, and booleans as numbers', () => {
    const decision = JSON.stringify({ approved: false, decided_by: 'sam' });
    const [held] = callsOf(checkpoint({ state: 'resolved', decision, metadata: '{"tools":["wipe"]}' }));
    expect(held).toMatchObject({ title: 'wipe', outcome: 'rejected', reason: '“sam” rejected the call' });
    expect(callsOf({ ...toolScan(1, 'flag'), blocked: 1 })[0].outcome).toBe('blocked');
    const run = { id: 'arun_1', state: 'completed', metadata: '{"content_withheld":true}' };
    expect(open(run)[0].title).toBe('Content withheld');
  });

  test('give each call its step', () => {
    expect(callsOf(row(10, 'ok'), { id: 'astp_0', run_id: 'arun_1', index: 3 })[0].step).toBe(3);
  });

  test('never call a checkpoint that was resolved waiting', () => {
    expect(callsOf(checkpoint({ state: 'resolved', decision: '{"approved' }))[0].outcome).toBe('observed');
  });
});

describe('no call vanishes', () => {
  const unnamed = row(10, payload('shield: tool call blocked'), { tool_name: null });

  test('for want of a tool’s name or a run’s id', () => {
    const inputs = [unnamed, detail([unnamed]), stream(['tool_call', { tool_id: 'a', tool_name: null }])];
    for (const input of inputs) expect(callsOf(input)).toMatchObject([{ title: 'Unnamed tool' }]);
    expect(callsOf(row(10, 'ok', { run_id: null }))).toHaveLength(1);
  });

  test('and its scan names it', () => {
    const calls = callsOf(unnamed, toolScan(11, 'block'));
    expect(calls.map((call) => [call.title, summary(call)])).toEqual([['deploy', 'blocked confirmed']]);
  });

  test.each([
    ['a row', detail([row(10, 'ok'), 'damaged'])],
    ['a scan', page([toolScan(1, 'allow'), { ...toolScan(2, 'block'), decision: null }])],
    ['a frame', stream(['tool_call', { tool_name: 'a' }], ['done', {}]).replace('"a"', 'a')],
  ])('where %s cannot be read', (_, input) => {
    expect(open(input).filter(({ title }) => title === 'Unreadable record')).toHaveLength(1);
  });
});

test('an error of Git’s is no person’s rejection', () => {
  expect(callsOf(row(10, payload('rejected by remote')))[0].outcome).toBe('denied-or-failed');
});
