// What follows, for the files' roles and for the receipts' responses, from the digests that matched.
import { uniqueBy } from '../collections';
import type { ClassifiedFile } from '../intake/classify';
import type { Collected } from '../intake/collectInputs';
import { labelOf } from '../intake/inputs';
import type { Entry } from '../model/evidence';
import { coverResponses, type Coverage } from '../responses/coverage';
import { identityOf } from '../sources/source';
import { candidatesIn, outermostBound, type FileMatches } from './matchFiles';

/** A bound archive takes the place of the files in it. */
export function markBound(files: readonly ClassifiedFile[], { bound }: FileMatches): ClassifiedFile[] {
  const marked = files.map((file): ClassifiedFile => {
    const source = outermostBound(file.source, bound);
    if (!source) return file;
    const stepsInside = file.source.name.slice(source.name.length).split('/').length - 1;
    const steps = file.label.split('/');
    const label = steps.slice(0, Math.max(0, steps.length - stepsInside)).join('/') || labelOf(source);
    return { source, label, isNamed: file.isNamed, keys: stepsInside > 0 ? undefined : file.keys, role: 'bound' };
  });
  return uniqueBy(marked, ({ source }) => source);
}

/** `areNamed`: the user supplied responses. */
export function cover(
  entries: Entry[],
  roles: readonly ClassifiedFile[],
  { responses }: Collected,
  matches: FileMatches,
  areNamed: boolean,
): Coverage {
  const supplied = responses.map((file) => ({ ...file, role: 'other' as const, isJson: false }));
  const listed = uniqueBy([...markBound(supplied, matches), ...roles], ({ source }) => identityOf(source));
  // An archive and a file in it can each be the response to a call, though only one of them is listed.
  const sources = new Set(listed.map(({ source }) => source));
  const unlisted = [...matches.bound]
    .filter((source) => !sources.has(source))
    .map((source): ClassifiedFile => ({ source, label: labelOf(source), isNamed: false, role: 'bound' }));
  return coverResponses(
    entries,
    [...listed, ...unlisted].map((file) => ({ file, candidates: candidatesIn(matches.digests, file.source) })),
    areNamed,
  );
}
