// What a receipt says of its call: who refused it, why, and whether it was a call at all.
import { describe, expect, test } from 'vitest';
import { ActaLog, actaKeySet } from '../../../scripts/mint/acta';
import { detailOf } from '../../../src/core/timeline/detail';
import { Timeline } from '../../../src/core/timeline/timeline';
import { inspect } from '../../support/inspect';
import { hasSamples, sample } from '../../support/samples';
import { keys, receiptsWith, signer } from '../../support/story';

async function detailsOf(file, keys) {
  const { items, inspection } = new Timeline(await inspect([file], { keys }));
  return items.map((item) => ({ ...detailOf(item, inspection), call: item.entries[0].summary.call }));
}
const acta = async (members) => (await detailsOf(new ActaLog(signer).next(members), [actaKeySet(signer)]))[0];
const asqav = async (members) => (await detailsOf(receiptsWith(members), keys))[0];
const fault = (folder, key) => detailsOf(sample('faults', folder, 'receipts.jsonl'), [sample('faults', folder, key)]);

describe('protect-mcp', () => {
  test.skipIf(!hasSamples)('signs events that are no calls, and its hook server enforces in shadow mode', async () => {
    const details = await fault('hook-server', 'signer.json');
    expect(details.map(({ row }) => [row.title, row.kind, row.outcome, row.flag])).toEqual([
      ['session', 'record', undefined, undefined],
      ['Bash', 'call', 'denied', undefined],
      ['Read', 'call', 'ran', undefined],
      ['config', 'record', undefined, 'alert'],
      ['session', 'record', undefined, undefined],
    ]);
    expect(details[1].answer).toContain('enforces this even in shadow mode');
    expect(details[3].answer).toContain('config_tamper_detected');
  });

  test.each([{}, { hook_event: 'PreToolUse' }])('may deny a real tool that is called config: %j', async (members) => {
    const { row } = await acta({ tool_name: 'config', decision: 'deny', reason: 'policy_block', ...members });
    expect(row).toMatchObject({ kind: 'call', outcome: 'denied' });
  });

  test.skipIf(!hasSamples)('gives each kind of refusal its own explanation', async () => {
    const details = await fault('newer-reasons', 'signer.json');
    expect(details.map(({ row, answer }) => [row.outcome, answer])).toEqual([
      [
        'denied',
        expect.stringMatching(/^The policy denied Read: a Cedar rule forbids it \(starter.read-secret-file: /),
      ],
      ['denied', 'The policy denied Bash: no Cedar policy permits it.'],
      ['denied', expect.stringMatching(/^Bash was refused because a Cedar rule failed to evaluate/)],
      ['denied', 'Bash was refused because the Cedar engine did not load. No rule decided.'],
      ['rejected', 'A person refused pay.'],
      ['denied', 'pay was refused because asking the outside policy engine failed. No rule decided.'],
    ]);
  });
});

describe('Asqav', () => {
  test.skipIf(!hasSamples)('integrations name the tool in the context', async () => {
    const details = await fault('integration-names', 'keys.json');
    expect(details.map(({ row }) => [row.title, row.outcome])).toEqual([
      ['search_docs', 'observed'],
      ['unnamed tool', 'observed'],
      ['delete_user', 'observed'],
      ['delete_user', 'failed'],
    ]);
    expect(details[3].answer).toBe('The issuer recorded that delete_user failed: “PermissionError: no”.');
  });
});

describe.each([
  ['ACTA', acta],
  ['Asqav', asqav],
])('%s', (_, read) => {
  test('takes a signed deny_reason as the reason', async () => {
    const { answer } = await read({ decision: 'deny', reason: undefined, deny_reason: 'over budget' });
    expect(answer).toContain(': “over budget”.');
  });

  test('keeps the policy and the approver', async () => {
    const policyDigest = `sha256:${'c'.repeat(64)}`;
    const { call } = await read({ policy_digest: policyDigest, approver_id: 'desk-4' });
    expect(call).toMatchObject({ policyDigest, approver: 'desk-4' });
  });

  test('has no stage that only repeats the answer', async () => {
    const { stages } = await read({ decision: 'observation', reason: 'post_execution_receipt' });
    expect(stages).toEqual([]);
  });
});
