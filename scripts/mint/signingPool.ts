import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

export interface SigningJob {
  keyIndex: number;
  message: string;
}

const MOST_THREADS = 8;

/** Signs with ML-DSA-65 on several threads, one batch at a time. */
export class SigningPool {
  private readonly workers: Worker[];

  constructor(secretKeys: Uint8Array[]) {
    this.workers = Array.from(
      { length: Math.min(availableParallelism(), MOST_THREADS) },
      () => new Worker(new URL('./signWorker.mjs', import.meta.url), { workerData: secretKeys, execArgv: [] }),
    );
  }

  /** The signatures, in the order of the jobs. */
  async sign(jobs: SigningJob[]): Promise<Uint8Array[]> {
    const share = Math.ceil(jobs.length / this.workers.length);
    const replies = this.workers.map(async (worker, index) => {
      worker.postMessage(jobs.slice(index * share, (index + 1) * share));
      const [signatures] = await once(worker, 'message');
      return signatures as Uint8Array[];
    });
    return (await Promise.all(replies)).flat();
  }

  async close(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}
