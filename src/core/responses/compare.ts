// Hashes one file in form after form, until one gives a digest that is wanted.
import { InputError } from '../limits';
import type { Source } from '../sources/source';
import {
  canonicalCandidates,
  plainCandidates,
  ranked,
  rawCandidate,
  textCandidates,
  usualCandidates,
  type Candidate,
} from './candidates';
import { budgetFor, trialsOf, writerCandidates, type MismatchCause } from './causes';
import { readContent, type ResponseContent } from './content';
import { membersIn, quoteIn, type Excerpt } from './excerpts';
import { describeMismatch, type Mismatch } from './mismatch';
import { INDENTING_WRITERS, ONE_LINE_WRITERS } from './writers';

export type DigestKind = 'result' | 'arguments';
export type WantedDigests = ReadonlyMap<string, DigestKind>;

export interface HashedResponse {
  /** Every form that was tried, best result first. */
  candidates: Candidate[];
  /** Present where the search ran to its end. */
  mismatch?: Mismatch;
}

/** A hook event holds arguments beside its response, so to find those in a part of the file settles nothing. */
export function settles({ digest, result }: Candidate, wanted: WantedDigests): boolean {
  return result === 'match' ? wanted.has(digest) : result === 'part-match' && wanted.get(digest) === 'result';
}

/** Throws an `InputError` for JSON past a limit, unless it matches as text. */
export function compareResponse(
  source: Source,
  wanted: WantedDigests,
  onBytes?: (done: number) => void,
): HashedResponse {
  const content = readContent(source, onBytes);
  const tried: Candidate[] = [];
  const unfinished = new Set<MismatchCause>();
  for (const candidate of everyCandidate(content, wanted, unfinished)) {
    tried.push(candidate);
    if (settles(candidate, wanted)) return { candidates: ranked(tried) };
  }
  // Its canonical form was never tried, so it cannot be called altered.
  if (content.limit && !tried.some(({ digest }) => wanted.has(digest)))
    throw new InputError(`its raw bytes match no digest, and ${content.limit}`);
  return { candidates: ranked(tried), mismatch: describeMismatch(content, tried, unfinished) };
}

/** Adds to `unfinished` the causes that the budget left no room for. */
function* everyCandidate(
  content: ResponseContent,
  wanted: WantedDigests,
  unfinished: Set<MismatchCause>,
): Generator<Candidate> {
  if (content.kind !== 'text') return yield* usualCandidates(content);
  yield* canonicalCandidates(content);
  const raw = rawCandidate(content);
  if (wanted.has(raw.digest)) {
    // The file is as its producer wrote it, so it can show which writer that was.
    const writers = content.text.includes('\n ') ? INDENTING_WRITERS : ONE_LINE_WRITERS;
    for (const named of writerCandidates(content, writers)) if (named.digest === raw.digest) yield named;
  }
  yield raw;
  const parts: Excerpt[] = [];
  if (!content.document) yield* textCandidates(content);
  for (const find of [membersIn, quoteIn]) {
    for (const part of find(content)) {
      parts.push(part);
      yield* plainCandidates(part);
    }
  }
  let left = budgetFor(content.bytes.length);
  for (const { cause, candidates } of trialsOf(content, parts)) {
    for (const candidate of left > 0 ? candidates : []) {
      yield candidate;
      if (--left === 0) break;
    }
    if (left === 0) unfinished.add(cause);
  }
  if (content.document) yield* textCandidates(content);
}
