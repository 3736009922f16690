import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ActaLog, actaKeySet } from '../../scripts/mint/acta';
import { createSigner } from '../../scripts/mint/keys';
import { built } from '../support/inspect';
import { jsonLines, scratch } from '../support/scratch';
import { holdThreads } from './holdThreads';
import { startEngine } from './startEngine';

const signer = createSigner('pending', { algorithm: 'Ed25519' });

/** A log of `count` calls, of which every fourth is a denied `deploy`. Its engine's threads start out held. */
async function openHeld(count, members = {}) {
  const [{ folder }, { save }, log] = [scratch(), scratch(), new ActaLog(signer)];
  cpSync(built(''), folder, { recursive: true });
  const release = holdThreads(folder);
  const engine = startEngine(scratch().folder, join(folder, 'engine.js'));
  const call = (_, n) => log.next({ ...members, ...(n % 4 === 1 && { tool_name: 'deploy', decision: 'deny' }) });
  const path = save('log', `Starting the gateway\n${jsonLines(Array.from({ length: count }, call))}`);
  await engine.trust({ path: scratch().save('keys', actaKeySet(signer)) });
  await engine.open(path);
  const page = (query, start = 0) => engine.call('rows', { query, start, count: 1000 });
  return { engine, path, log, page, release, hold: () => writeFileSync(join(folder, 'hold'), '') };
}

test('filters, search and the next denial work on the rows so far, which have no verdict', async () => {
  const { engine, page, release } = await openHeld(1000);
  await engine.shows({
    state: 'working',
    facets: { tool: [{ value: 'read_file' }, { value: 'deploy' }], verdict: [] },
  });
  for (const query of [{ deniedOnly: true }, { tool: 'deploy' }, { search: 'DEPLOY' }]) {
    const { total, rows } = await page(query);
    expect(total).toBeLessThan(250);
    expect(new Set(rows.map(({ title, verdict }) => `${title} ${verdict}`))).toEqual(new Set(['deploy undefined']));
  }
  for (const query of [{ verdict: 'unsigned' }, { search: 'unsigned' }, { sample: { size: 2, seed: 'a' } }])
    expect((await page(query)).total).toBe(0);
  const { row, index } = await engine.call('locate', { query: {}, denial: 'next' });
  const all = await page({});
  expect([all.total, all.rows[index]]).toMatchObject([1001, { id: row, title: 'deploy' }]);
  const { place } = await engine.call('detail', { row });

  release();
  await engine.shows({ verdict: 'verified', denials: 250 });
  expect((await page({ search: 'deploy' })).total).toBe(250);
  expect(await engine.call('detail', { row })).toMatchObject({ place, row: { verdict: 'verified' } });
});

test('an appended line shows before the earlier ones are checked again, and no verdict does', async () => {
  const { engine, path, log, page, hold, release } = await openHeld(400, { padding: 'x'.repeat(50_000) });
  release();
  await engine.shows({ verdict: 'verified' });
  hold();
  const line = jsonLines([log.next({ tool_name: 'latest' })]);
  writeFileSync(path, readFileSync(path, 'utf8').replace('deploy', 'deplox'), { flag: 'r+' });
  appendFileSync(path, line + line.slice(0, 50));
  await vi.waitFor(async () => expect((await page({ search: 'latest' })).total).toBe(1), { timeout: 30_000 });
  const { rows } = await page({});
  expect([rows.length, rows.at(-1).title, rows.filter(({ verdict }) => verdict)]).toEqual([401, 'latest', []]);
  expect(engine.overviews.at(-1)).toMatchObject({ state: 'working', verdict: undefined });
  const row = rows.at(-1).id;
  expect((await engine.call('detail', { row })).receipts).toMatchObject([{ verdict: undefined, signatureHolds: true }]);

  release();
  await engine.shows({ verdict: 'invalid' });
  await vi.waitFor(
    async () =>
      expect((await engine.call('detail', { row })).row).toMatchObject({ title: 'latest', verdict: 'verified' }),
    { timeout: 30_000 },
  );
});
