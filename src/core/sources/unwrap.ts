import { InputError, LIMITS } from '../limits';
import type { Pace } from '../pace';
import { openDockerLog } from './dockerLog';
import { isLitter } from './litter';
import { asSaved, causeOf, type Source, type Wrapping } from './source';
import { Spool } from './spool';
import { noUsage, Unpacking, WRAPPING_LIMITS, type Layer, type Usage } from './unpacking';
import { openUtf16 } from './utf16';
import { firstBytesOf, obstacleIn, wrappingOf } from './wrappings';

/** What one file holds, once every wrapping is off. */
export interface Contents {
  /** Without litter. An archive that is not accepted is among them with its `problem`, beside what could be read of it. */
  files: Source[];
  /** The links in its archives, which are never followed. */
  links: string[];
  isArchive: boolean;
}

/** Most runs meet no archive, so the libraries are loaded only for one. */
const OPENERS: Record<Wrapping, (source: Source, unpacking: Unpacking) => Promise<Layer>> = {
  zip: async (...work) => (await import('./zip')).openZip(...work),
  tar: async (...work) => (await import('./tar')).openTar(...work),
  gzip: async (...work) => (await import('./inflate')).openGzip(...work),
  'utf-16': openUtf16,
  docker: openDockerLog,
};

/** The spool is not started afresh to win back less than this. */
const TOLERATED_WASTE = 64 * 1024 * 1024;

interface Remembered {
  stamp: string;
  contents: Contents;
  used: Usage;
}

/** Takes the wrappings off the files of one body of evidence. A file stays unwrapped until it changes. */
export class Unwrapper {
  private readonly spool = new Spool();
  private current = new Map<string, Remembered>();
  private earlier = new Map<string, Remembered>();
  private used = noUsage();

  /** Starts another reading of the evidence. The files of earlier readings may no longer be read. */
  restart(): void {
    if (this.spool.size > 2 * this.used.bytes + TOLERATED_WASTE) this.close();
    [this.earlier, this.current, this.used] = [this.current, new Map(), noUsage()];
  }

  /** A file that cannot be unwrapped is given back with its `problem`. */
  async unwrap(source: Source, pace: Pace): Promise<Contents> {
    const { name, stamp } = source;
    const counted = this.current.get(name);
    if (counted?.stamp === stamp) return counted.contents;
    const known = this.earlier.get(name);
    if (known?.stamp === stamp) return this.remember(name, known);
    const start = this.spool.size;
    const unpacking = new Unpacking(source.size, this.used, this.spool, pace);
    try {
      const contents: Contents = { files: [], links: [], isArchive: false };
      await peel(source, 0, unpacking, contents);
      return this.remember(name, { stamp, contents, used: unpacking.used });
    } catch (error) {
      this.spool.truncate(start);
      // The work counts although nothing is kept, or a folder of bombs would take as long as its maker liked.
      this.used.bytes += unpacking.used.bytes;
      return { files: [{ ...source, problem: causeOf(error) }], links: [], isArchive: false };
    }
  }

  close(): void {
    this.spool.close();
    this.current.clear();
    this.earlier.clear();
  }

  private remember(name: string, remembered: Remembered): Contents {
    this.current.set(name, remembered);
    for (const kind of ['bytes', 'files', 'folders'] as const) this.used[kind] += remembered.used[kind];
    return remembered.contents;
  }
}

async function peel(source: Source, depth: number, unpacking: Unpacking, contents: Contents): Promise<void> {
  const head = firstBytesOf(source);
  const wrapping = wrappingOf(source, head);
  const keep = (problem?: string): void => void contents.files.push(problem ? { ...source, problem } : source);
  if (!wrapping) return isLitter(source, head) ? undefined : keep(obstacleIn(source, head));
  if (depth === WRAPPING_LIMITS.depth) return keep(`it lies deeper than the limit of ${depth} wrappings`);
  if (source.size > LIMITS.fileBytes) throw new InputError('it is larger than the limit of 4 GiB');
  const { files, links = [], problem } = await OPENERS[wrapping](source, unpacking);
  // A tar inside a gzip file that is cut short is cut short too, which need not be said twice.
  const isNews = problem !== undefined && !(source.unwrapped?.from.problem && asSaved(source) !== source);
  const unwrapped = { from: isNews ? { ...source, problem } : source, wrapping };
  if (isNews) contents.files.push(unwrapped.from);
  for (const link of links) contents.links.push(`${source.name}/${link}`);
  for (const [index, { name, extent }] of files.entries()) {
    const names = name === undefined ? source.name : `${source.name}/${name}`;
    await peel(
      { ...extent, name: names, stamp: `${source.stamp}@${index}`, unwrapped },
      depth + 1,
      unpacking,
      contents,
    );
    if (unpacking.pace.due) await unpacking.pace.rest();
  }
  contents.isArchive ||= wrapping === 'zip' || wrapping === 'tar';
}
