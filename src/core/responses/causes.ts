// The causes of a mismatch that can be tested: each is undone, and the result is hashed.
import { sha256Hex } from '../bytes';
import { stringIn } from '../json/frame';
import { LIMITS } from '../limits';
import { candidateFor, plainCandidates, type Candidate } from './candidates';
import { readJson, type TextContent } from './content';
import { canonicalWithPoints, dumpsWithPoints, floatChoices } from './decimalPoints';
import { trimmedIn, unwrapped, type Excerpt } from './excerpts';
import { FramedValue, REPEATED_MEMBER } from './jsonForms';
import { JSON_STRING } from './textForms';
import { INDENTING_WRITERS, ONE_LINE_WRITERS, OWN_BYTES_FIX, writerForms, type JsonWriter } from './writers';

export type MismatchCause = 'writer' | 'indenting writer' | 'wrapping' | 'decimal points';

export interface Trial {
  /** A cause is ruled out once all of its trials have run to their end. */
  cause: MismatchCause;
  candidates: Iterable<Candidate>;
}

/** The trials hold several copies of a file at once, and to run out of heap would end the process. */
const LARGEST_SEARCHED = 64 * 1024 * 1024;

/** How many forms the trials may hash for a file of this size, so that their time grows no faster than the file. */
export function budgetFor(bytes: number): number {
  if (bytes > LARGEST_SEARCHED) return 0;
  return Math.max(16, Math.min(400, Math.floor((8 * 1024 * 1024) / bytes)));
}

/** The choices of members that are tried before anything less likely. */
const LIKELY_CHOICES = 2;
/** The choices of members that are also tried with writers that do not conform, which takes two faults at once. */
const CHOICES_FOR_WRITERS = 8;

/** Likeliest first. `parts` are those that were already tried in their canonical forms. */
export function trialsOf(whole: TextContent, parts: readonly Excerpt[]): Trial[] {
  const found = [...parts];
  const all = function* (each: (excerpt: Excerpt) => Iterable<Candidate>, excerpts?: Excerpt[]) {
    for (const excerpt of excerpts ?? [whole, ...found]) yield* each(excerpt);
  };
  function* unwrap(): Generator<Candidate> {
    for (const find of [trimmedIn, unwrapped]) {
      for (const excerpt of find(whole)) {
        found.push(excerpt);
        yield* plainCandidates(excerpt);
      }
    }
  }
  const oneLine = (excerpt: Excerpt) => writerCandidates(excerpt, ONE_LINE_WRITERS);
  return [
    { cause: 'writer', candidates: ownBytes(whole) },
    { cause: 'writer', candidates: oneLine(whole) },
    { cause: 'wrapping', candidates: unwrap() },
    { cause: 'decimal points', candidates: all((excerpt) => withPoints(excerpt, 0, LIKELY_CHOICES)) },
    { cause: 'writer', candidates: all(ownBytes, found) },
    { cause: 'writer', candidates: all(oneLine, found) },
    { cause: 'writer', candidates: all(asWrittenString) },
    { cause: 'indenting writer', candidates: all((excerpt) => writerCandidates(excerpt, INDENTING_WRITERS)) },
    { cause: 'decimal points', candidates: all(dumpedWithPoints) },
    { cause: 'decimal points', candidates: all((excerpt) => withPoints(excerpt, LIKELY_CHOICES, Infinity)) },
  ];
}

export function* writerCandidates(excerpt: Excerpt, writers: readonly JsonWriter[]): Generator<Candidate> {
  if (excerpt.document) for (const form of writerForms(excerpt.document, writers)) yield candidateFor(form, excerpt);
}

/** Where a string's bytes are JSON too, the digest cannot tell the string from the value that they spell. */
function* ownBytes(excerpt: Excerpt): Generator<Candidate> {
  const text = stringIn(excerpt.document?.frame);
  if (!text?.isWellFormed()) return;
  const loss = excerpt.document?.hasDuplicates ? REPEATED_MEMBER : undefined;
  const form = { name: 'the string’s own bytes, without quotes or escapes', fix: OWN_BYTES_FIX, loss };
  const candidate = candidateFor({ ...form, digest: sha256Hex(text) }, excerpt);
  const { document, limit } = readJson(text);
  if (candidate.result !== 'match' || !(document ?? limit)) return yield candidate;
  const caveat = 'Those bytes are also JSON, so it is not covered whether the response was this string or that value.';
  yield { ...candidate, result: 'part-match', caveat };
}

/** Escaping can make a text six times as long, and the result must fit in a string. */
export function fitsAsString(text: string): boolean {
  return text.length <= LIMITS.documentBytes / 4;
}

function* asWrittenString(excerpt: Excerpt): Generator<Candidate> {
  const { text } = excerpt;
  if (text === undefined || !fitsAsString(text)) return;
  const forms = writerForms(new FramedValue(JSON.stringify(text)), ONE_LINE_WRITERS);
  // The first is the canonical string, which is tried with the text's other forms.
  forms.next();
  for (const form of forms) {
    yield candidateFor({ ...form, name: `${JSON_STRING}, by ${form.name}` }, excerpt);
  }
}

function* withPoints(excerpt: Excerpt, from: number, to: number): Generator<Candidate> {
  const { document } = excerpt;
  if (!document) return;
  let index = 0;
  for (const names of floatChoices(document)) {
    if (index >= from) yield candidateFor(canonicalWithPoints(document, names), excerpt);
    if (++index === to) return;
  }
}

function* dumpedWithPoints(excerpt: Excerpt): Generator<Candidate> {
  const { document } = excerpt;
  if (!document) return;
  let index = 0;
  for (const names of floatChoices(document)) {
    for (const form of dumpsWithPoints(document, names)) yield candidateFor(form, excerpt);
    if (++index === CHOICES_FOR_WRITERS) return;
  }
}
