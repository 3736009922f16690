import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { plainText } from '../../../../src/core/text/marked';
import { hasSamples, sampleJson } from '../../../support/samples';
import { callsOf, open, SAMPLE_FILES, stageOf, summary } from './exports';

/** Tool; from the run's detail alone; with its scans; with every file; from the audit log alone. */
const READING = [
  ['list_services', 'ran inferred', 'ran confirmed', 'ran confirmed', 'ran confirmed'],
  ['read_build_log', 'ran inferred', 'ran confirmed', 'ran confirmed', 'ran confirmed'],
  ['get_service_config', 'ran inferred', 'ran confirmed', 'ran confirmed', 'ran confirmed'],
  ['run_shell', 'denied-or-failed inferred', 'denied inferred', 'denied inferred', 'denied-or-failed inferred'],
  ['purge_cache', 'blocked inferred', 'blocked confirmed', 'blocked confirmed', 'blocked inferred'],
  [
    'query_metrics',
    'scan-unavailable inferred',
    'scan-unavailable inferred',
    'scan-unavailable confirmed',
    'scan-unavailable inferred',
  ],
  ['query_metrics', 'ran inferred', 'ran confirmed', 'ran confirmed', 'ran confirmed'],
  ['restart_service', 'denied-or-failed inferred', 'failed confirmed', 'failed confirmed', 'failed confirmed'],
  ['delete_volume', 'ran inferred', 'ran confirmed', 'ran confirmed', 'ran confirmed'],
  ['promote_release', 'rejected confirmed', 'rejected confirmed', 'rejected confirmed', 'rejected confirmed'],
  ['read_wiki_page', 'blocked inferred', 'ran confirmed', 'ran confirmed', 'ran confirmed'],
  ['deploy_preview', 'ran inferred', 'ran confirmed', 'ran confirmed', 'ran confirmed'],
];
const column = (index) => READING.map((line) => line[index]);
const titles = (activities) => activities.map(({ title }) => title);
const STREAMS = ['stream-1.sse', 'stream-2.sse', 'stream-3.sse'];

