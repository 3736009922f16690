import { statSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { InputError } from '../limits';
import type { Pace } from '../pace';
import { listFolder } from '../sources/folder';
import { nameOfPipe, pipedSource } from '../sources/pipes';
import { causeOf, fileSource, textSource, type Source } from '../sources/source';
import { Unwrapper } from '../sources/unwrap';
import { listOf, visible } from '../text/visible';
import { note, unchecked, type Check } from '../model/verdict';

/** A file or folder on disk, or text from an editor. `beside` is where that text's file is. */
export type Input =
  { path: string } | { name: string; text: string; beside?: string; editor?: { uri: string; isSelection?: boolean } };

export interface Opened {
  /** An archive itself, or the content of any other file. Absent for a folder. */
  source?: Source;
  /** For a folder or an archive: its files at any depth, each without its wrappings. */
  members?: Source[];
  folders?: string[];
  checks: Check[];
}

export function labelOf(input: Input | Source): string {
  return visible(
    'path' in input
      ? (nameOfPipe(input.path) ?? basename(resolve(input.path)))
      : (input.name.split(/[\\/]/).at(-1) ?? ''),
    120,
  );
}

/** The bytes of a file as they are, with no wrapping taken off. */
export function sourceOf(input: Input): Source {
  if (!('path' in input)) return textSource(input.name, input.text);
  const piped = pipedSource(input.path);
  if (piped) return piped;
  const stats = statSync(input.path);
  if (!stats.isFile()) throw new InputError(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  return fileSource(resolve(input.path), stats, input.path);
}

/** Opens files, folders and archives, and takes off their wrappings. What it gives can be read until it is closed. */
export class Opener {
  private readonly unwrapper = new Unwrapper();

  /** Call before each reading of the evidence, so that the limits count only what that reading opens. */
  restart(): void {
    this.unwrapper.restart();
  }

  async open(input: Input, pace: Pace, signal?: AbortSignal): Promise<Opened> {
    signal?.throwIfAborted();
    if ('path' in input && !pipedSource(input.path) && statSync(input.path).isDirectory())
      return this.openFolder(input.path, pace);
    const source = sourceOf(input);
    const { files, links, isArchive } = await this.unwrapper.unwrap(source, pace);
    const checks = noteLinks(links, source.name, labelOf(input));
    const [content] = files;
    const isOneFile = files.length === 1 && (!isArchive || content?.name === source.name);
    return isOneFile ? { source: content, checks } : { source, members: files, checks };
  }

  close(): void {
    this.unwrapper.close();
  }

  private async openFolder(path: string, pace: Pace): Promise<Opened> {
    const { files, folders, skipped, damaged } = await listFolder(resolve(path), path, pace);
    const members: Source[] = [];
    const links = skipped.map((name) => join(path, name));
    for (const file of files) {
      const contents = await this.unwrapper.unwrap(file, pace);
      for (const member of contents.files) members.push(member);
      for (const link of contents.links) links.push(link);
      if (pace.due) await pace.rest();
    }
    const label = labelOf({ path });
    const checks = noteLinks(links, path, label);
    if (damaged) checks.push(unchecked('file', `Part of ${label} cannot be read: it is damaged, cut short or locked.`));
    return { members, folders, checks };
  }
}

function noteLinks(links: string[], within: string, label: string): Check[] {
  if (links.length === 0) return [];
  const names = links.map((link) => relative(within, link));
  return [note('file', `Links and devices in ${label} were not followed: ${listOf(names)}.`)];
}

export function responseFrom(input: Input): Source {
  try {
    return sourceOf(input);
  } catch (error) {
    throw new InputError(`${labelOf(input)} cannot be read: ${causeOf(error)}.`);
  }
}
