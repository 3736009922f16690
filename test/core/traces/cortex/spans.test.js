import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exportSpans } from '../../../../scripts/mint/cortexSpans';
import { readCortex } from '../../../../src/core/traces/cortex/read/readExport';
import { parseTime } from '../../../../src/core/time';
import { inspect, problemsOf } from '../../../support/inspect';
import { hasSamples, sampleJson } from '../../../support/samples';
import { at, callsOf, open, payload, row, SAMPLE_FILES, stageOf, stream, summary, toolScan } from './exports';

const requestsOf = (runs, batch) =>
  exportSpans(runs, batch)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const time = (milliseconds) => Date.parse(at(milliseconds));
const work = (start, outcome, more) => ({ tool: 'deploy', outcome, start: time(start), end: time(start + 9), ...more });
const runOf = (works, more) => ({ id: 'arun_1', state: 'completed', steps: [works], ...more });
const spansOf = (works, more) => requestsOf([runOf(works, more)])[0];
const BLOCKED = payload('shield: tool call blocked: no');

describe('a span beside a row', () => {
  test.each([
    [payload('no'), 'denied', 'denied confirmed'],
    [payload('no'), 'failed', 'failed confirmed'],
    [payload('no'), 'completed', 'ran confirmed'],
    [payload('no'), 'something new', 'denied-or-failed inferred'],
    [BLOCKED, 'denied', 'blocked confirmed'],
    [BLOCKED, 'completed', 'ran confirmed', 'imitates a denial'],
    [BLOCKED, 'failed', 'failed confirmed', 'imitates a denial'],
    ['ok', 'denied', 'denied inferred', 'records disagree'],
  ])('reads %j under “%s” as %s', (result, outcome, expected, flag) => {
    const calls = callsOf(row(10, result), spansOf([work(10, outcome)]));
    expect(calls.map((call) => [summary(call), call.flag])).toEqual([[expected, flag]]);
  });

  test('finds its own row, though it starts earlier, ends later, and others are not exported', () => {
    const rows = [10, 20, 30].map((start) => row(start, payload('no')));
    const calls = callsOf(rows, spansOf([work(20, 'denied', { start: time(18.5), end: time(30.5) })]));
    expect(calls.map(({ outcome }) => outcome)).toEqual(['denied-or-failed', 'denied', 'denied-or-failed']);
  });

  test('settles nothing where it fits two rows, and its denial still shows', () => {
    const twins = [row(10, payload('no')), row(10, payload('no'), { id: 'tcall_b' })];
    const activities = open(twins, spansOf([work(10, 'denied')]));
    expect(activities.map((a) => a.outcome ?? a.title)).toEqual([
      'denied-or-failed',
      'denied-or-failed',
      'Call denied',
      'Run completed',
    ]);
  });

  test('of another run is another call', () => {
    const calls = callsOf(row(10, payload('no')), spansOf([work(10, 'denied')], { id: 'arun_2' }));
    expect(calls.map(summary)).toEqual(['denied-or-failed inferred', 'denied confirmed']);
  });

  test('of a run in progress suggests an outcome, and confirms none', () => {
    const calls = callsOf(row(10, payload('no')), spansOf([work(10, 'denied')], { state: undefined }));
    expect(calls.map(summary)).toEqual(['denied inferred']);
  });

  test('leaves the cause to the scan, and exposes a block that was not enforced', () => {
    const blocked = toolScan(11, 'block', [{ action: 'block', source: 'no-deploys' }]);
    expect(callsOf(blocked, spansOf([work(10, 'denied')]))[0].reason).toMatch(/no-deploys/);
    expect(callsOf(blocked, spansOf([work(10, 'completed')]))).toMatchObject([{ flag: 'records disagree' }]);
  });
});

