// Counts cover the whole of a text, however little of it a view shows.
import type { Json } from '../json/value';
import { jsonOfBody, leavesOf, type IsRedacted } from './leaves';
import { countPlaceholders } from './placeholders';
import { findTags, parseQuote } from './quote';

export interface Marks {
  quotes: number;
  redactions: number;
  removed: number;
  /** Escaped and forged wrapper tags. */
  tags: number;
}

/** Every mark starts with one of these, or with JSON's escape for one. */
const MAY_START_MARK = /\[(?:[A-Z0-9_]|shield)|<|\\u|[^\s -~]/;

export function marksInText(text: string): Marks | undefined {
  if (!MAY_START_MARK.test(text)) return undefined;
  const quote = parseQuote(text);
  const body = quote?.body ?? text;
  const marks = { quotes: quote ? 1 : 0, ...countPlaceholders(body), tags: findTags(body).length };
  return totalOf(marks) > 0 ? marks : undefined;
}

export function marksInLeaf([path, leaf]: [string, Json], isRedacted?: IsRedacted): Marks | undefined {
  if (isRedacted?.(path)) return { quotes: 0, redactions: 1, removed: 0, tags: 0 };
  return typeof leaf === 'string' ? marksInText(leaf) : undefined;
}

export function marksInJson(value: Json, isRedacted?: IsRedacted): Marks | undefined {
  let marks: Marks | undefined;
  for (const leaf of leavesOf(value, isRedacted)) marks = addMarks(marks, marksInLeaf(leaf, isRedacted));
  return marks;
}

/** For a text that may be JSON, whose strings can be quotes. */
export function marksInBody(text: string): Marks | undefined {
  if (!MAY_START_MARK.test(text)) return undefined;
  const value = jsonOfBody(text);
  return value === undefined ? marksInText(text) : marksInJson(value);
}

export function addMarks(a: Marks | undefined, b: Marks | undefined): Marks | undefined {
  if (!a || !b) return a ?? b;
  return {
    quotes: a.quotes + b.quotes,
    redactions: a.redactions + b.redactions,
    removed: a.removed + b.removed,
    tags: a.tags + b.tags,
  };
}

export function totalOf(marks: Marks | undefined): number {
  return marks ? marks.quotes + marks.redactions + marks.removed + marks.tags : 0;
}
