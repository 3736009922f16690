// The digests that a file could stand for.
import { uniqueBy } from '../collections';
import type { Source } from '../sources/source';
import { readContent, type ResponseContent, type TextContent } from './content';
import { membersIn, quoteIn, type Excerpt } from './excerpts';
import { canonicalForms, type JsonForm } from './jsonForms';
import { JSON_STRING, RAW_BYTES, textForms } from './textForms';
import { OWN_BYTES_FIX } from './writers';

export interface Candidate {
  /** Bare hex. */
  digest: string;
  result: 'match' | 'part-match' | 'ambiguous';
  /** Completes "hashed as …". */
  form: string;
  /** One sentence: what is not covered (part-match) or what was lost (ambiguous). */
  caveat?: string;
  /** For a form that is not canonical: what its producer should hash instead, as a sentence. */
  fix?: string;
}

const BEST_FIRST: Candidate['result'][] = ['match', 'part-match', 'ambiguous'];

export function bestFirst(a: Candidate, b: Candidate): number {
  return BEST_FIRST.indexOf(a.result) - BEST_FIRST.indexOf(b.result);
}

/** One entry for each digest, best result first. */
export function ranked(candidates: Iterable<Candidate>): Candidate[] {
  return uniqueBy([...candidates].sort(bestFirst), ({ digest }) => digest);
}

/**
 * The digests of the forms that are cheap enough to try on every file. With `wanted`, returns only wanted digests and
 * stops at the first whole match.
 */
export function digestResponse(source: Source, wanted?: ReadonlySet<string>): Candidate[] {
  const found: Candidate[] = [];
  for (const candidate of usualCandidates(readContent(source))) {
    if (wanted && !wanted.has(candidate.digest)) continue;
    found.push(candidate);
    if (wanted && candidate.result === 'match') break;
  }
  return ranked(found);
}

/** Each is worked out only when it is asked for. */
export function* usualCandidates(content: ResponseContent): Generator<Candidate> {
  if (content.kind !== 'text') return yield { digest: content.digest, result: 'match', form: RAW_BYTES };
  yield* canonicalCandidates(content);
  yield rawCandidate(content);
  yield* textCandidates(content);
  for (const excerpt of [...membersIn(content), ...quoteIn(content)]) yield* plainCandidates(excerpt);
}

export function* canonicalCandidates(excerpt: Excerpt): Generator<Candidate> {
  if (excerpt.document) for (const form of canonicalForms(excerpt.document)) yield candidateFor(form, excerpt);
}

/** A part in its canonical forms, and as the text that it is. */
export function* plainCandidates(excerpt: Excerpt): Generator<Candidate> {
  yield* canonicalCandidates(excerpt);
  if (excerpt.text === undefined) return;
  for (const form of textForms(Buffer.from(excerpt.text))) {
    if (form.changes.length > 0) continue;
    yield candidateFor(withFix(form), excerpt);
    if (form.name === JSON_STRING) return;
  }
}

export function* textCandidates({ bytes }: TextContent): Generator<Candidate> {
  for (const form of textForms(bytes)) {
    const name = `the text ${form.changes.join(' and ')}`;
    const part = { name, uncovered: `Only ${name} is covered, not the file as it is.` };
    yield candidateFor(withFix(form), form.changes.length > 0 ? { part } : {});
  }
}

export function rawCandidate({ rawDigest }: TextContent): Candidate {
  return candidateFor(withFix({ name: RAW_BYTES, digest: rawDigest }), {});
}

function withFix(form: JsonForm): JsonForm {
  return form.name === RAW_BYTES ? { ...form, fix: OWN_BYTES_FIX } : form;
}

export function candidateFor({ digest, name, loss, fix }: JsonForm, { part }: Excerpt): Candidate {
  const candidate: Candidate = part
    ? { digest, result: 'part-match', form: `${part.name}, as ${name}`, caveat: part.uncovered }
    : { digest, result: 'match', form: name };
  if (fix) candidate.fix = fix;
  return loss ? { ...candidate, result: 'ambiguous', caveat: loss } : candidate;
}
