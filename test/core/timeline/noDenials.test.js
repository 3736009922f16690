import { expect, test } from 'vitest';
import { overviewOf } from '../../../src/core/report/overview';
import { Timeline } from '../../../src/core/timeline/timeline';
import { inspect } from '../../support/inspect';
import { jsonLines } from '../../support/scratch';
import { altered, keys, receiptsOf, receiptsWith } from '../../support/story';
import { detail, row, stream, toolScan } from '../traces/cortex/exports';

const overview = async (files) => overviewOf(new Timeline(await inspect(files, { keys })));
const receipts = receiptsOf(3);

test('evidence that was read whole shows that no call was denied', async () => {
  expect((await overview([receipts])).noDenials).toBe('None of the 3 calls here was denied.');
  expect((await overview([receiptsWith({ decision: 'deny' })])).noDenials).toBeUndefined();
});

test.each([
  ['a damaged file', [receipts, { text: '{"payload": {"decision": "de' }], /not everything could be read/],
  ['a damaged line', [{ text: `${jsonLines(receipts)}{"payload":` }], /not everything could be read/],
  ['an unknown decision', [receiptsWith({ decision: 'nope' })], /1 call has no decision/],
  ['a hole', [receipts.toSpliced(1, 1)], /receipts are missing/],
  ['an altered receipt', [altered(receipts[0])], /a receipt is invalid/],
  ['a damaged row', [detail([row(10, 'ok'), null])], /may lack calls/],
  ['scans without their run', [toolScan(1, 'allow')], /may lack calls/],
  ['a run without its calls', [{ id: 'arun_1', run_id: '', state: 'completed' }], /record no calls/],
])('%s does not', async (_, files, doubt) => {
  const { noDenials } = await overview(files);
  expect(noDenials).toMatch(/cannot be ruled out/);
  expect(noDenials).toMatch(doubt);
});

test('a stream, which holds no decisions, is not said to hold no denial', async () => {
  const calls = ['a', 'b'].map((tool_id) => ['tool_call', { tool_id, tool_name: 'deploy' }]);
  const { headline } = await overview([{ text: stream(...calls) }]);
  expect(headline).toMatch(/2 calls: 2 with no decision on record/);
});
