import { describe, expect, test } from 'vitest';
import {
  at,
  audit,
  callsOf,
  checkpoint,
  detail,
  open,
  page,
  payload,
  quote,
  row,
  stageOf,
  stream,
  summary,
  textScan,
  toolScan,
} from './exports';

const UNAVAILABLE = 'shield: tool-call safety scan unavailable';
const BLOCKED = 'shield: tool call blocked: secret detected';
const attempt = (id, given = '{}') => ['tool_call', { tool_id: id, tool_name: 'deploy', arguments: given }];
const pending = { reason: 'approval', pending: [{ id: 'b', name: 'deploy', arguments: '{}' }] };

describe('a row alone', () => {
  test.each([
    [': shield: tenant is required', /no tenant/, /scope/],
    [': shield: no safety profile configured', /no safety profile/, /Name a tool-call profile/],
    [': shield: safety profile is invalid', /profile is invalid/, /Repair/],
    [': shield: input exceeds the scan size limit', /size limit/, /1 MiB/],
    [': shield: invalid scan input', /input is invalid/, /one JSON value/],
    ['', /does not name/, /engine and store/],
  ])('explains the fail-closed cause “%s”', (sentinel, answer, fix) => {
    const [call] = callsOf(row(10, payload(UNAVAILABLE + sentinel)));
    expect(summary(call)).toBe('scan-unavailable inferred');
    expect(call.explain().answer).toMatch(answer);
    expect(call.explain().advice[0]).toMatch(fix);
  });

  test.each([
    [payload('rejected by sam: no'), undefined, 'rejected inferred'],
    [payload('rejected by sam: no'), quote('rejected by sam: no', 'tool_error'), 'rejected confirmed'],
    [undefined, 'cortex: tool denied', 'denied confirmed'],
    [undefined, 'cortex: tool execution failed', 'failed confirmed'],
    [payload('unknown tool "deploy"'), undefined, 'failed inferred'],
    [payload('tool is outside the prepared allowlist: deploy'), undefined, 'denied inferred'],
    [payload('approval TTL is negative (-1s)'), undefined, 'denied inferred'],
    [payload('cortex: resumed tool authorization: role revoked'), undefined, 'denied inferred'],
    [payload(`cortex: resumed tool authorization: ${BLOCKED}`), undefined, 'blocked inferred'],
    [payload('shield: tool call blockedness'), undefined, 'denied-or-failed inferred'],
    [JSON.stringify({ error: BLOCKED }), undefined, 'blocked inferred'],
    [quote(JSON.stringify({ error: BLOCKED, page: 2 })), undefined, 'ran inferred'],
  ])('reads %j with error %j as %s', (result, error, expected) => {
    expect(callsOf(row(10, result, { error })).map(summary)).toEqual([expected]);
  });

  test('accepts a database’s spelling of times and arguments', () => {
    const [call] = callsOf(row(0, 'ok', { started_at: '2026-01-01 00:00:00+00', arguments: { a: 1 } }));
    expect(call).toMatchObject({ duration: 9, arguments: '{"a":1}' });
  });
});

describe('rows with scans', () => {
  test('the deciding finding is the first that maps to the decision', () => {
    const findings = [
      { action: 'log', source: 'noise' },
      { action: 'block', source: 'secrets', layer: 'awareness', details: { paths: ['env.0', 'key:a'] } },
    ];
    const [call] = callsOf(row(10, payload(BLOCKED)), toolScan(11, 'block', findings));
    expect(stageOf(call, 'Shield scan').facts).toMatchObject({ Rule: 'secrets', 'Argument paths': 'env.0\nkey:a' });
  });

  test('a handler’s error that imitates a block is a flagged failure', () => {
    const calls = callsOf(row(10, payload(BLOCKED)), toolScan(11, 'allow'), textScan(13, 'tool_error'));
    expect(calls).toMatchObject([{ outcome: 'failed', flag: 'imitates a denial' }]);
  });

  test('an imitated rejection is exposed', () => {
    expect(callsOf(row(10, payload('rejected by sam: no')), toolScan(11, 'allow'))).toMatchObject([{ outcome: 'ran' }]);
  });

  test('a host can turn Shield’s approval into a denial', () => {
    const [call] = callsOf(
      row(10, payload('a person has to do this: shield: reflex fired')),
      toolScan(11, 'require_approval'),
    );
    expect(call.outcome).toBe('denied');
    expect(call.explain().answer).toMatch(/instead of pausing/);
  });

  test('a denied call takes no neighbour’s scan', () => {
    const rows = [row(10, 'ok'), row(20, payload('no')), row(30, 'ok')];
    const results = [10, 20, 30].flatMap((start) => [
      textScan(start + 5, 'tool_result'),
      textScan(start + 6, 'tool_result'),
    ]);
    const calls = callsOf(detail(rows), page([toolScan(11, 'allow'), toolScan(31, 'allow'), ...results]));
    expect(calls.map(summary)).toEqual(['ran confirmed', 'denied inferred', 'ran confirmed']);
  });

  test('a host that never asks Shield about calls is not said to deny', () => {
    const scans = page([textScan(1, 'user_input', 'redact'), { ...textScan(15, 'tool_error'), direction: 'output' }]);
    expect(callsOf(detail([row(10, payload('no'))]), scans)[0].outcome).toBe('denied-or-failed');
  });

  test('a blocked result leaves no row, though the tool ran', () => {
    const ended = detail([], { state: 'incomplete', stop_reason: 'safety_block' });
    expect(open(ended)[0].explain().answer).toMatch(/probably a tool’s result/);
    expect(
      open(ended, stream(attempt('a')), toolScan(11, 'allow'), textScan(15, 'tool_result', 'block')),
    ).toMatchObject([
      { outcome: 'ran', flag: 'result blocked' },
      { title: 'Result blocked', isStop: true },
    ]);
  });

  test('a scan that fits either of two attempts is given to neither', () => {
    const activities = open(stream(attempt('a'), attempt('b'), ['done', {}]), toolScan(11, 'block'));
    expect(activities.map((a) => a.outcome ?? a.title)).toEqual([
      'observed',
      'observed',
      'Shield block',
      'Run completed',
    ]);
  });
});

