const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Holds an interrupt back until the work has cleaned up after itself, and then lets it end the process. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (name: NodeJS.Signals): void => controller.abort(name);
  for (const name of SIGNALS) process.once(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason);
  }
}
