import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet } from '../../../scripts/mint/acta';
import { payloadDigest } from '../../../scripts/mint/asqav';
import { toMarkdown } from '../../../src/core/report/markdown';
import { plainText } from '../../../src/core/text/marked';
import { detailOf } from '../../../src/core/timeline/detail';
import { Timeline } from '../../../src/core/timeline/timeline';
import { inspect } from '../../support/inspect';
import { hasSamples, sample, sampleJson } from '../../support/samples';
import { jsonLines, scratch } from '../../support/scratch';
import { altered, keys, receiptsWith, resultOf, signer } from '../../support/story';

const timelineOf = async (files, options = { keys }) => new Timeline(await inspect(files, options));
const rowsOf = (timeline, query = {}) => timeline.page(query, 0, 1000).rows;
const detailAt = (timeline, index) => detailOf(timeline.items[index], timeline.inspection);
const denial = { decision: 'deny', reason: 'too_risky' };

describe('a decision and its result', () => {
  test.each(['invocation_ref', 'action_ref'])('make one row when they share %s', async (name) => {
    const shared = { [name]: `sha256:${'a'.repeat(64)}` };
    const rows = rowsOf(await timelineOf([receiptsWith(shared, {}, resultOf(1, shared))]));
    expect(rows).toMatchObject([{ outcome: 'ran', basis: 'signed', response: 'awaited' }, { outcome: 'allowed' }]);
    expect(rows[0].duration).toBeGreaterThan(0);
  });

  test('do not turn a refused attempt into one that ran', async () => {
    const shared = { invocation_ref: 'call' };
    const rows = rowsOf(await timelineOf([receiptsWith({ ...shared, ...denial }, shared, resultOf(1, shared))]));
    expect(rows.map(({ outcome }) => outcome)).toEqual(['denied', 'ran']);
  });

  test('are flagged if the call was denied', async () => {
    const shared = { invocation_ref: 'call' };
    const rows = rowsOf(await timelineOf([receiptsWith({ ...shared, ...denial }, resultOf(1, shared))]));
    expect(rows).toMatchObject([{ outcome: 'denied', flag: expect.stringContaining('result was recorded') }]);
  });

  test('are neither signed nor verified if one was altered', async () => {
    const [decision, result] = receiptsWith({ invocation_ref: 'call' }, resultOf(1, { invocation_ref: 'call' }));
    const timeline = await timelineOf([[decision, altered(result)]]);
    expect(rowsOf(timeline)).toMatchObject([{ basis: 'inferred', verdict: 'invalid' }]);
    expect(detailAt(timeline, 0).answer).toMatch(/^Do not rely/);
  });
});

describe('queries', () => {
  const receipts = receiptsWith(
    { tool_name: 'read' },
    { tool_name: 'drop', ...denial },
    { tool_name: 'read', context: { path: '/etc/(x)' } },
    { tool_name: 'mail', ...denial },
  );
  const titles = async (query) =>
    rowsOf(await timelineOf([receipts.toReversed(), receipts]), query).map(({ title }) => title);
  const timeOf = (index) => Date.parse(receipts[index].payload.issued_at);

  test.each([
    [{}, ['read', 'drop', 'read', 'mail']],
    [{ deniedOnly: true }, ['drop', 'mail']],
    [{ tool: 'read', search: 'ETC/(' }, ['read']],
    [{ search: 'risky mail' }, ['mail']],
    [{ verdict: 'invalid' }, []],
    [{ range: { from: timeOf(1), to: timeOf(2) + 1 } }, ['drop', 'read']],
    [{ outcome: 'denied', groupBy: 'agent' }, [`Agent ${signer.agent}`, 'drop', 'mail']],
  ])('%j gives each call once, in time order', async (query, expected) => {
    expect(await titles(query)).toEqual(expected);
  });

  test('step from denial to denial', async () => {
    const timeline = await timelineOf([receipts]);
    const first = timeline.locate({}, undefined, 'next');
    const second = timeline.locate({}, first.row, 'next');
    expect([first.index, second.index, timeline.locate({}, second.row, 'next')]).toEqual([1, 3, undefined]);
    expect(timeline.locate({}, second.row, 'previous')).toEqual(first);
  });

  test('show a hole in its place', async () => {
    const rows = rowsOf(await timelineOf([receipts.toSpliced(1, 1)]));
    expect(rows.map(({ kind }) => kind)).toEqual(['call', 'hole', 'call', 'call']);
  });
});

