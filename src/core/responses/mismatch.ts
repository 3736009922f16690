import { InputError, LIMITS } from '../limits';
import type { Source } from '../sources/source';
import { candidatesOf, selectCandidates, type Candidate } from './candidates';
import { causesIn } from './causes';
import { readContent, type Content, type TextContent } from './content';
import { likeliestText } from './jsonForms';
import { JSON_STRING } from './textForms';

export interface Mismatch {
  /** Of the file's likeliest form. */
  digest: string;
  form: string;
  /** Likely causes that the file shows, a sentence each. */
  causes: string[];
}

/** Like `digestResponse`. If nothing wanted is found, it also says why that may be, at no extra cost. */
export function compareResponse(
  source: Source,
  wanted: ReadonlySet<string>,
  onBytes?: (done: number) => void,
): { candidates: Candidate[]; mismatch?: Mismatch } {
  const content = readContent(source, onBytes);
  const tried: Candidate[] = [];
  const candidates = selectCandidates(recorded(candidatesOf(content), tried), wanted);
  if (candidates.length > 0) return { candidates };
  // Its canonical form was never tried, so it cannot be called altered.
  if (content.limit) throw new InputError(`its raw bytes match no digest, and ${content.limit}`);
  return { candidates, mismatch: mismatchOf(content, tried) };
}

/** The exact text behind a mismatch's digest. Undefined for raw bytes. */
export function canonicalText(source: Source): string | undefined {
  const content = readContent(source);
  if (content.kind !== 'text') return undefined;
  if (!content.document) return isShownAsString(content) ? JSON.stringify(content.bytes.toString()) : undefined;
  return likeliestText(content.document);
}

function* recorded<T>(items: Iterable<T>, record: T[]): Generator<T> {
  for (const item of items) {
    record.push(item);
    yield item;
  }
}

/** Escaping can make a text six times as long, and the result must fit in a string. */
function isShownAsString({ bytes }: TextContent): boolean {
  return bytes.length <= LIMITS.documentBytes / 4;
}

function mismatchOf(content: Content, candidates: Iterable<Candidate>): Mismatch {
  const causes = causesIn(content);
  // A producer that follows the specification hashes text as a JSON string.
  const wantsString = content.kind === 'text' && !content.document && isShownAsString(content);
  for (const { digest, form } of candidates) {
    if (!wantsString || form === JSON_STRING) return { digest, form, causes };
  }
  throw new Error('Every file has a candidate');
}
