import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 20;

/** Lets a long loop give way to its thread's other work, and stop when cancelled. */
export class Pace {
  private resumedAt = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  get due(): boolean {
    return performance.now() - this.resumedAt > SLICE_MS;
  }

  async rest(): Promise<void> {
    await setImmediate();
    this.signal?.throwIfAborted();
    this.resumedAt = performance.now();
  }
}
