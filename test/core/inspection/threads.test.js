import { appendFileSync, writeFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createSigner, keySet } from '../../../scripts/mint/keys';
import { Inspector } from '../../../src/core/inspection/inspector';
import { Pool } from '../../../src/core/inspection/pool';
import { verifyJson } from '../../../src/core/report/json';
import { summarise } from '../../../src/core/report/summary';
import { built, inspect, problemsOf, trustIn, verdictsOf } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';
import { altered, keys, packOf, receiptsOf } from '../../support/story';

const receipts = receiptsOf(701);
const many = receipts.slice(0, 700);

function poolOf(script = built('worker.js')) {
  const pool = new Pool(script, 2);
  const run = pool.run.bind(pool);
  pool.jobs = 0;
  pool.run = (...job) => (pool.jobs++, run(...job));
  onTestFinished(() => pool.endIdleThreads());
  return pool;
}

describe('threads', () => {
  const jsonOf = (inspection) => [...verifyJson(inspection, summarise(inspection))].join('');

  test.each([
    ['a whole pack', () => packOf(many), 'verified'],
    ['an altered pack', () => JSON.stringify(packOf(many)).replace('"seq":500', '"seq":501'), 'invalid'],
    [
      'a log with a gap, a copy and damage',
      () => `${jsonLines([...many.toSpliced(300, 1), many[5]])}{"payload":{`,
      'unverifiable',
    ],
  ])('give the same result as inline work for %s', async (_, content, verdict) => {
    const [path, pool] = [scratch().save('evidence', content()), poolOf()];
    const [threaded, inline] = [await inspect([path], { keys, pool }), await inspect([path], { keys })];
    expect(pool.jobs).toBeGreaterThan(5);
    expect(threaded.verdict).toBe(verdict);
    expect(jsonOf(threaded)).toBe(jsonOf(inline));
  });

  test('are not started for small work', async () => {
    const pool = poolOf();
    expect((await inspect([packOf(many.slice(0, 20))], { keys, pool })).verdict).toBe('verified');
    expect(pool.jobs).toBe(0);
  });

  test.each([
    ['exits', "require('node:worker_threads').parentPort.on('message', () => process.exit(0))"],
    ['throws', "throw new Error('broken')"],
  ])('leave receipts unverifiable if one %s', async (_, script) => {
    const inspection = await inspect([packOf(many)], { keys, pool: poolOf(scratch().save('worker.cjs', script)) });
    expect([inspection.verdict, ...new Set(verdictsOf(inspection))]).toEqual(['unverifiable', 'unverifiable']);
    expect(problemsOf(inspection.entries[0])).toEqual(['unchecked worker']);
  });

  test('stop when cancelled, and the next inspection is whole', async () => {
    const [inspector, controller] = [new Inspector(poolOf()), new AbortController()];
    const request = { inputs: [{ path: scratch().save('pack', packOf(many)) }] };
    const onProgress = ({ done }) => done > 0 && controller.abort();
    await expect(
      inspector.inspect(request, trustIn({ keys }), { signal: controller.signal, onProgress }),
    ).rejects.toThrow(/abort/);
    expect((await inspector.inspect(request, trustIn({ keys }))).verdict).toBe('verified');
  });
});

describe('inspecting again', () => {
  function follow(content) {
    const [path, inspector] = [scratch().save('evidence', content), new Inspector()];
    return { path, again: (trusted = keys) => inspector.inspect({ inputs: [{ path }] }, trustIn({ keys: trusted })) };
  }

  test('checks only an appended line, yet catches a rewritten one', async () => {
    const { path, again } = follow(jsonLines(many));
    expect(await again()).toMatchObject({ verdict: 'verified', signaturesChecked: 700 });
    appendFileSync(path, jsonLines([receipts[700]]));
    expect(await again()).toMatchObject({ verdict: 'verified', signaturesChecked: 1 });
    writeFileSync(path, jsonLines(receipts.with(3, altered(receipts[3]))));
    const last = await again();
    expect(last).toMatchObject({ verdict: 'invalid', signaturesChecked: 1 });
    expect(verdictsOf(last).indexOf('invalid')).toBe(3);
  });

  test('checks no signature when a key that was used is trusted, or no longer trusted', async () => {
    const { again } = follow(packOf(many.slice(0, 9)));
    expect(await again([])).toMatchObject({ verdict: 'self-consistent', signaturesChecked: 9 });
    expect(await again()).toMatchObject({ verdict: 'verified', signaturesChecked: 0 });
    expect(await again([])).toMatchObject({ verdict: 'self-consistent', signaturesChecked: 0 });
  });

  test('tries a key that has arrived, and forgets one that has gone', async () => {
    const { again } = follow(jsonLines(many.slice(0, 9)));
    expect((await again([keySet(createSigner('other'))])).verdict).toBe('unverifiable');
    expect((await again()).verdict).toBe('verified');
    expect((await again([])).verdict).toBe('unverifiable');
  });

  test('checks the seal of a pack that has changed, though no receipt has', async () => {
    const pack = packOf(many.slice(0, 9));
    const { path, again } = follow(pack);
    await again();
    writeFileSync(path, JSON.stringify({ ...pack, end: '2030-01-01T00:00:00' }));
    const inspection = await again();
    expect([inspection.signaturesChecked, ...problemsOf(inspection)]).toEqual([0, 'fail seal']);
  });

  test('notices a file that is rewritten while it is read', async () => {
    const path = scratch().save('pack', packOf(many.slice(0, 9)));
    const onProgress = ({ done }) => done === 9 && writeFileSync(path, '{}');
    const inspection = await new Inspector().inspect({ inputs: [{ path }] }, trustIn({ keys }), { onProgress });
    expect(problemsOf(inspection)).toEqual(['unchecked file']);
  });
});
