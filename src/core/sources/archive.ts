// The short list by which a tar or zip archive is accepted: plain files and folders, under distinct, plain, relative
// names. What is verified here must be what the user sees after unpacking it with any other tool.
import { cite } from '../text/visible';
import { SKIPPED_FOLDER } from './litter';
import type { Extent } from './source';
import type { Layer, Unpacking } from './unpacking';

export type EntryKind = 'file' | 'folder' | 'link' | 'other';

export const AFTER_THE_END = 'more follows its end, which some tools would unpack and others would not';

export function unpacksDifferently(name: string): string {
  return `its entry ${cite(name)} is written in a way that tools unpack differently`;
}

/** Sorts before any character of a plain name, so that a folder's contents come straight after it. */
const SEPARATOR = '\0';

/** Collects an archive's entries, and the first reason not to accept it. */
export class Catalogue {
  private readonly layer: Required<Omit<Layer, 'problem'>> = { files: [], links: [] };
  private readonly places: { place: string; name: string; kind: EntryKind }[] = [];
  private problem?: string;

  constructor(private readonly unpacking: Unpacking) {}

  /** `aliases` are the names that other tools may read for it. Returns whether its content is wanted. */
  list(name: string, kind: EntryKind, aliases: string[] = []): boolean {
    this.unpacking.count(kind === 'folder' ? 'folders' : 'files', name + aliases.join(''));
    const names = [name, ...aliases];
    if (kind === 'other') this.refuse(`its entry ${cite(name)} is not a plain file or folder`);
    if (!names.every((each) => isPlain(each, kind))) this.refuse(`${cite(name)} in it is not a plain, relative name`);
    for (const place of new Set(names.map(placeOf))) this.places.push({ place, name, kind });
    if (names.every((each) => stepsOf(each).slice(0, -1).includes(SKIPPED_FOLDER))) return false;
    if (kind === 'link') this.layer.links.push(tidied(name));
    return kind === 'file';
  }

  addFile(name: string, extent: Extent): void {
    this.layer.files.push({ name: tidied(name), extent });
  }

  refuse(problem: string): void {
    this.problem ??= problem;
  }

  finish(): Layer {
    this.places.sort((a, b) => (a.place < b.place ? -1 : Number(a.place > b.place)));
    this.places.forEach(({ place, name, kind }, index) => {
      const next = this.places[index + 1];
      if (next?.place === place && (kind !== 'folder' || next.kind !== 'folder'))
        this.refuse(`more than one of its entries would be unpacked as ${cite(tidied(name))}, hiding all but one`);
      else if (kind !== 'folder' && next?.place.startsWith(place + SEPARATOR))
        this.refuse(`its entry ${cite(next.name)} would be written through ${cite(name)}, which is not a folder`);
    });
    return { ...this.layer, problem: this.problem };
  }
}

/** Windows PowerShell separates the names in a zip with backslashes. */
function stepsOf(name: string): string[] {
  return name.split(/[\\/]/).filter((step) => step !== '' && step !== '.');
}

export function tidied(name: string): string {
  return stepsOf(name).join('/');
}

function isPlain(name: string, kind: EntryKind): boolean {
  const isRelative = !/^([\\/]|[a-z]:)/i.test(name) && !stepsOf(name).some((step) => /^[. ]+$/.test(step));
  return isRelative && !/\p{Cc}/u.test(name) && (kind === 'folder' || !/(^|[\\/])\.?$/.test(name));
}

/** The same for two names that macOS or Windows would unpack to one place. */
function placeOf(name: string): string {
  const folded = name.normalize('NFD').toUpperCase().toLowerCase();
  return stepsOf(folded.replace(/[<>:"|?*]/g, '_'))
    .map((step) => step.replace(/(?<![. ])[. ]+$/, ''))
    .join(SEPARATOR);
}