describe('a detail', () => {
  test('keeps signed members apart from unsigned ones, and explains a denial', async () => {
    const [receipt] = receiptsWith({ tool_name: 'drop', ...denial });
    const {
      answer,
      receipts: [shown],
    } = detailAt(await timelineOf([{ ...receipt, approved_by: 'anyone' }]), 0);
    expect(answer).toBe('The policy denied drop: “too_risky”.');
    expect(shown.signed.map(({ name }) => name)).toContain('reason');
    expect(shown.signed.map(({ name }) => name)).not.toContain('approved_by');
    expect(shown.unsigned.map(({ name }) => name)).toContain('approved_by');
  });

  test('shows no bytes but those that were checked', async () => {
    const { save } = scratch();
    const [receipt] = receiptsWith(resultOf({ paid: 1 }, { tool_name: 'aaaa' }));
    const [path, response] = [save('receipt', receipt), save('response', { paid: 1 })];
    const timeline = await timelineOf([path], { keys, responses: [response] });
    expect(plainText(detailAt(timeline, 0).passages.find(({ title }) => title === 'Response').fields[0].value)).toBe(
      '1',
    );
    writeFileSync(response, '{"paid":2}');
    expect(detailAt(timeline, 0).passages.find(({ title }) => title === 'Response')).toMatchObject({
      fields: [],
      caption: expect.stringContaining('changed'),
    });
    writeFileSync(path, JSON.stringify(receipt).replace('aaaa', 'bbbb'));
    expect(detailAt(timeline, 0).receipts).toMatchObject([{ verdict: undefined, signed: [] }]);
  });

  test('gives away a guessable response', async () => {
    const { passages } = detailAt(await timelineOf([receiptsWith(resultOf([]))]), 0);
    expect(passages.at(-1).caption).toMatch(/that of \[\].*anyone who holds the receipt/);
  });

  test('shows shadow mode beside a denial', async () => {
    const line = new ActaLog(signer).next({ decision: 'deny', reason: 'policy_deny', mode: 'shadow' });
    const { row, answer } = detailAt(await timelineOf([line], { keys: [actaKeySet(signer)] }), 0);
    expect(row).toMatchObject({ outcome: 'denied', flag: expect.stringContaining('shadow') });
    expect(answer).toMatch(/still runs/);
  });

  test('as Markdown keeps hostile text inside code', async () => {
    const hostile = '```\n[x](https://example.com) \u202e';
    const markdown = toMarkdown(
      detailAt(await timelineOf([receiptsWith({ tool_name: hostile, ...denial, context: { hostile } })]), 0),
    );
    expect(markdown.replace(/(`+)[^]*?(?<!`)\1(?!`)/g, '')).not.toContain('example.com');
    expect(markdown).toContain('\\u202E');
  });
});

describe.skipIf(!hasSamples)('the samples', () => {
  const calls = (timeline) => timeline.items.filter(({ kind }) => kind === 'call');
  const run = sample('shield/run-detail.json');

  test('of a run read as their README says, with every export at once', async () => {
    const others = [
      'scans.json',
      'audit.jsonl',
      'stream-1.sse',
      'stream-2.sse',
      'stream-3.sse',
      'run.json',
      'checkpoint-resolved.json',
    ];
    const timeline = await timelineOf([run, ...others.map((name) => sample('shield', name))]);
    expect(timeline.inspection.verdict).toBe('unsigned');
    expect(
      calls(timeline)
        .map(({ outcome }) => outcome)
        .join(' '),
    ).toBe('ran ran ran denied blocked scan-unavailable ran failed ran rejected ran ran');
  });

  test('join a result to the receipt that binds it, and the receipt names the tool', async () => {
    const [row] = Object.values(sampleJson('shield/run-detail.json').data.tool_calls).flat();
    const [receipt] = receiptsWith(
      resultOf(row.result, { tool_name: 'another_tool', context: undefined, payload_digest: payloadDigest({}) }),
    );
    const timeline = await timelineOf([run, receipt]);
    expect(rowsOf(timeline, { verdict: 'verified' })).toMatchObject([
      { glimpse: undefined, time: Date.parse(receipt.payload.issued_at) },
    ]);
    expect(calls(timeline)).toHaveLength(12);
    expect(calls(timeline).filter(({ verdict }) => verdict === 'verified')).toMatchObject([
      { title: 'another_tool', response: 'matched', flag: expect.stringContaining('disagrees') },
    ]);
  });

  test('of a real protect-mcp run show three denials, and what the first asked for', async () => {
    const timeline = await timelineOf(
      ['run-receipts.jsonl', 'run-calls.first4.jsonl'].map((name) => sample('acta/veritasacta-verify', name)),
      {},
    );
    const denied = rowsOf(timeline, { deniedOnly: true });
    expect(calls(timeline)).toHaveLength(22);
    expect(denied.map(({ reason }) => reason)).toEqual(
      Array(3).fill(expect.stringContaining('Cedar policy1 forbids it')),
    );
    expect(denied[0].glimpse).toContain('Begin Patch');
  });

  test('of a committed receipt name their tool once it is disclosed', async () => {
    const files = ['committed.receipt.json', 'committed.disclosure.json'].map((name) =>
      sample('acta/protect-mcp-generated', name),
    );
    const timeline = await timelineOf(files, {});
    expect(detailAt(timeline, 0).answer).toBe('The policy denied WebFetch: Cedar policy0 forbids it.');
  });
});

test('a decision log beside its receipts repeats no call', async () => {
  const receipt = new ActaLog(signer).next({ tool_name: 'ls', request_id: 'one' });
  const log = ['one', 'two'].map((request_id) => ({
    v: 2,
    tool: 'ls',
    decision: 'allow',
    request_id,
    timestamp: 1.8e12,
  }));
  const timeline = await timelineOf([receipt, { text: jsonLines(log) }], { keys: [actaKeySet(signer)] });
  expect(rowsOf(timeline).map(({ verdict }) => verdict)).toEqual(['verified', 'unsigned']);
});
