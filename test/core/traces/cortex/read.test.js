import { describe, expect, test } from 'vitest';
import { looksLikeStream, readStream } from '../../../../src/core/traces/cortex/read/stream';
import { readCortex } from '../../../../src/core/traces/cortex/read/readExport';
import { hasSamples, sampleText } from '../../../support/samples';
import { callsOf, detail, factsOf, open, paste, payload, quote, row, SAMPLE_FILES, stream } from './exports';

describe('readCortex', () => {
  test.each([
    [null],
    [[]],
    [{ items: [] }],
    [{ error: 'shield: tool call blocked' }],
    [{ id: 'run_1', state: 'completed' }],
    [{ items: [{ id: 'scan_1', status: 'done' }], total: 1, offset: 0 }],
    [{ action: 'cortex.tool.called' }],
    [{ events: [{ event: 'step' }] }],
    [{ ok: true, envelope: 'v1', data: { users: [] } }],
    [{ ...row(0, 'ok'), payload: {}, signature: {} }],
    [{ items: [row(0, 'ok'), { payload: {}, signature: {} }] }],
  ])('does not claim %j', (value) => {
    expect(readCortex(value)).toBeUndefined();
  });

  test('places a late page of runs.events in its run', () => {
    const events = [{ event: 'tool_call', data: { tool_id: 'a', tool_name: 'deploy', arguments: '{}' } }];
    const late = { events, next: 9, lost: false, done: false, available: true };
    expect(callsOf(late)).toMatchObject([{ outcome: 'observed' }]);
    expect(callsOf(late, detail([row(0, 'ok')]))).toMatchObject([{ outcome: 'ran' }]);
  });

  test.skipIf(!hasSamples)('facts survive a trip between threads', () => {
    const facts = SAMPLE_FILES.flatMap(factsOf);
    expect(structuredClone(facts)).toStrictEqual(facts);
  });
});

describe('streams', () => {
  test('are told from other products’ streams and from JSON', () => {
    expect(looksLikeStream(`\uFEFF${stream().replaceAll('\n', '\r\n')}`)).toBe(true);
    expect(looksLikeStream(`HTTP/1.1 200 OK\n\n: ping\n\n${stream()}`)).toBe(true);
    expect(looksLikeStream('event: error\ndata: {"message":"overloaded"}\n\n')).toBe(false);
    expect(looksLikeStream(JSON.stringify({ text: stream() }))).toBe(false);
  });

  test.skipIf(!hasSamples).each([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['a BOM', (text) => `\uFEFF${text}`],
    ['no last blank line', (text) => text.trimEnd()],
  ])('give the same facts with %s, each at its frame', (_, change) => {
    const text = change(sampleText('shield', 'stream-1.sse'));
    const found = readStream(text);
    expect(found.map(({ fact }) => fact)).toEqual(factsOf('stream-1.sse'));
    expect(found.every(({ offset }) => text.startsWith('event: ', offset))).toBe(true);
  });

  test('lose only the frame that is cut off', () => {
    const text = stream(['tool_call', { tool_name: 'a' }], ['tool_call', { tool_name: 'b' }]).slice(0, -6);
    expect(open(text).map(({ title }) => title)).toEqual(['a', 'Capture ends']);
  });
});

describe('pasted text', () => {
  const ERROR = 'shield: tool call blocked: a <b> "c" d';
  const result = payload(ERROR).replace('<b>', '\\u003cb\\u003e');
  const once = JSON.stringify(result);

  test.each([
    ['a bare error', ERROR],
    ['a payload', JSON.stringify({ error: ERROR })],
    ['a quote', result],
    ['a quoted error', quote(ERROR, 'tool_error')],
    ['a JSON string', once],
    ['a JSON string without its quotes', once.slice(1, -1)],
    ['a JSON member', `  "result": ${once},`],
    ['Go’s escapes', once.replaceAll('<', '\\u003c').replaceAll('>', '\\u003e')],
    ['a string escaped twice', JSON.stringify(once)],
    ['CRLF', result.replaceAll('\n', '\r\n')],
    ['an indent', result.replace(/^/gm, '    ')],
    ['a prefix on each line', result.replace(/^/gm, (_, index) => `api-1 | 09:30:0${index % 10} `)],
    ['a coloured log line', `\u001b[31mERROR\u001b[0m run failed: ${ERROR}\nnext line`],
    ['logfmt', `level=warn err=${JSON.stringify(ERROR)} tool=deploy`],
    ['a JSON log line', JSON.stringify({ level: 'warn', error: ERROR, tool: 'deploy' })],
    ['a quote without its end', result.slice(0, -10)],
  ])('finds the block in %s', (_, text) => {
    const activities = paste(text);
    expect(activities).toMatchObject([{ outcome: 'blocked', basis: 'inferred' }]);
    expect(activities[0].explain().answer).toBe('Going by the text alone, Shield blocked the call: “a <b> "c" d”.');
  });

  test.each([
    ['cortex: tool call requires approval: shield: reflex fired', 'awaiting-approval'],
    ['tool call requires approval: deploy (needs a manager)', 'awaiting-approval'],
    ['scan failed: shield: tenant is required', 'scan-unavailable'],
    ['rejected by dana: freeze', 'rejected'],
    ['{"error":"role deployer may not"}', 'denied-or-failed'],
    ['cortex: content blocked by publication policy', 'Content blocked'],
    ['cortex: suspension expired: susp_1', 'Pause expired'],
    [quote('fine'), 'Quoted text'],
    ['the patch was rejected by upstream', 'Unrecognised text'],
    ['', 'Unrecognised text'],
  ])('reads %j as %s', (text, expected) => {
    const [activity] = paste(text);
    expect(activity.outcome ?? activity.title).toBe(expected);
    expect(activity.basis).toBe('inferred');
    expect(activity.explain().advice).not.toEqual([]);
  });
});
