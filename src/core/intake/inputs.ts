import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { InputError, LIMITS } from '../limits';
import type { Pace } from '../pace';
import type { Archive } from '../sources/archive';
import { isClutter, listFolder, type Listing } from '../sources/folder';
import { causeOf, fileSource, textSource, type Source } from '../sources/source';
import { listOf, visible } from '../text/visible';
import { note, unchecked, type Check } from '../model/verdict';
import { headOf, mayHoldEvidence, packagingOf } from './quickTests';

/** A file or folder on disk, or text from an editor. `beside` is where that text's file is. */
export type Input = { path: string } | { name: string; text: string; beside?: string };

export interface Opened {
  /** The file itself. Absent for a folder. */
  source?: Source;
  /** For a folder or an archive. */
  members?: Source[];
  folders?: string[];
  checks: Check[];
}

export function labelOf(input: Input | Source): string {
  return visible('path' in input ? basename(resolve(input.path)) : (input.name.split(/[\\/]/).at(-1) ?? ''), 120);
}

export function sourceOf(input: Input): Source {
  if (!('path' in input)) return textSource(input.name, input.text);
  const stats = statSync(input.path);
  if (!stats.isFile()) throw new InputError(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  return fileSource(resolve(input.path), stats, input.path);
}

/** Opens files, folders and archives. An archive stays unpacked until it changes or this is closed. */
export class Opener {
  private readonly archives = new Map<string, { stamp: string; archive: Archive }>();

  async open(input: Input, pace: Pace, signal?: AbortSignal): Promise<Opened> {
    if ('path' in input && statSync(input.path).isDirectory()) {
      return describe(await listFolder(resolve(input.path), input.path, pace), labelOf(input));
    }
    const source = sourceOf(input);
    const packaging = packagingOf(headOf(source));
    if (packaging !== 'tar' && packaging !== 'gzip') return { source, checks: [] };
    if (source.size > LIMITS.fileBytes) throw new InputError('it is larger than the limit of 4 GiB');
    let held = this.archives.get(source.name);
    if (held?.stamp !== source.stamp) {
      this.archives.delete(source.name);
      held?.archive.close();
      // Loaded only here, since most runs meet no archive.
      const { unpack } = await import('../sources/archive');
      held = { stamp: source.stamp, archive: await unpack(source, packaging === 'gzip', signal) };
      this.archives.set(source.name, held);
    }
    return { source, ...describe(held.archive, labelOf(input)) };
  }

  close(): void {
    for (const { archive } of this.archives.values()) archive.close();
    this.archives.clear();
  }
}

function describe({ files, folders, skipped, repeated, damaged }: Listing, label: string): Opened {
  const checks: Check[] = [];
  if (damaged) checks.push(unchecked('file', `Part of ${label} cannot be read: it is damaged, cut short or locked.`));
  if (repeated.length > 0) {
    const message = `${label} holds more than one entry named ${listOf(repeated)}. Unpacking it would hide all but the last.`;
    checks.push(unchecked('file', message, undefined, 'Ask for an archive in which every name is used once.'));
  }
  if (skipped.length > 0)
    checks.push(note('file', `Links and devices in ${label} were not followed: ${listOf(skipped)}.`));
  const isJunk = (source: Source): boolean => isClutter(source) && !mayHoldEvidence(source);
  return { members: files.filter((source) => !isJunk(source)), folders, checks };
}

export function responseFrom(input: Input): Source {
  try {
    return sourceOf(input);
  } catch (error) {
    throw new InputError(`${labelOf(input)} cannot be read: ${causeOf(error)}.`);
  }
}
