import { SpelledNumber, type Json } from '../json/value';
import { jsonOfBody, leavesOf, type IsRedacted } from './leaves';
import { marksInLeaf, marksInText, totalOf, type Marks } from './markCounts';
import { findPlaceholders, type Placeholder } from './placeholders';
import { findTags, parseQuote } from './quote';
import { withoutSecrets } from './secrets';
import { escapeOf, HIDDEN, plural, startOf, visible } from './visible';

export type { IsRedacted, Marks };

export interface Piece {
  kind: 'text' | 'escape' | 'redaction' | 'removed' | 'escaped-tag' | 'forged-tag';
  text: string;
  label?: string;
  hint?: string;
}

/** Untrusted text, cut into pieces that a view can draw without looking inside them. */
export interface MarkedText {
  /** The source named by the Shield quote that holds the whole text. */
  quotedFrom?: string;
  pieces: Piece[];
  /** Says how much was left out of a very long text. */
  omitted?: string;
}

export interface Field {
  name: string;
  value: MarkedText;
}

const SHOWN_CHARACTERS = 50_000;
const SHOWN_FIELDS = 400;

export function markText(text: string, limit = SHOWN_CHARACTERS): MarkedText {
  const quote = parseQuote(text);
  const whole = withoutSecrets(quote?.body ?? text);
  const body = startOf(whole, limit);
  const pieces: Piece[] = [];
  let done = 0;
  for (const { start, piece } of findSpecial(body)) {
    if (start < done) continue;
    if (start > done) pieces.push({ kind: 'text', text: body.slice(done, start) });
    done = start + piece.text.length;
    pieces.push({ ...piece, text: visible(piece.text) });
  }
  if (done < body.length) pieces.push({ kind: 'text', text: body.slice(done) });
  if (whole.length <= limit) return { quotedFrom: quote?.source, pieces };
  const shownMarks = pieces.filter(({ kind }) => kind !== 'text' && kind !== 'escape').length + (quote ? 1 : 0);
  const omitted = notShown(whole.length - body.length, 'more character', totalOf(marksInText(text)) - shownMarks);
  return { quotedFrom: quote?.source, pieces, omitted };
}

function notShown(count: number, noun: string, marks: number): string {
  return `${plural(count, noun)} not shown${marks > 0 ? `, with ${plural(marks, 'mark')}` : ''}`;
}

function findSpecial(body: string): { start: number; piece: Piece }[] {
  const tags = findTags(body).map(({ start, end, escaped }) => ({
    start,
    piece: { ...(escaped ? ESCAPED_TAG : FORGED_TAG), text: body.slice(start, end) },
  }));
  const placeholders = findPlaceholders(body).map((found) => ({ start: found.start, piece: chipFor(found) }));
  const hidden = [...body.matchAll(HIDDEN)]
    .filter(([character]) => character !== '\n' && character !== '\t')
    .map(({ 0: text, index: start }) => ({
      start,
      piece: { kind: 'escape' as const, text, hint: `Hidden character ${escapeOf(text)}` },
    }));
  return [...tags, ...placeholders, ...hidden].sort((a, b) => a.start - b.start);
}

const ESCAPED_TAG = {
  kind: 'escaped-tag',
  label: 'escaped tag',
  hint: 'Text that imitates the quote’s own tag. The backslash keeps it from ending the quote.',
} as const;

const FORGED_TAG = {
  kind: 'forged-tag',
  label: 'not a quote',
  hint: 'This looks like a Shield wrapper, but the text is not exactly one quote.',
} as const;

function chipFor({ text, category }: Placeholder): Piece {
  if (category === 'removed_instruction') {
    return { kind: 'removed', text, label: 'removed', hint: 'Stands for lines removed as a suspected instruction.' };
  }
  if (category === 'reflex_mask') return { kind: 'redaction', text, label: 'masked', hint: 'Stands for masked text.' };
  const label = { pii: 'personal data', secret: 'secret', custom: 'possible redaction' }[category];
  const hint = 'Numbering restarts with every scan: the same number in another text can be a different value.';
  return { kind: 'redaction', text, label, hint };
}

/** One field for each leaf, named by its dotted path. Numbers keep their digits. */
export function markJson(value: Json, isRedacted?: IsRedacted): Field[] {
  const fields: Field[] = [];
  let budget = SHOWN_CHARACTERS * 4;
  let [skipped, skippedMarks] = [0, 0];
  for (const [path, leaf] of leavesOf(value, isRedacted)) {
    if (fields.length >= SHOWN_FIELDS || budget <= 0) {
      skipped++;
      skippedMarks += totalOf(marksInLeaf([path, leaf], isRedacted));
    } else {
      const text =
        leaf instanceof SpelledNumber ? leaf.text : (typeof leaf === 'string' && leaf) || JSON.stringify(leaf);
      budget -= Math.min(text.length, SHOWN_CHARACTERS);
      fields.push({ name: visible(path, 200), value: isRedacted?.(path) ? withheld(text) : markText(text) });
    }
  }
  if (skipped)
    fields.push({ name: '…', value: { pieces: [], omitted: notShown(skipped, 'more value', skippedMarks) } });
  return fields;
}

function withheld(text: string): MarkedText {
  const hint = 'The writer of the receipt left this value out.';
  return { pieces: [{ kind: 'redaction', text: visible(text, 100), label: 'redacted field', hint }] };
}

/** JSON is laid out by member, so that a quote inside one of its strings shows as a quote. */
export function markBody(text: string): Field[] {
  const value = jsonOfBody(text);
  return value === undefined ? [{ name: '', value: markText(text) }] : markJson(value);
}

export function plainText({ pieces }: MarkedText): string {
  return pieces.map((piece) => piece.text).join('');
}
