import { statSync, unwatchFile, watch, watchFile } from 'node:fs';
import { basename, dirname } from 'node:path';

const SETTLE_MS = 80;
const POLL_MS = 1000;

/** Calls back soon after a file, or anything in a folder, changes. Returns the way to stop. */
export function watchPath(path: string, onChange: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  const changed = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      onChange();
    }, SETTLE_MS);
  };
  // Polling catches what events miss: links, network drives, and a folder that is replaced.
  watchFile(path, { interval: POLL_MS }, changed);
  const watcher = listen(path, changed);
  return () => {
    clearTimeout(timer);
    unwatchFile(path, changed);
    watcher?.close();
  };
}

/** A file is watched through its folder, since editors save by replacing it. */
function listen(path: string, changed: () => void): { close(): void } | undefined {
  try {
    const isFolder = statSync(path).isDirectory();
    const watcher = watch(
      isFolder ? path : dirname(path),
      (_, name) => (isFolder || name === basename(path)) && changed(),
    );
    return watcher.on('error', changed);
  } catch {
    return undefined;
  }
}
