import { getHeapStatistics } from 'node:v8';
import type { Inspection, Trust } from '../core/inspection/inspector';
import { Inspector } from '../core/inspection/inspector';
import type { Watching } from '../core/inspection/progress';
import type { Request } from '../core/intake/collectInputs';
import { inMiB, InputError, LIMITS } from '../core/limits';

const CHECK_MS = 50;
/** Telling garbage from what is kept takes a collection, so one is forced only this far past the limit. */
const SLACK = 1.25;

/** An idle thread never collects its garbage, so a closed quarter's receipts would stay for good. It opens no port. */
export async function collectGarbage(): Promise<void> {
  const { Session } = await import('node:inspector');
  const session = new Session();
  session.connect();
  await new Promise((resolve) => session.post('HeapProfiler.collectGarbage', () => setImmediate(resolve)));
  session.disconnect();
}

export function usedHeapBytes(): number {
  return getHeapStatistics().used_heap_size;
}

/** Refuses its evidence, with an InputError, once the engine keeps more than its share of the editor's heap. */
export class GuardedInspector extends Inspector {
  override async inspect(request: Request, trust: Trust, watching: Watching = {}): Promise<Inspection> {
    const full = new AbortController();
    const signal = AbortSignal.any([full.signal, ...(watching.signal ? [watching.signal] : [])]);
    const stopWatching = watchHeap(() => full.abort(tooLarge()));
    try {
      const inspection = await super.inspect(request, trust, { ...watching, signal });
      full.signal.throwIfAborted();
      return inspection;
    } finally {
      stopWatching();
      if (full.signal.aborted) {
        this.forget();
        setImmediate(() => void collectGarbage());
      }
    }
  }
}

function watchHeap(onFull: () => void): () => void {
  let isCollecting = false;
  const check = async (): Promise<void> => {
    if (isCollecting || usedHeapBytes() <= LIMITS.keptHeapBytes * SLACK) return;
    isCollecting = true;
    await collectGarbage();
    isCollecting = false;
    if (usedHeapBytes() > LIMITS.keptHeapBytes) onFull();
  };
  const timer = setInterval(() => void check(), CHECK_MS);
  return () => clearInterval(timer);
}

function tooLarge(): InputError {
  return new InputError(
    `This was not verified: with the other open timelines, it needs more than the editor’s limit of ${inMiB(LIMITS.keptHeapBytes)} of memory. ` +
      'Close other timelines, open fewer files, or run “receipt-inspector verify” on the command line.',
  );
}
