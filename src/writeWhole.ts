import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes a file of the user's profile by rename, so that neither a crash nor another window sees half of it. */
export function writeWhole(path: string, text: string): void {
  const temporary = join(dirname(path), `${randomUUID()}.tmp`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(temporary, text, { flush: true });
  renameSync(temporary, path);
}