describe('spans alone', () => {
  test('give each call once, though a model reuses its ids', () => {
    const outcomes = ['denied', 'pending', 'completed', 'failed', 'pending'];
    const works = outcomes.map((outcome, index) => work(index * 10, outcome, { callId: 'call_0' }));
    const calls = callsOf(spansOf(works, { agent: 'agt_1' }), spansOf(works, { agent: 'agt_1' }));
    expect(calls.map(({ outcome }) => outcome)).toEqual(['denied', 'ran', 'failed', 'observed']);
    expect(calls[0]).toMatchObject({ run: 'arun_1', agent: 'agt_1', time: time(0), duration: 9 });
    expect(stageOf(calls[0], 'Host authoriser').state).toBe('unknown');
  });

  test.each([
    ['tool_result', 'blocked', 'safety_block', 'Result blocked'],
    ['model_output', 'limit', 'safety_block', 'Size limit reached'],
    ['model_output', 'unavailable', 'policy_unavailable', 'Content scan unavailable'],
  ])('tell that a check of %s was %s', (source, status, stopReason, title) => {
    const check = { source, status, start: time(0), end: time(1) };
    expect(open(spansOf([check], { state: 'incomplete', stopReason }))).toMatchObject([{ title, isStop: true }]);
    expect(open(spansOf([check], { state: undefined }))).toMatchObject([{ title, basis: 'inferred' }]);
  });

  test('join a stream by the call’s id', () => {
    const attempt = (id) => ['tool_call', { tool_id: id, tool_name: 'deploy', arguments: '{}' }];
    const calls = callsOf(stream(attempt('a'), attempt('b')), spansOf([work(10, 'denied', { callId: 'b' })]));
    expect(calls.map(summary)).toEqual(['observed confirmed', 'denied confirmed']);
  });

  test('are read from a collector’s file, where a line can hold only the host’s spans', async () => {
    const inspection = await inspect([{ text: exportSpans([runOf([work(10, 'denied')])], 1) }]);
    expect([inspection.verdict, problemsOf(inspection)]).toEqual(['unsigned', []]);
    expect(inspection.activities[0]).toMatchObject({ outcome: 'denied', run: 'arun_1' });
  });

  test('never hide a receipt in an attribute', () => {
    const callId = JSON.stringify({ payload: {}, signature: { sig: 'ab' } });
    expect(readCortex(spansOf([work(10, 'completed', { callId })]))).toBeUndefined();
  });
});

describe.skipIf(!hasSamples)('the sample run with spans', () => {
  const OUTCOMES = { 3: 'denied', 4: 'denied', 5: 'denied', 7: 'failed' };
  const sampleSpans = () => {
    const { run, tool_calls: rows } = sampleJson('shield', 'run-detail.json').data;
    const works = Object.values(rows)
      .flat()
      .flatMap(({ tool_name: tool, started_at: started, completed_at: completed }, index) => {
        const [start, end] = [started, completed].map(parseTime);
        const call = { tool, callId: `span_call_${index}` };
        const held = { ...call, outcome: 'pending', start: start - 3, end: start - 0.1 };
        if (index === 8) return [held, { ...call, outcome: 'completed', start: end - 2000, end }];
        return index === 9 ? held : { ...call, outcome: OUTCOMES[index] ?? 'completed', start, end };
      });
    return requestsOf([{ id: run.id, state: run.state, stopReason: run.stop_reason, steps: [works] }], 5);
  };

  test('needs no scans to tell denied from failed, or a block from its imitation', () => {
    const calls = callsOf('run-detail.json', ...sampleSpans());
    expect(calls.map(({ outcome }) => outcome).join(' ')).toBe(
      'ran ran ran denied blocked scan-unavailable ran failed ran rejected ran ran',
    );
    expect(calls.filter(({ basis }) => basis !== 'confirmed')).toEqual([]);
  });

  test('has its twelve calls in order, whichever other files are open', () => {
    const [spans, tools] = [sampleSpans(), callsOf('run-detail.json').map(({ title }) => title)];
    fc.assert(
      fc.property(fc.shuffledSubarray(SAMPLE_FILES), (files) => {
        const calls = callsOf(...files, ...spans);
        expect(calls.map(({ title }) => title)).toEqual(tools);
        expect(new Set(calls.map(({ id }) => id)).size).toBe(12);
      }),
    );
  });
});
