// What an inspection made of each file, under the input that the file came from.
import { dirname } from 'node:path';
import { groupBy } from '../core/collections';
import type { Inspection } from '../core/inspection/inspector';
import type { FileRole } from '../core/intake/classify';
import { wrappersOf, type Source } from '../core/sources/source';
import { formatCount, plural } from '../core/text/visible';
import type { Ingredient } from '../protocol';

export type Roles = Pick<Ingredient, 'role' | 'tone' | 'members'>;

const SHOWN_MEMBERS = 200;

/** The words for one file and for several, in the order in which a folder's files are listed. */
const WORDS: Record<FileRole, [string, string]> = {
  suspect: ['could not be read', 'unread'],
  receipts: ['receipts', 'of receipts'],
  trace: ['unsigned trace', 'of traces'],
  keys: ['keys', 'of keys'],
  policy: ['policy', 'of policy'],
  bound: ['matches a signed digest', 'matched'],
  report: ['earlier report', 'of reports'],
  other: ['not checked', 'not checked'],
};

/** `names` are the paths of the inputs, or the names of those that are text. */
export function rolesByInput({ roles }: Inspection, names: ReadonlySet<string>): Map<string, Roles> {
  const described = [...groupBy(roles, ({ source }) => inputOf(source, names))].map(
    ([name, files]): [string, Roles] => {
      const tone = files.some(({ role }) => role === 'suspect') ? 'warning' : 'neutral';
      const [first] = files;
      if (files.length === 1 && first?.source.name === name) return [name, { role: WORDS[first.role][0], tone }];
      const byRole = groupBy(files, ({ role }) => role);
      const groups = (Object.keys(WORDS) as FileRole[]).flatMap((role) => {
        const own = byRole.get(role);
        return own ? { own, words: WORDS[role] } : [];
      });
      const counts = groups.map(
        ({ own, words }, at) => `${at ? formatCount(own.length) : plural(own.length, 'file')} ${words[1]}`,
      );
      const listed = groups.flatMap(({ own, words }) =>
        own.slice(0, SHOWN_MEMBERS).map(({ label }) => ({ label, role: words[0] })),
      );
      return [
        name,
        { role: counts.join(', '), tone, members: { count: files.length, first: listed.slice(0, SHOWN_MEMBERS) } },
      ];
    },
  );
  return new Map(described);
}

/** How many files under each of these paths of responses no digest matches, and which. */
export function unmatchedByInput({ coverage }: Inspection, names: ReadonlySet<string>): Map<string, Roles> {
  const described = [...groupBy(coverage.unclaimed, ({ source }) => inputOf(source, names))].map(
    ([name, files]): [string, Roles] => {
      if (files[0]?.source.name === name) return [name, { role: 'response that matches no digest', tone: 'neutral' }];
      const first = files.slice(0, SHOWN_MEMBERS).map(({ label }) => ({ label, role: 'matches no digest' }));
      const role = `with ${plural(files.length, 'file')} unclaimed`;
      return [name, { role, tone: 'neutral', members: { count: files.length, first } }];
    },
  );
  return new Map(described);
}

function inputOf(source: Source, names: ReadonlySet<string>): string | undefined {
  let { name } = wrappersOf(source).at(-1) ?? source;
  while (!names.has(name) && dirname(name) !== name) name = dirname(name);
  return names.has(name) ? name : undefined;
}
