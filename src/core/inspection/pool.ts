import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Peer, type CallOptions } from '../../peer';
import { LIMITS } from '../limits';
import { Allowance } from './allowance';
import { HEAP_PER_BYTE, heapNeededBy, JOBS, type Jobs } from './jobs';

export interface Runner {
  /** How many jobs to keep under way. */
  readonly lanes: number;
  run<Name extends keyof Jobs>(
    name: Name,
    request: Parameters<Jobs[Name]>[0],
    options?: CallOptions,
  ): Promise<ReturnType<Jobs[Name]>>;
}

/** Starting a thread takes longer than small work does. */
export const INLINE: Runner = {
  lanes: 1,
  async run(name, request, options = {}) {
    await setImmediate();
    options.signal?.throwIfAborted();
    return JOBS[name](request as never, options) as never;
  },
};

interface Thread {
  worker: Worker;
  peer: Peer<Jobs, object>;
  jobs: number;
  idleTimer?: NodeJS.Timeout;
}

class Recycled extends Error {}

const MOST_THREADS = 8;
const IDLE_MS = 10_000;
/** A cancelled job that is still running after this long is stopped with its thread. */
const GRACE_MS = 250;
/** An idle thread never collects its garbage, so a thread ends after a job that may have left this much. */
const HEAVY_BYTES = LIMITS.workingHeapBytes / 4;

/** Threads start when there is work for them, and end when there has been none for a while. */
export class Pool implements Runner {
  readonly lanes: number;
  private readonly threads = new Set<Thread>();
  private readonly heap = new Allowance(LIMITS.workingHeapBytes);

  constructor(
    private readonly script: string,
    private readonly size = Math.min(availableParallelism(), MOST_THREADS),
  ) {
    // With a second job waiting, no thread idles while its reply is handled.
    this.lanes = size * 2;
  }

  /** Lets the threads load while the caller is still finding the work. */
  warmUp(): void {
    while (this.threads.size < this.size) this.rest(this.start());
  }

  /** A job waits until the heap that it may need is free, whichever inspection holds it. */
  run<Name extends keyof Jobs>(
    name: Name,
    request: Parameters<Jobs[Name]>[0],
    options: CallOptions = {},
  ): Promise<ReturnType<Jobs[Name]>> {
    const { signal } = options;
    const bytes = heapNeededBy(name, request);
    return new Promise((resolve, reject) => {
      const stop = (): void => reject(signal?.reason as Error);
      signal?.throwIfAborted();
      signal?.addEventListener('abort', stop);
      this.heap
        .spend(bytes, () => this.dispatch(name, request, options, bytes > HEAVY_BYTES))
        .finally(() => signal?.removeEventListener('abort', stop))
        .then(resolve, reject);
    });
  }

  /** For JSON that has to be parsed on the caller's own thread. It takes its turn like a job. */
  async whenRoomFor<Result>(bytes: number, parse: () => Result): Promise<Result> {
    const needed = HEAP_PER_BYTE.parsed * bytes;
    return needed > HEAVY_BYTES ? this.heap.spend(needed, () => Promise.resolve(parse())) : parse();
  }

  endIdleThreads(): void {
    for (const thread of this.threads) if (thread.jobs === 0) this.end(thread, new Recycled());
  }

  /** Settles only once the job has left its thread, even if it was cancelled. */
  private async dispatch<Name extends keyof Jobs>(
    name: Name,
    request: Parameters<Jobs[Name]>[0],
    { signal, onProgress }: CallOptions,
    isHeavy: boolean,
  ): Promise<ReturnType<Jobs[Name]>> {
    signal?.throwIfAborted();
    const thread = this.leastBusy();
    clearTimeout(thread.idleTimer);
    thread.worker.ref();
    thread.jobs++;
    let grace: NodeJS.Timeout | undefined;
    const stop = (): void => void (grace = setTimeout(() => this.end(thread, new Recycled()), GRACE_MS));
    signal?.addEventListener('abort', stop);
    try {
      return (await thread.peer.call(name, request as never, { onProgress })) as ReturnType<Jobs[Name]>;
    } catch (error) {
      if (!(error instanceof Recycled)) throw error;
    } finally {
      signal?.removeEventListener('abort', stop);
      clearTimeout(grace);
      if (isHeavy) this.end(thread, new Recycled());
      if (--thread.jobs === 0) this.rest(thread);
    }
    return this.dispatch(name, request, { signal, onProgress }, isHeavy);
  }

  private leastBusy(): Thread {
    const [best] = [...this.threads].sort((a, b) => a.jobs - b.jobs);
    return best && (best.jobs === 0 || this.threads.size >= this.size) ? best : this.start();
  }

  private start(): Thread {
    const worker = new Worker(this.script);
    const thread: Thread = { worker, peer: new Peer((message) => worker.postMessage(message), {}), jobs: 0 };
    worker.on('message', (message) => thread.peer.receive(message));
    worker.on('error', (error) => this.end(thread, error));
    worker.on('exit', () => this.end(thread, new Error('its thread stopped')));
    this.threads.add(thread);
    return thread;
  }

  private rest(thread: Thread): void {
    if (!this.threads.has(thread)) return;
    thread.worker.unref();
    thread.idleTimer = setTimeout(() => this.end(thread, new Recycled()), IDLE_MS).unref();
  }

  private end(thread: Thread, reason: Error): void {
    if (!this.threads.delete(thread)) return;
    clearTimeout(thread.idleTimer);
    thread.peer.close(reason);
    void thread.worker.terminate();
  }
}

/** Keeps every lane busy until `next` has no more. After a failure, the other lanes stop at their next job. */
export async function inLanes(runner: Runner, next: () => (() => Promise<void>) | undefined): Promise<void> {
  let hasFailed = false;
  const lane = async (): Promise<void> => {
    try {
      for (let job = next(); job; job = hasFailed ? undefined : next()) await job();
    } catch (error) {
      hasFailed = true;
      throw error;
    }
  };
  await Promise.all(Array.from({ length: runner.lanes }, lane));
}