describe.skipIf(!hasSamples)('the sample run', () => {
  test.each([
    [1, ['run-detail.json']],
    [2, ['run-detail.json', 'scans.json']],
    [2, ['scans.json', 'arguments-blocked/scans.json', 'run-detail.json']],
    [3, SAMPLE_FILES],
    [4, ['audit.jsonl']],
    [4, ['audit.jsonl', 'audit.jsonl']],
  ])('reads as column %i from %j', (index, files) => {
    const calls = callsOf(...files);
    expect(titles(calls)).toEqual(column(0));
    expect(calls.map(summary)).toEqual(column(index));
  });

  test('reads the same from every file in any order, even opened twice', () => {
    const whole = (files) => open(...files).map((a) => ({ ...a, origin: undefined, explain: a.explain() }));
    const expected = whole(SAMPLE_FILES);
    const orders = fc.shuffledSubarray([...SAMPLE_FILES, ...SAMPLE_FILES], { minLength: SAMPLE_FILES.length * 2 });
    fc.assert(
      fc.property(orders, (files) => void expect(whole(files)).toEqual(expected)),
      { numRuns: 20 },
    );
  });

  test('no choice of files repeats a call or an id, or puts calls out of order', () => {
    fc.assert(
      fc.property(fc.shuffledSubarray(SAMPLE_FILES), (files) => {
        const activities = open(...files);
        const remaining = column(0);
        for (const { title } of activities.filter(({ kind }) => kind === 'call')) {
          expect(remaining).toContain(title);
          remaining.splice(0, remaining.indexOf(title) + 1);
        }
        expect(new Set(activities.map(({ id }) => id)).size).toBe(activities.length);
        expect(activities.every(({ origin }) => files.includes(origin))).toBe(true);
      }),
    );
  });

  test('ids outlast a growing export', () => {
    const ids = (...files) => callsOf(...files).map(({ id }) => id);
    expect(ids('run-detail-paused.json')).toEqual(ids(...SAMPLE_FILES).slice(0, 9));
    expect(ids(...STREAMS)).toEqual(ids('run-detail.json'));
  });

  test('table rows read as the detail does', () => {
    const rows = Object.values(sampleJson('shield', 'run-detail.json').data.tool_calls).flat().reverse();
    expect(callsOf(...rows).map(summary)).toEqual(column(1));
    expect(callsOf(rows, 'scans.json', 'checkpoint-resolved.json', 'checkpoints-pending.json').map(summary)).toEqual(
      column(2),
    );
  });

  test('a block names its profile, risk class and finding', () => {
    const call = callsOf('run-detail.json', 'scans.json')[4];
    expect(call.explain().answer).toMatch(/^Shield blocked the call under rule “agent-actions”.*no risk class/);
    expect(stageOf(call, 'Shield scan')).toMatchObject({
      state: 'stopped',
      basis: 'confirmed',
      facts: { Profile: 'infra-agent-tools', 'Risk class': 'unknown', Layer: 'boundary', Rule: 'agent-actions' },
    });
    expect(call.explain().advice[0]).toMatch(/no risk class/);
  });

  test('call 6 does not borrow call 7’s scan', () => {
    for (const files of [['run-detail.json'], ['stream-1.sse'], ['audit.jsonl']]) {
      const [sixth, seventh] = callsOf(...files, 'scans.json').slice(5);
      expect(stageOf(sixth, 'Shield scan').facts.Scan).toBeUndefined();
      expect(stageOf(seventh, 'Shield scan').facts.Decision).toBe('allow');
    }
    expect(callsOf('run-detail.json')[5].explain().answer).toMatch(/arguments are not JSON/);
  });

  test('approvals say who asked and who decided', () => {
    const [ninth, tenth] = callsOf(...SAMPLE_FILES).slice(8);
    expect(stageOf(ninth, 'Shield scan').facts.Rule).toBe('approve-destructive');
    expect(stageOf(ninth, 'Approval')).toMatchObject({ state: 'passed', facts: { 'Asked by': 'Shield' } });
    expect(stageOf(tenth, 'Approval').facts).toMatchObject({ 'Asked by': 'the host', 'Decided by': 'dana' });
    expect(tenth.explain().answer).toBe('“dana” rejected the call: “change freeze until Monday”.');
    const alone = callsOf('run-detail.json')[8];
    expect(Math.round(alone.duration / 1000)).toBe(96);
    expect(titles(alone.explain().stages)).not.toContain('Approval');
  });

  test('only the imitated denial is flagged', () => {
    const flagged = callsOf('run-detail.json', 'scans.json').filter(({ flag }) => flag);
    expect(flagged).toMatchObject([{ title: 'read_wiki_page', flag: 'imitates a denial' }]);
  });

  test('the ending shows its rule, and what had been published', () => {
    const end = open(...SAMPLE_FILES).at(-1);
    expect(end).toMatchObject({ title: 'Answer blocked', isStop: true, basis: 'confirmed' });
    expect(end.explain().answer).toMatch(/“internal-only”/);
    expect(stageOf(end, 'Already published').text).toMatch(/^2 segments.*checked_segments/);
    expect(plainText(end.explain().passages[0].fields[0].value)).toMatch(/^Build 481 failed.*\[EMAIL_1\]/);
    for (const file of ['run-detail.json', 'run.json', 'stream-3.sse', 'audit.jsonl']) {
      expect(open(file).at(-1)).toMatchObject({ title: 'Content blocked', isStop: true });
    }
  });

  test('blocked arguments leave no call, and only the scan tells why', () => {
    const [detail, scans, stream] = ['run-detail.json', 'scans.json', 'stream.sse'].map(
      (f) => `arguments-blocked/${f}`,
    );
    expect(titles(open(detail))).toEqual(['Content blocked']);
    expect(open(detail)[0].explain().advice[0]).toMatch(/scans\.list/);
    expect(open(stream, scans, detail)).toMatchObject([{ title: 'Arguments blocked', basis: 'confirmed' }]);
    expect(open(scans)).toMatchObject([{ title: 'Arguments blocked', basis: 'inferred' }]);
  });

  test.each(['run-detail-paused.json', 'stream-1.sse', 'checkpoints-pending.json'])('%s ends in a pause', (file) => {
    expect(open(file).slice(-2)).toMatchObject([
      { title: 'delete_volume', outcome: 'awaiting-approval', basis: 'confirmed', step: 4 },
      { title: 'Paused for approval' },
    ]);
  });

  test('streams alone show attempts, pauses and the stop, without times', () => {
    const activities = open(...STREAMS.toReversed());
    expect(activities.filter(({ outcome }) => outcome === 'observed')).toHaveLength(12);
    expect(titles(activities).slice(8, 12)).toEqual([
      'delete_volume',
      'Paused for approval',
      'promote_release',
      'Paused for approval',
    ]);
    expect(activities.some(({ time }) => time !== undefined)).toBe(false);
  });

  test('scans alone give one decision for each scanned call', () => {
    const calls = callsOf('scans.json');
    expect(titles(calls)).toEqual(column(0).filter((_, index) => index !== 3 && index !== 5));
    expect(calls.filter(({ outcome }) => outcome !== 'allowed')).toMatchObject([
      { title: 'purge_cache', outcome: 'blocked' },
    ]);
  });

  describe('a host denial', () => {
    const list = () => sampleJson('shield', 'scans.json').data;
    const slice = (from, to, total = 77) => ({
      ...list(),
      items: list().items.slice(from, to),
      offset: from + total - 77,
      total,
      has_more: to < 77,
    });
    const filtered = (keep) => ({
      ...list(),
      items: list().items.filter(keep),
      total: list().items.filter(keep).length,
    });

    test.each([
      ['adjacent pages', 'denied', () => [slice(50, 77), slice(0, 25), slice(25, 50)]],
      ['overlapping pages of a list that grew', 'denied', () => [slice(0, 40), slice(35, 77, 82)]],
      ['a missing first page', 'denied-or-failed', () => [slice(25, 77)]],
      ['a missing middle page', 'denied-or-failed', () => [slice(0, 25), slice(50, 77), slice(50, 77)]],
      ['a missing last page', 'denied-or-failed', () => [slice(0, 70)]],
      ['a direction filter', 'denied-or-failed', () => [filtered((scan) => scan.direction === 'tool_call')]],
      ['a decision filter', 'denied-or-failed', () => [filtered((scan) => scan.decision === 'allow')]],
      ['scans without their page', 'denied-or-failed', () => list().items],
      ['a list read before the call', 'denied-or-failed', () => [{ ...list(), refreshed_at: '2026-12-14T09:30:01Z' }]],
      ['another run’s list', 'denied-or-failed', () => ['arguments-blocked/scans.json']],
    ])('with %s is %s', (_, outcome, pages) => {
      expect(callsOf('run-detail.json', ...pages())[3].outcome).toBe(outcome);
    });
  });
});
