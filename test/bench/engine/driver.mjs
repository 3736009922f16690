import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';

const INSPECTED = /^Inspected \d+ receipts in \d+ ms; (\d+) signatures checked/;
const PATIENCE_MS = 30 * 60_000;
const ROWS_IN_VIEW = 20;

/** The rows that the webview asks for at a time. */
export const PAGE = 64;

/** Lends `work` a new engine thread with an empty trust store, driven as the extension drives it. */
export async function withEngine(dist, work) {
  const { Peer } = await import(pathToFileURL(join(dist, 'peer.mjs')));
  const worker = new Worker(join(dist, 'engine.js'), { workerData: { trustFolder: temporaryFolder() } });
  try {
    return await work(new Driver(worker, Peer));
  } finally {
    await worker.terminate();
  }
}

class Driver {
  #events = new EventEmitter().setMaxListeners(0);
  #worker;
  #peer;
  #lastSession = 0;

  constructor(worker, Peer) {
    this.#worker = worker;
    let ended;
    this.#peer = new Peer((message) => worker.postMessage(message), {
      overview: ({ session, overview }) => {
        this.#events.emit(`overview ${session}`, overview);
        if (overview.state === 'done') ended = { session, overview };
        else if (overview.state !== 'working') this.#events.emit('error', new Error(overview.headline));
      },
      // A log line names no session, but comes straight after that session's last overview.
      log: ({ line }) => {
        const signatures = INSPECTED.exec(line)?.[1];
        if (signatures) this.#events.emit(`done ${ended.session}`, { ...ended, signatures: Number(signatures) });
      },
      trustChanged: () => undefined,
      decidedCallsChanged: () => undefined,
    });
    worker.on('message', (message) => this.#peer.receive(message));
  }

  call(method, request) {
    return this.#peer.call(method, request);
  }

  /** `done` gives the overview and the number of signatures that were checked. */
  open(evidence) {
    const session = ++this.#lastSession;
    const done = this.#next(`done ${session}`);
    return { session, done: this.call('open', { session, evidence }).then(() => done) };
  }

  /** The same, for the inspection that `change` sets off. */
  async after(session, change) {
    const [inspection] = await Promise.all([this.#next(`done ${session}`), change()]);
    return inspection;
  }

  /** Like the webview, asks for rows at each overview. Resolves with the first page that `isAwaited`. */
  async pageWhen(session, { query = {}, start = 0 }, isAwaited) {
    for (let news = this.#next(`overview ${session}`); ;) {
      await news;
      news = this.#next(`overview ${session}`, { mayLapse: true });
      const page = await this.call('rows', { session, query, start, count: PAGE });
      if (isAwaited(page)) return page;
    }
  }

  /** Resolves when a screenful shows calls, not placeholders. */
  firstRows(session) {
    const areCalls = (rows) => rows.length > 0 && rows.slice(0, ROWS_IN_VIEW).every(({ kind }) => kind === 'call');
    return this.pageWhen(session, {}, ({ rows }) => areCalls(rows));
  }

  async trust(path) {
    const { offer, entries } = await this.call('offerTrust', { path });
    await this.call('trust', { offer, ids: entries.map(({ id }) => id) });
  }

  /** Thread ids count up through the whole process, so a new one tells how many the engine has taken. */
  async threadsStarted() {
    const marker = new Worker('', { eval: true });
    const started = marker.threadId - this.#worker.threadId - 1;
    await marker.terminate();
    return started;
  }

  #next(name, { mayLapse = false } = {}) {
    const event = once(this.#events, name, { signal: AbortSignal.timeout(PATIENCE_MS) }).then(([value]) => value);
    if (mayLapse) event.catch(() => undefined);
    return event;
  }
}

export function assertAll({ overview }, verdict, count) {
  assert.deepEqual([overview.verdict, overview.counts], [verdict, [{ value: verdict, count }]], overview.headline);
}
