import { statSync, unwatchFile, watch, watchFile } from 'node:fs';
import { basename, dirname } from 'node:path';
import { sha256Hex } from '../core/bytes';
import { keyFoldersBeside, keysBeside } from '../core/intake/carriedKeys';
import { recordId } from '../core/keys/key';
import { stampOf, unlessUnreadable } from '../core/sources/source';

const SETTLE_MS = 80;
const POLL_MS = 1000;

/** Calls back soon after a file, or anything in a folder, changes. Returns the way to stop. */
export function watchPath(path: string, onChange: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  let reported: string | undefined;
  const changed = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      reported = stampOfFile(path);
      onChange();
    }, SETTLE_MS);
  };
  let watcher = listen(path, changed);
  // Polling catches what events miss: links, network drives, and a folder that is replaced along with its watcher.
  const polled = (): void => {
    watcher?.close();
    watcher = listen(path, changed);
    // A change that an event has told of would otherwise be verified twice.
    if (reported === undefined || reported !== stampOfFile(path)) changed();
  };
  watchFile(path, { interval: POLL_MS }, polled);
  return () => {
    clearTimeout(timer);
    unwatchFile(path, polled);
    watcher?.close();
  };
}

/** Calls back when the key files beside a file say something new, such as a revocation. */
export function watchKeysBeside(path: string, onChange: () => void): () => void {
  const read = (): string =>
    sha256Hex(
      keysBeside([path])
        .map((key) => sha256Hex(recordId(key)))
        .join(),
    );
  let known = read();
  const stops = keyFoldersBeside(path).map((folder) =>
    watchPath(folder, () => {
      const before = known;
      known = read();
      if (known !== before) onChange();
    }),
  );
  return () => stops.forEach((stop) => stop());
}

/** A folder has none, since its own times say nothing of the files in it. */
function stampOfFile(path: string): string | undefined {
  const stats = unlessUnreadable(undefined, () => statSync(path));
  return stats?.isFile() ? stampOf(stats) : undefined;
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
