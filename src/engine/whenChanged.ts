import { statSync } from 'node:fs';
import { stampOf, unlessUnreadable } from '../core/sources/source';
import { watchPath } from './watch';

const POLL_MS = 500;

/** Resolves once the file is no longer as it is now, or the signal ends the wait. The file need not exist. */
export function whenChanged(path: string, signal: AbortSignal): Promise<void> {
  const stamp = (): string => unlessUnreadable('', () => stampOf(statSync(path)));
  const before = stamp();
  return new Promise((resolve) => {
    const finish = (): void => {
      unwatch();
      clearInterval(timer);
      resolve();
    };
    const check = (): void => (stamp() === before ? undefined : finish());
    const unwatch = watchPath(path, check);
    // A watcher takes a moment to start, and would miss a file that is created in that moment.
    const timer = setInterval(check, POLL_MS);
    signal.addEventListener('abort', finish);
  });
}