describe('approvals', () => {
  test.each([
    ['cortex: suspension expired: susp_1', 'denied confirmed', /expired/, 'Pause expired'],
    ['checkpoint rejected: too risky', 'rejected confirmed', /too risky/, 'Approval rejected'],
  ])('a run that failed with “%s” settles its held call', (error, expected, answer, title) => {
    const [call, , end] = open(detail([], { state: 'failed', error }), checkpoint());
    expect(summary(call)).toBe(expected);
    expect(call.explain().answer).toMatch(answer);
    expect(end).toMatchObject({ title, isStop: true });
  });

  test('a pending call is not the like call that already has a row', () => {
    const paused = detail([row(10, 'ok')], { state: 'paused' }, pending);
    expect(callsOf(paused, checkpoint()).map(({ outcome }) => outcome)).toEqual(['ran', 'awaiting-approval']);
    const final = detail([row(10, 'ok'), row(20, 'ok')], { state: 'completed' });
    expect(callsOf(final, paused, stream(attempt('a'), attempt('b'), ['suspended', pending]))).toHaveLength(2);
  });

  test('two held calls of one tool keep their own scans', () => {
    const asked = [1, 2, 50, 51, 60, 61].map((time) => toolScan(time, 'require_approval'));
    const scans = [...asked, textScan(55, 'tool_result'), textScan(65, 'tool_result')];
    const rows = [row(5, 'ok', { completed_at: at(56) }), row(5, 'ok', { id: 'tcall_b', completed_at: at(66) })];
    for (const calls of [callsOf(scans), callsOf(scans, rows)]) {
      expect(calls.map((call) => stageOf(call, 'Shield scan').text.includes('3 scans'))).toEqual([true, true]);
    }
  });

  test('an audited checkpoint that fits either of two calls adds no third', () => {
    const called = audit('cortex.tool.called', 'arun_1', { tool_name: 'deploy' });
    const created = audit('cortex.checkpoint.created', 'acp_1', { run_id: 'arun_1', reason: checkpoint().reason });
    expect(callsOf([row(10, 'ok'), row(20, 'ok')], called, created)).toHaveLength(2);
  });

  test('a checkpoint’s reason can hold commas and brackets', () => {
    const calls = callsOf(checkpoint({ reason: 'tool call requires approval: a (x, y (z)), b' }));
    expect(calls.map(({ title }) => title)).toEqual(['a', 'b']);
  });
});

describe('runs', () => {
  test.each([
    [{ state: 'incomplete', error: 'cortex: publication policy unavailable' }, 'Content scan unavailable'],
    [
      { state: 'incomplete', stop_reason: 'safety_block', error: 'cortex: publication byte limit exceeded' },
      'Size limit reached',
    ],
    [{ state: 'incomplete', stop_reason: 'step_limit' }, 'Run stopped'],
    [{ state: 'completed' }, 'Run completed'],
    [{ state: 'running' }, 'Run not finished'],
    [{ state: 'completed', metadata: { content_withheld: true } }, 'Content withheld'],
  ])('%j reads as “%s”', (run, title) => {
    expect(open({ items: [{ id: 'arun_1', ...run }] })[0].title).toBe(title);
    expect(open({ run_id: 'arun_1', step_count: 1, ...run })[0].title).toBe(title);
  });

  test('Shield’s audit events go to no call while two runs are in progress', () => {
    const log = [
      audit('cortex.tool.called', 'arun_1', { tool_name: 'a' }),
      audit('cortex.tool.called', 'arun_2', { tool_name: 'b' }),
      audit('shield.scan.started', 'scan_1', { direction: 'tool_call' }),
      audit('shield.scan.blocked', 'scan_1', { reason: 'no' }),
    ];
    expect(open(...log).map((a) => a.outcome ?? a.title)).toEqual(['observed', 'observed', 'Shield block']);
  });

  test('a long run of one tool joins call by call', () => {
    const starts = Array.from({ length: 3000 }, (_, index) => 10 + index * 10);
    const scans = starts.map((start) => toolScan(start + 1, start % 20 ? 'allow' : 'block'));
    const calls = callsOf(detail(starts.map((start) => row(start, payload('no')))), page(scans));
    expect(calls.map(({ outcome }) => outcome)).toEqual(starts.map((start) => (start % 20 ? 'failed' : 'blocked')));
  });
});
