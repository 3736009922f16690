import { cpSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { atExit } from './atExit.mjs';
import { SAMPLE } from './paths.mjs';

/** A folder that lasts as long as this process. Its name has a space, to expose careless quoting. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'receipt inspector ')));
  atExit(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export function copyOfSample() {
  const folder = join(temporaryFolder(), 'sample');
  cpSync(SAMPLE.folder, folder, { recursive: true });
  return folder;
}
