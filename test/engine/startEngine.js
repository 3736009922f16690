import { Worker } from 'node:worker_threads';
import { expect, onTestFinished, vi } from 'vitest';
import { Peer } from '../../src/peer';
import { built } from '../support/inspect';
import { scratch } from '../support/scratch';

/** The engine as the extension host runs it. */
export function startEngine(trustFolder = scratch().folder, script = built('engine.js')) {
  const worker = new Worker(script, { workerData: { trustFolder } });
  const overviews = [];
  const handlers = { overview: ({ overview }) => void overviews.push(overview), trustChanged() {}, log() {} };
  const peer = new Peer((message) => worker.postMessage(message), handlers);
  worker.on('message', (message) => peer.receive(message));
  onTestFinished(() => worker.terminate());
  const call = (method, request) => peer.call(method, request && { session: 1, ...request });
  return {
    call,
    overviews,
    open: (...paths) => call('open', { evidence: { inputs: paths.map((path) => ({ path })) } }),
    shows: (expected) => vi.waitFor(() => expect(overviews.at(-1)).toMatchObject(expected), { timeout: 30_000 }),
    rows: async () => (await call('rows', { query: {}, start: 0, count: 100 })).rows,
    async trust(from) {
      const { offer, entries } = await peer.call('offerTrust', from);
      await call('trust', { offer, ids: entries.map(({ id }) => id) });
      return entries;
    },
  };
}
