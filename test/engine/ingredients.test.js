import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { hashOf } from '../../scripts/mint/encoding';
import { jsonLines, scratch } from '../support/scratch';
import { keys, receiptsOf, receiptsWith, resultOf } from '../support/story';
import { tarOf } from '../support/tar';
import { startEngine } from './startEngine';

const inputsOf = (...paths) => paths.map((path) => ({ path }));

test('each file is listed with its role, under the folder or archive that it came from', async () => {
  const [engine, { folder, save }] = [startEngine(), scratch()];
  const [first, second] = receiptsWith(resultOf({ n: 1 }), {});
  save('folder/README', 'A cover letter');
  save('folder/within/keys.json', keys[0]);
  save('folder/cut.json', '{"a":');
  const archive = save('archive.tar', await tarOf([['answer.json', { n: 1 }]]));
  const inputs = inputsOf(
    save('a/log', [first]),
    save('b/log', gzipSync(jsonLines([second]))),
    join(folder, 'folder'),
    archive,
  );
  await engine.call('open', { evidence: { inputs } });
  await engine.shows({ state: 'done' });
  expect(engine.overviews.at(-1).ingredients).toMatchObject([
    { label: 'a/log', kind: 'file', role: 'receipts' },
    { label: 'b/log', kind: 'file', role: 'receipts' },
    {
      label: 'folder',
      tone: 'warning',
      members: {
        count: 3,
        first: [
          { label: 'cut.json', role: 'could not be read' },
          { label: 'within/keys.json', role: 'keys' },
          { label: 'README', role: 'not checked' },
        ],
      },
    },
    { label: 'archive.tar', members: { first: [{ role: 'matches a signed digest' }] } },
  ]);
});

test('every expected head gets its own answer, however alike two are', async () => {
  const [engine, receipts] = [startEngine(), receiptsOf(2)];
  const [inner, last] = receipts.map(({ payload }) => hashOf(payload));
  const mistyped = (last[0] === '0' ? '1' : '0') + last.slice(1);
  const inputs = inputsOf(scratch().save('log', jsonLines(receipts)));
  await engine.call('open', { evidence: { inputs, heads: [mistyped, last, inner] } });
  await engine.shows({
    verdict: 'invalid',
    ingredients: [
      { isRequired: true },
      { role: 'not found', tone: 'bad' },
      { role: 'the chain ends here' },
      { role: 'found, and the chain goes on' },
    ],
  });
});

test('a hole offers the excerpt choice, and a file that has gone is reported even in an excerpt', async () => {
  const [engine, { save }, [first, , third]] = [startEngine(), scratch(), receiptsOf(3)];
  const inputs = inputsOf(save('january', first), save('march', third));
  await engine.trust({ path: scratch().save('keys', keys[0]) });
  await engine.call('open', { evidence: { inputs } });
  await engine.shows({ verdict: 'incomplete', suggested: ['addFiles', 'allowGaps'] });
  await engine.call('change', { evidence: { inputs, allowGaps: true } });
  await engine.shows({ verdict: 'verified', suggested: [], ingredients: [{}, {}, { kind: 'excerpt' }] });
  rmSync(inputs[1].path);
  await engine.shows({ verdict: 'unverifiable', ingredients: [{}, { role: 'no longer there', tone: 'warning' }, {}] });
});

test('a timeline whose additions were lost has no verdict', async () => {
  const engine = startEngine();
  await engine.call('open', { evidence: { inputs: inputsOf(scratch().save('log', receiptsOf(1))), isLost: true } });
  await engine.shows({ state: 'unreadable', ingredients: [{ kind: 'lost' }, { kind: 'file' }] });
  expect(engine.overviews.filter(({ verdict }) => verdict)).toEqual([]);
});
