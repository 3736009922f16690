import { describe, expect, test } from 'vitest';
import { ActaLog } from '../../scripts/mint/acta';
import { denialHandlers } from '../../src/engine/denialHandlers';
import { KEPT_DENIALS } from '../../src/engine/denialProtocol';
import { inspect, trustIn } from '../support/inspect';
import { jsonLines, scratch } from '../support/scratch';
import { signer } from '../support/story';

const engine = () => denialHandlers({ trust: () => trustIn() });
const NOW = Date.now();
const decision = (request_id, more) =>
  `[PROTECT_MCP] ${JSON.stringify({ v: 2, tool: 'rm', decision: 'deny', reason_code: 'policy_block', request_id, timestamp: NOW, ...more })}\n`;
const REPLY = 'Tool "rm" is blocked by policy\n';

describe('debug output', () => {
  test('tells of a call once, and a later line that tells more replaces its text', async () => {
    const { hearOutput } = engine();
    const first = await hearOutput({ place: 'a', text: `secret=1 ${REPLY}` });
    expect(first).toMatchObject({ added: 1, lines: [{ title: 'rm', text: REPLY.trim() }] });
    const second = await hearOutput({ place: 'a', text: decision('1') });
    expect(second).toMatchObject({
      added: 0,
      lines: [{ id: first.lines[0].id, text: expect.stringMatching(/^\{"v":2/) }],
    });
  });

  test('of another run is another call, even under the same id', async () => {
    const { hearOutput } = engine();
    await hearOutput({ place: 'a', text: decision('1') });
    expect(await hearOutput({ place: 'b', text: REPLY })).toMatchObject({ added: 1 });
    expect(await hearOutput({ place: 'c', text: decision('1', { timestamp: NOW + 60_000 }) })).toMatchObject({
      added: 1,
    });
  });

  test('that floods is counted whole, and only its newest denials are sent', async () => {
    const text = Array.from({ length: KEPT_DENIALS + 5 }, (_, at) => decision(`${at}`, { tool: `t${at}` })).join('');
    const { added, lines } = await engine().hearOutput({ place: 'a', text });
    expect([added, lines.length, lines[0].title]).toEqual([KEPT_DENIALS + 5, KEPT_DENIALS, 't5']);
  });
});

describe('the receipt of a printed denial', () => {
  async function workspace() {
    const log = new ActaLog(signer);
    const denial = (request_id, time) =>
      log.next({
        tool_name: 'rm',
        decision: 'deny',
        reason: 'policy_block',
        request_id,
        issued_at: new Date(time).toISOString(),
      });
    const receipts = [denial('call-1', NOW - 3_600_000), denial('call-1', NOW), denial('call-2', NOW + 3000)];
    const { save, folder } = scratch();
    const path = save('any name.json', jsonLines(receipts));
    const paths = [save('decisions.jsonl', decision('call-1')), `${folder}/gone.json`, path];
    const rows = (await inspect([path])).entries.map(({ id }) => id);
    return { path, paths, rows, find: (text, printedAt) => engine().findReceipt({ text, paths, printedAt }, {}) };
  }

  test('is found by its id, and not confused with that of an earlier run or another reason', async () => {
    const { find, path, rows } = await workspace();
    expect(await find(decision('call-1'))).toEqual({ path, row: rows[1], isByTime: false });
    expect(await find(decision('call-1', { timestamp: NOW + 60_000 }))).toBeUndefined();
    expect(await find(decision('call-1', { reason_code: 'tier_insufficient' }))).toBeUndefined();
  });

  test('is found without an id only where one receipt alone has its tool and time', async () => {
    const { find, path, rows } = await workspace();
    expect(await find(REPLY, NOW + 10)).toEqual({ path, row: rows[1], isByTime: true });
    for (const printedAt of [undefined, NOW + 3010, NOW + 20_000]) expect(await find(REPLY, printedAt)).toBeUndefined();
  });

  test('takes the place of its decision line in an explanation', async () => {
    const { path, paths, rows } = await workspace();
    const { evidence, row } = await engine().explainText(
      { text: decision('call-1') + REPLY + decision('call-9'), paths },
      {},
    );
    expect(evidence.inputs).toMatchObject([{ beside: path }, { text: expect.not.stringContaining('call-1') }]);
    const { entries, companions } = await inspect(evidence.inputs);
    expect([entries.map(({ id }) => id), companions.length]).toEqual([[rows[1]], 1]);
    expect([rows[1], companions[0].id]).toContain(row);
  });
});
