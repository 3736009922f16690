import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ActaLog, actaKeySet } from '../../../scripts/mint/acta';
import { createSigner } from '../../../scripts/mint/keys';
import { Inspector } from '../../../src/core/inspection/inspector';
import { heapNeededBy } from '../../../src/core/inspection/jobs';
import { Pool } from '../../../src/core/inspection/pool';
import { sourceOf } from '../../../src/core/intake/inputs';
import { LIMITS } from '../../../src/core/limits';
import { verifyJson } from '../../../src/core/report/json';
import { summarise } from '../../../src/core/report/summary';
import { built, inspect, problemsOf, trustIn, verdictsOf } from '../../support/inspect';
import { jsonLines, scratch } from '../../support/scratch';

const signer = createSigner('scale', { algorithm: 'Ed25519' });
const keys = [actaKeySet(signer)];

describe('the values in one receipt', () => {
  const holding = (count) => new ActaLog(signer).next({ list: Array(count).fill(0) });
  const overfull = holding(LIMITS.receiptValues);

  test('may come close to the limit', async () => {
    expect((await inspect([holding(LIMITS.receiptValues - 100)], { keys })).verdict).toBe('verified');
  });

  test.each([
    ['by itself', overfull],
    ['in a bundle', { receipts: [overfull] }],
    [
      'where only parsing shows that it is one',
      { text: JSON.stringify(overfull).replace('"signature":', '"signature"  :') },
    ],
  ])('are refused past it, %s', async (_, file) => {
    const { verdict, entries } = await inspect([file], { keys });
    expect([verdict, ...problemsOf(entries[0])]).toEqual(['unverifiable', 'unchecked limit']);
    expect(entries[0].checks[0].message).toContain('250,000 values');
  });

  test('are no limit on an export that has a signature further in', async () => {
    const run = {
      run: { id: 'arun_1', state: 'paused' },
      suspension: { pending: [{ name: 'tool', signature: 'a'.repeat(64), list: overfull.payload.list }] },
    };
    expect((await inspect([run])).verdict).toBe('unsigned');
  });
});

describe('unreadable records with one finding', () => {
  const log = new ActaLog(signer);
  const [first, second, third] = [log.next(), log.next(), log.next()];
  const noise = Array.from({ length: 1000 }, (_, n) => `{"n":${n}}\n{"error":${n}}\n`).join('');

  test('are listed up to a hundred in a file, and the rest counted', async () => {
    const inspection = await inspect([{ text: jsonLines([first]) + noise + jsonLines([second]) }], { keys });
    const json = JSON.parse([...verifyJson(inspection, summarise(inspection))].join(''));
    expect(json).toMatchObject({ verdict: 'unverifiable', counts: { verified: 2, unverifiable: 2000 } });
    expect(json.summary).toMatch(/^2,000 of 2,002 receipts could not be verified/);
    expect(json.receipts).toHaveLength(202);
    expect(json.receipts.filter(({ verdict }) => verdict === 'verified').map(({ record }) => record)).toEqual([
      1, 2002,
    ]);
    expect(json.checks.filter(({ code }) => code === 'format').map(({ message }) => message)).toEqual([
      expect.stringMatching(/900 more records of file1.json, from record 202 on.*not a receipt or an export/),
      expect.stringMatching(/900 more records of file1.json, from record 203 on.*error reply/),
    ]);
  });

  test('may still hide a receipt that seems to be missing', async () => {
    const inspection = await inspect([{ text: noise + jsonLines([first, { n: 0 }, third]) }], { keys });
    expect(inspection.verdict).toBe('unverifiable');
    expect(verdictsOf(inspection)).not.toContain('invalid');
  });
});

