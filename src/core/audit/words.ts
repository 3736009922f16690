// The pieces that the overview's sentences and tables are made of.
import { formatCount, plural } from '../text/visible';
import type { Query } from '../timeline/view';
import type { AuditTable, Figure, Phrase, AuditStatement, Word } from './sheet';

/** The evidence decides how many agents, tools and reasons there are. */
const MOST_ROWS = 200;

export function figure(count: number, rows: Query, noun?: string): Figure {
  return { kind: 'figure', count, rows, text: noun ? plural(count, noun) : formatCount(count) };
}

export const timeWord = (time: number | undefined): Word => (time === undefined ? 'no time' : { kind: 'time', time });

export const nameWord = (text: string, none: string): Word => (text ? { kind: 'name', text } : none);

export const agentWord = (agent: string): Word => nameWord(agent, 'No agent named');

export function shortDigest(digest: string): string {
  return /^(?:sha256:)?([0-9a-f]{12})[0-9a-f]{52}$/.exec(digest)?.[1] ?? digest;
}

export function digestWord(digest: string): Word {
  return digest ? { kind: 'name', text: shortDigest(digest), full: digest } : 'none';
}

export function joined(phrases: readonly Phrase[], separator = ', '): Phrase {
  return phrases.flatMap((phrase, at) => (at > 0 ? [separator, ...phrase] : phrase));
}

/** The first few of a list, in a sentence. */
export function someOf<T>(items: readonly T[], most: number, wordOf: (item: T) => Word): Phrase {
  const shown = joined(items.slice(0, most).map((item) => [wordOf(item)]));
  return items.length > most ? [...shown, ` and ${formatCount(items.length - most)} more`] : shown;
}

export const say = (...words: Phrase): AuditStatement => ({ words });
export const warn = (...words: Phrase): AuditStatement => ({ words, tone: 'warning' });

/** The first few statements, so that the answers fit on one page. */
export function firstStatements<T>(items: readonly T[], most: number, noun: string, tell: (item: T) => AuditStatement) {
  const rest = items.length > most ? [say(`And ${plural(items.length - most, `more ${noun}`)}.`)] : [];
  return [...items.slice(0, most).map(tell), ...rest];
}

export const totalOf = (rows: readonly { count: number }[] = []): number =>
  rows.reduce((sum, { count }) => sum + count, 0);

export function largestFirst<K, T extends { count: number }>(groups: Map<K, T[]>): [K, T[]][] {
  return [...groups]
    .map(([name, rows]) => ({ name, rows, total: totalOf(rows) }))
    .sort((a, b) => b.total - a.total || (a.name < b.name ? -1 : 1))
    .map(({ name, rows }) => [name, rows]);
}

/** No table where there is nothing to list. A column whose title starts with `#` holds numbers. */
export function tableOf<T>(
  about: { id: string; title: string; columns: string[]; total?: Phrase[] },
  items: readonly T[],
  rowOf: (item: T) => Phrase[],
): AuditTable[] {
  if (items.length === 0) return [];
  const columns = about.columns.map((title) => ({ title: title.replace(/^#/, ''), isNumeric: title.startsWith('#') }));
  const rows = items.slice(0, MOST_ROWS).map(rowOf);
  return [{ ...about, columns, rows, omitted: items.length - rows.length }];
}
