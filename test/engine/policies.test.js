import { readFileSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ActaLog, hookCall, policyDigestOf } from '../../scripts/mint/acta';
import { deniedBy, forbid, PERMIT_ALL } from '../support/policies';
import { hasSamples, sample } from '../support/samples';
import { jsonLines, scratch } from '../support/scratch';
import { signer } from '../support/story';
import { tarOf } from '../support/tar';
import { startEngine } from './startEngine';

const TEXT = `${PERMIT_ALL}\n${forbid('Bash')}\n${forbid('Pay')}\n`;

/** A timeline of one denied call and one allowed, under `cedar/a.cedar`. */
async function openGateway(others = {}) {
  const [{ save }, log, engine] = [scratch(), new ActaLog(signer), startEngine()];
  const receipt = (tool, more) =>
    log.next({ ...hookCall(tool, tool, {}).members, policy_digest: policyDigestOf({ 'a.cedar': TEXT }), ...more });
  const [path, receipts] = [
    save('cedar/a.cedar', TEXT),
    save('log.jsonl', jsonLines([receipt('Bash', deniedBy(1)), receipt('Read')])),
  ];
  for (const [name, text] of Object.entries(others)) save(name, text);
  await engine.open(receipts);
  await engine.shows({ state: 'done' });
  const ask = (method, text, at = path) =>
    engine.call(method, { path: at, unsaved: text === undefined ? [] : [{ path: at, text }] });
  return { engine, save, path, receipts, ask };
}
const countsIn = ({ rules }) => rules.map(({ range, count }) => [range.start.line + 1, count]);
const changesIn = ({ groups }) => groups.map(({ change, rows }) => `${change} ${rows.map(({ tool }) => tool)}`);

test('lenses follow their rules through unsaved edits, and count a call once in however many timelines', async () => {
  const { engine, receipts, ask } = await openGateway();
  await engine.call('open', { session: 2, evidence: { inputs: [{ path: receipts }] } });
  await expect.poll(async () => (await ask('policyLenses')).rules[0].stops.length).toBe(2);
  const saved = await ask('policyLenses');
  expect([saved.decided, saved.related, countsIn(saved)]).toEqual([
    2,
    2,
    [
      [2, 1],
      [4, 0],
    ],
  ]);
  const edited = await ask('policyLenses', `\n${TEXT.replace('Pay', 'Read')}`);
  expect([edited.decided, countsIn(edited)]).toEqual([0, [[3, 1]]]);
  for (const session of [1, 2]) await engine.call('close', { session });
  expect(await ask('policyLenses')).toBeUndefined();
});

test('a timeline follows its policy on the disk, and a new file joins the replay', async () => {
  const { engine, save, path, ask } = await openGateway();
  const [{ id: row }] = await engine.rows();
  const standing = () =>
    expect.poll(async () => (await engine.call('detail', { row })).policy.standing, { timeout: 30_000 });
  const added = save('cedar/b.cedar', forbid('Read'));
  for (const at of [path, added]) expect(changesIn(await ask('replay', undefined, at))).toEqual(['now-denied Read']);
  rmSync(added);
  save('cedar/a.cedar', PERMIT_ALL);
  await standing().toBe('changed');
  expect(changesIn(await engine.call('replay', { path, unsaved: [], ifRecorded: true }))).toEqual(['now-allowed Bash']);
  await engine.call('workspacePolicies', { paths: [save('history/a.cedar', TEXT)] });
  await standing().toBe('unproved');
});

test('a file that decided alone is replayed alone, and an edit to its neighbour opens no replay', async () => {
  const { engine, path, ask } = await openGateway({ 'cedar/b.cedar': forbid('Read') });
  expect(changesIn(await ask('replay'))).toEqual([]);
  const neighbour = { path: path.replace(/a\.cedar$/, 'b.cedar'), unsaved: [], ifRecorded: true };
  expect(await engine.call('replay', neighbour)).toBeUndefined();
});

test.skipIf(!hasSamples)('a JSON policy has lenses, and a copy from an archive shows only its tools', async () => {
  const names = ['.protect-mcp-receipts.jsonl', 'protect-mcp.json'];
  const [engine, paths] = [startEngine(), names.map((name) => sample('policies', 'proxy-json', name))];
  await engine.open(scratch().save('a.tar', await tarOf(names.map((name, at) => [name, readFileSync(paths[at])]))));
  await engine.shows({ state: 'done' });
  const lenses = await engine.call('policyLenses', { path: paths[1], unsaved: [] });
  expect([lenses.canReplay, countsIn(lenses)]).toEqual([
    false,
    [
      [3, 0],
      [6, 1],
      [9, 1],
      [12, 1],
    ],
  ]);
  const { text, rule } = await engine.call('ruleSource', { row: lenses.rules[1].stops[0].row, rule: 0 });
  expect(text.split('\n')[rule.range.start.line]).toContain('delete_file');
  expect(text).not.toContain('key_path');
});
