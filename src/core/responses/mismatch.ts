// What can be said of a file that no form explains: what was tried, and nothing that was not.
import { findSyntaxError } from '../json/positions';
import { placeRange } from '../sources/lines';
import { firstRedaction, REMOVED_INSTRUCTION } from '../text/placeholders';
import { cite } from '../text/visible';
import type { Candidate } from './candidates';
import { budgetFor, fitsAsString, type MismatchCause } from './causes';
import type { ResponseContent, TextContent } from './content';
import { JSON_STRING } from './textForms';

export interface Mismatch {
  /** Of the file's likeliest form. */
  digest: string;
  form: string;
  /** How the file was read, what was ruled out and what follows from that, a sentence each. */
  findings: string[];
  /** A sentence on a placeholder in the file. What it stands for cannot be put back, so this is no tested cause. */
  redaction?: string;
}

const OTHER_FILE = 'differs from what was hashed, or this is another file.';

export function describeMismatch(
  content: ResponseContent,
  tried: readonly Candidate[],
  unfinished: ReadonlySet<MismatchCause>,
): Mismatch {
  // A conforming producer hashes text as a JSON string.
  const isString = content.kind === 'text' && !content.document && fitsAsString(content.text);
  const { digest, form } = tried.find((candidate) => !isString || candidate.form === JSON_STRING) as Candidate;
  if (content.kind !== 'text') {
    const why = content.kind === 'binary' ? 'is not text' : 'is past the limit of 256 MiB for comparing as text';
    return {
      digest,
      form,
      findings: [`The file ${why}, so only its raw bytes were compared.`, `A byte ${OTHER_FILE}`],
    };
  }
  const { text } = content;
  const placeholder = firstRedaction(text) ?? (text.includes(REMOVED_INSTRUCTION) ? REMOVED_INSTRUCTION : undefined);
  const redaction =
    placeholder &&
    `It holds the placeholder ${cite(placeholder)}. A redaction cannot be undone to test it, so compare the original if there is one.`;
  return { digest, form, findings: [...howRead(content), ...ruledOut(content, unfinished)], redaction };
}

function howRead({ text, document }: TextContent): string[] {
  if (text === '') return ['The file is empty.'];
  if (document || !/^\s*[{[]/.test(text.slice(0, 1000))) return [];
  const { reason, offset } = findSyntaxError(text);
  const { line, column } = placeRange({ line: 0, column: 0 }, text, { start: offset, end: offset }).start;
  return [`It is not JSON (${reason}, at line ${line + 1}, column ${column + 1}), so it was compared as text.`];
}

const WRITERS = 'the usual JSON writers of JavaScript, Python and Go';
const CAUSES_IN_JSON: [MismatchCause, string][] = [
  ['writer', WRITERS],
  ['indenting writer', 'writers that indent'],
  ['wrapping', 'an escaped string'],
  ['decimal points', 'lost decimal points, by member name'],
];
const CAUSES_IN_TEXT: [MismatchCause, string][] = [
  ['writer', WRITERS],
  ['wrapping', 'trailing white space, SSE framing, a log prefix before JSON, and escaped JSON'],
];

function ruledOut({ document, bytes }: TextContent, unfinished: ReadonlySet<MismatchCause>): string[] {
  const named = (isOpen: boolean): string[] =>
    (document ? CAUSES_IN_JSON : CAUSES_IN_TEXT).flatMap(([cause, words]) =>
      unfinished.has(cause) === isOpen ? [words] : [],
    );
  const always = document
    ? 'the file’s own layout, member order and spelling of numbers'
    : 'line ends and a final newline';
  const done = `Ruled out: ${[always, ...named(false)].join('; ')}.`;
  const differs = `${document ? 'a value' : 'the text'} ${OTHER_FILE}`;
  const open = named(true);
  if (open.length === 0) return [done, `So ${differs}`];
  const budget = budgetFor(bytes.length);
  const why =
    budget > 0 ? `Tested only in part, within the budget of ${budget} forms` : 'Not tested in so large a file';
  return [done, `${why}: ${open.join('; ')}.`, `Apart from that, ${differs}`];
}
