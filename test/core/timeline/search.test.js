import { describe, expect, test } from 'vitest';
import { filterItems } from '../../../src/core/timeline/filter';
import { Ration } from '../../../src/core/timeline/ration';
import { Timeline } from '../../../src/core/timeline/timeline';
import { inspect } from '../../support/inspect';
import { keys, receiptsWith, resultOf } from '../../support/story';
import { detail, payload, quote, row, toolScan } from '../traces/cortex/exports';

const RESPONSES = {
  plain: { city: 'Zürich' },
  quoted: { page: quote('hello') },
  redacted: { log: `${'x'.repeat(70_000)} [EMAIL_1] needle` },
};

async function matchedTimeline() {
  const receipts = receiptsWith(
    ...Object.entries(RESPONSES).map(([tool_name, response]) => resultOf(response, { tool_name })),
    { tool_name: 'masked', context: { to: '[PHONE_1]' } },
  );
  const responses = Object.values(RESPONSES).map((value) => ({ text: JSON.stringify(value).replace('ü', '\\u00fc') }));
  return new Timeline(await inspect([receipts], { keys, responses }));
}

const titlesOf = ({ items }, query, ration) => filterItems(items, query, ration).map(({ title }) => title);

describe('matched responses', () => {
  test.each([
    [{ search: 'zürich' }, ['plain']],
    [{ search: 'redacted NEEDLE' }, ['redacted']],
    [{ search: 'plain needle' }, []],
    [{ marks: 'any' }, ['quoted', 'redacted', 'masked']],
    [{ marks: 'quotes' }, ['quoted']],
    [{ marks: 'redactions', search: 'needle' }, ['redacted']],
  ])('answer %j', async (query, expected) => {
    expect(titlesOf(await matchedTimeline(), query)).toEqual(expected);
  });

  test('are read over several passes, each of which says how many are left', async () => {
    const [timeline, ration] = [await matchedTimeline(), new Ration()];
    const passes = [0, Number.MIN_VALUE, Number.MIN_VALUE, Number.MIN_VALUE].map((milliseconds) => {
      ration.renew(milliseconds);
      return [titlesOf(timeline, { marks: 'any' }, ration).length, ration.putOff];
    });
    expect(passes).toEqual([
      [1, 3],
      [1, 2],
      [2, 1],
      [3, 0],
    ]);
  });
});

describe('a run', () => {
  const exports = [
    detail([row(10, payload('shield: tool call blocked')), row(20, 'ok', { tool_name: 'list' })], {
      state: 'incomplete',
      stop_reason: 'safety_block',
    }),
    [{ ...toolScan(11, 'block', [{ action: 'block', source: 'no-deploys' }]), id: 'scan_0abc', profile_used: 'prod' }],
  ];

  test.each([
    [{ search: 'scan_0abc' }, ['deploy']],
    [{ search: 'no-deploys prod' }, ['deploy']],
    [{ search: 'tcall_20' }, ['list']],
    [{ search: 'ran inferred' }, ['list']],
    [{ search: 'stopped' }, ['Content blocked']],
    [{ deniedOnly: true }, ['deploy', 'Content blocked']],
  ])('answers %j', async (query, expected) => {
    expect(titlesOf(new Timeline(await inspect(exports)), query)).toEqual(expected);
  });
});
