import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hasSamples, sampleJson } from '../../../support/samples';
import { callsOf, checkpoint, detail, open, page, payload, row, SAMPLE_FILES, textScan, toolScan } from './exports';

const snippetsOf = (activity) => activity.explain().snippets.map(({ text }) => text);
const stagesOf = (activity) => activity.explain().stages.map(({ title }) => title);

describe('advice that asks for an export', () => {
  test('gives the request and the query, with the run’s id', () => {
    const [attempt] = callsOf(toolScan(1, 'allow'));
    expect(snippetsOf(attempt)).toEqual([
      '{"envelope":"v1","kind":"query","contributor":"cortex","intent":"runs.detail","intentVersion":1,"payload":{"id":"arun_1"}}',
      `sqlite3 -json DB "select * from cortex_tool_calls where run_id='arun_1'" > cortex_tool_calls.json`,
    ]);
    expect(snippetsOf(callsOf(row(10, payload('no')))[0])).toEqual([
      '{"envelope":"v1","kind":"query","contributor":"shield","intent":"scans.list","intentVersion":1,"payload":{"limit":100,"offset":0}}',
      `sqlite3 -json DB "select * from shield_scans where json_extract(metadata,'$.run_id')='arun_1'" > shield_scans.json`,
    ]);
    expect(snippetsOf(open(checkpoint())[1])[0]).toContain('{"id":"acp_1"}');
  });

  test('puts no id in a command unless it is plain', () => {
    const texts = snippetsOf(callsOf(row(10, payload('no'), { run_id: 'arun_1\'"; echo $(id)' }))[0]);
    expect(texts[1]).toContain("='RUN_ID'");
    expect(texts.join()).not.toContain('echo');
  });

  test('asks for the page of scans that is missing', () => {
    const first = page([textScan(20, 'tool_result'), textScan(21, 'tool_result')], { total: 5, has_more: true });
    expect(snippetsOf(callsOf(row(10, payload('no')), first)[0])).toEqual([expect.stringContaining('"offset":2')]);
  });

  test('asks again for a detail that was saved too early', () => {
    const activities = open(detail([]), { id: 'arun_1', state: 'completed' }, toolScan(5, 'allow'));
    expect(activities[0].explain().advice).toEqual([expect.stringMatching(/saved before.*Fetch it again/)]);
  });

  test('does not ask for a checkpoint that is open, though it names no reviewer', () => {
    const decided = checkpoint({ state: 'resolved', decision: { approved: false } });
    const activities = open(detail([], { state: 'failed', error: 'checkpoint rejected: no' }), decided);
    expect(activities.flatMap(snippetsOf).join()).not.toMatch(/checkpoints\.detail|runs\.detail/);
  });

  test.skipIf(!hasSamples)('never asks for a sample file that is open', () => {
    const ASKS = {
      'run-detail.json': 'runs.detail',
      'scans.json': 'scans.list',
      'audit.jsonl': 'Add the audit log',
      'stream-3.sse': 'capture of',
      'checkpoint-resolved.json': sampleJson('shield', 'checkpoint-resolved.json').data.id,
    };
    fc.assert(
      fc.property(fc.subarray(SAMPLE_FILES), (files) => {
        const asked = open(...files).flatMap((activity) => [...activity.explain().advice, ...snippetsOf(activity)]);
        for (const file of files) if (ASKS[file]) expect(asked.join('\n')).not.toContain(ASKS[file]);
      }),
    );
  });
});

test('a stage is shown only where it adds to the answer', () => {
  const stages = (...inputs) => stagesOf(callsOf(...inputs)[0]);
  const blocked = row(10, payload('shield: tool call blocked'));
  expect(stages(blocked, toolScan(11, 'block'))).toEqual(['Host authoriser', 'Shield scan']);
  expect(stages(blocked)).toEqual(['Shield scan']);
  expect(stages(row(10, 'ok'), toolScan(11, 'allow'))).toEqual(['Shield scan']);
  expect(stages(row(10, 'ok'))).toEqual([]);
  expect(stages(row(10, payload('approval TTL is negative (-1s)')))).toEqual(['Authorisation']);
});
