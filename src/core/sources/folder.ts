import { lstatSync, opendirSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import { InputError, LIMITS } from '../limits';
import type { Pace } from '../pace';
import { formatCount } from '../text/visible';
import { SKIPPED_FOLDER } from './litter';
import { causeOf, fileSource, type Source } from './source';

export interface Listing {
  files: Source[];
  /** Links and devices, which are never followed or read. */
  skipped: string[];
  /** The paths of a folder and those within it. */
  folders: string[];
  /** Part of it could not be listed. */
  damaged?: boolean;
}

export async function listFolder(root: string, name: string, pace: Pace): Promise<Listing> {
  const listing: Listing = { files: [], skipped: [], folders: [] };
  const paths: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    try {
      for (const entry of entriesOf(join(root, folder))) {
        const path = join(folder, entry.name);
        if (entry.isFile()) paths.push(path);
        else if (!entry.isDirectory()) listing.skipped.push(path);
        else if (entry.name !== SKIPPED_FOLDER) folders.push(path);
        if (paths.length > LIMITS.items) {
          throw new InputError(`it holds more than the limit of ${formatCount(LIMITS.items)} files`);
        }
        if (pace.due) await pace.rest();
      }
    } catch (error) {
      if (folder === '' || error instanceof InputError) throw error;
      listing.damaged = Boolean(causeOf(error));
    }
  }
  for (const path of paths.sort()) {
    try {
      const stats = lstatSync(join(root, path));
      if (stats.isFile()) listing.files.push(fileSource(join(root, path), stats, join(name, path)));
      else listing.skipped.push(path);
    } catch (error) {
      listing.damaged = Boolean(causeOf(error));
    }
    if (pace.due) await pace.rest();
  }
  return { ...listing, folders: folders.map((folder) => join(root, folder)) };
}

export function* entriesOf(folder: string): Generator<Dirent> {
  const directory = opendirSync(folder, { bufferSize: 256 });
  try {
    for (let entry = directory.readSync(); entry; entry = directory.readSync()) yield entry;
  } finally {
    directory.closeSync();
  }
}
