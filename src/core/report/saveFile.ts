import { randomUUID } from 'node:crypto';
import { createWriteStream, renameSync, statSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../limits';
import { causeOf, fileSource, type Source } from '../sources/source';
import { visible } from '../text/visible';

export interface Saving {
  /** Such as "report". */
  what: string;
  /** Whether the file that is there already is an earlier one of this kind. No other is replaced. */
  mayReplace?(existing: Source): boolean;
  content(): Promise<Iterable<string | Uint8Array>> | Iterable<string | Uint8Array>;
  /** Sees the finished file before it takes its place, and throws to refuse it. */
  check?(path: string): Promise<void>;
  signal?: AbortSignal;
}

/** Streams a file into place. After a failure or an abort, nothing has changed and nothing is left behind. */
export async function saveFile(path: string, saving: Saving): Promise<void> {
  const { what, mayReplace, content, signal } = saving;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) throw new InputError('it is a folder');
    // A pipe or a device cannot be replaced, only written to.
    if (stats && !stats.isFile()) return await pipeline(await content(), createWriteStream(path), { signal });
    if (stats?.size && !mayReplace?.(fileSource(path, stats)))
      throw new InputError(`a file ${mayReplace ? `that is not a ${what} ` : ''}is there already`);
    await replaceFile(path, await content(), saving);
  } catch (error) {
    const cause = causeOf(error).replace('it does not exist', 'its folder does not exist');
    throw Object.assign(new InputError(`The ${what} cannot be written to ${visible(path)}: ${cause}.`), {
      cause: error,
    });
  }
}

async function replaceFile(
  path: string,
  pieces: Iterable<string | Uint8Array>,
  { check, signal }: Saving,
): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  const file = await open(temporary, 'wx');
  try {
    await pipeline(pieces, file.createWriteStream(), { signal });
    await check?.(temporary);
    renameSync(temporary, path);
  } catch (error) {
    await file.close();
    await rm(temporary, { force: true });
    throw error;
  }
}