describe('a pool', () => {
  // Each job waits until `waitsFor` have started, and answers with how many were under way.
  const COUNTING = `
    const { parentPort, threadId } = require('node:worker_threads');
    parentPort.on('message', ({ id, request: { counts, waitsFor } }) => {
      const running = Atomics.add(counts, 0, 1) + 1;
      Atomics.add(counts, 1, 1);
      while (Atomics.load(counts, 1) < waitsFor);
      Atomics.sub(counts, 0, 1);
      parentPort.postMessage({ kind: 'reply', id, reply: { running, threadId } });
    });`;

  function start(script = scratch().save('worker.cjs', COUNTING)) {
    const [pool, counts] = [new Pool(script, 2), new Int32Array(new SharedArrayBuffer(8))];
    onTestFinished(() => pool.endIdleThreads());
    const parse = (bytes, waitsFor, signal) =>
      pool.run('verifyBatch', { batch: { spans: [{ start: 0, end: bytes }] }, counts, waitsFor }, { signal });
    return { pool, counts, parse };
  }

  test('runs light jobs together', async () => {
    const { parse } = start();
    const replies = await Promise.all([parse(1000, 2), parse(1000, 2)]);
    expect(replies.map(({ running }) => running).sort()).toEqual([1, 2]);
  });

  test('runs heavy jobs alone and in turn, each on a new thread, and drops one that is cancelled', async () => {
    const [{ parse, counts }, controller, order] = [start(), new AbortController(), []];
    const job = (name, bytes, signal) => parse(bytes, 0, signal).then((reply) => (order.push(name), reply));
    const heavy = [job('first', LIMITS.documentBytes), job('second', LIMITS.receiptBytes)];
    const cancelled = job('cancelled', LIMITS.receiptBytes, controller.signal);
    heavy.push(job('third', LIMITS.documentBytes));
    const light = job('light', 1000);
    controller.abort();
    await expect(cancelled).rejects.toThrow(/abort/);
    const replies = await Promise.all([...heavy, light]);
    expect([order, counts[1]]).toEqual([['first', 'second', 'third', 'light'], 4]);
    expect(new Set(replies.map(({ threadId }) => threadId)).size).toBe(4);
  });

  test('makes the large members of a pack wait for a heavy job', async () => {
    const { pool, counts, parse } = start();
    const order = [];
    const heavy = parse(LIMITS.documentBytes, 2).then(() => order.push('job'));
    const whenRoomFor = pool.whenRoomFor.bind(pool);
    pool.whenRoomFor = (bytes, work) => {
      const parsed = whenRoomFor(bytes, () => (order.push(Atomics.load(counts, 0) === 0 && 'alone'), work()));
      order.push('asked');
      Atomics.add(counts, 1, 1);
      return parsed;
    };
    await Promise.all([heavy, inspect([{ note: 'x'.repeat(8_000_000), receipts: [{ payload: {} }] }], { pool })]);
    expect(order.filter((step) => step !== 'job')).toEqual(['asked', 'alone']);
  });

  test('weighs a gzipped response by what it may unpack to', () => {
    const [{ save }, text] = [scratch(), '0'.repeat(1_000_000)];
    const needed = (content) => heapNeededBy('compare', { source: sourceOf({ path: save('response', content) }) });
    expect(needed(gzipSync(text))).toBeGreaterThanOrEqual(needed(text));
  });

  test('hashes a large log again, and finds a rewritten line among those that it knows', async () => {
    const log = new ActaLog(signer);
    const lines = jsonLines(Array.from({ length: 60 }, (_, n) => log.next({ n, padding: 'x'.repeat(90_000) })));
    const [{ save }, inspector] = [scratch(), new Inspector(start(built('worker.js')).pool)];
    const again = (text) => inspector.inspect({ inputs: [{ path: save('log', text) }] }, trustIn({ keys }));
    await again(lines);
    const inspection = await again(lines.replace('"n":31,', '"n":13,') + jsonLines([log.next()]));
    expect([inspection.signaturesChecked, verdictsOf(inspection).indexOf('invalid')]).toEqual([2, 31]);
  });
});
