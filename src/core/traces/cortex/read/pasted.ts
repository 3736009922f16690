import { uniqueBy } from '../../../collections';
import type { Printed } from '../../../model/printed';
import { anyOf, ESCAPE_LEVELS, linesWith, unescapeOnce, untilClosingQuote } from '../../../text/logLines';
import { parseQuote } from '../../../text/quote';
import { COMMON_OPENINGS, ERROR_CUES } from '../errorCues';
import type { PastedFact } from '../exportFacts';
import { payloadError, readClaim } from '../messages';

type Found = Printed<PastedFact>;

const SHOWN_CHARACTERS = 200_000;
const HEADER = /<untrusted_content source="([a-z0-9_.-]{1,100})">[ \t]*\r?\n/g;
const CLOSING_TAG = '</untrusted_content>';
const PAYLOAD = /\{\s*"error"\s*:\s*"[^"\\\n]*(?:\\.[^"\\\n]*)*"\s*\}/g;

const OWN_ERROR = anyOf(ERROR_CUES.filter((cue) => !COMMON_OPENINGS.includes(cue)));
/** “git push: rejected by remote: …” is not Cortex's. Such words count only where they open a line or a string. */
const COMMON_ERROR = /(?<=^|["'`])(?:rejected by [^:\n]{1,200}: |unknown tool ")/;
const CUE = anyOf([...ERROR_CUES, 'untrusted_content', '"error']);

/** The results and errors in a text. Where there is none, the text itself is explained as unrecognised. */
export function readPrinted(text: string): Found[] {
  const found = search(text, 0);
  const shown = text.slice(0, SHOWN_CHARACTERS).trim();
  return found.length > 0 ? found : [foundAs({ text: shown, isQuoted: false }, true, 0, text.length)];
}

function foundAs(fact: Omit<PastedFact, 'kind'>, isDoubtful: boolean, start = 0, end = 0): Found {
  return { fact: { kind: 'pasted', ...fact }, text: fact.text, isDoubtful, start, end };
}

/** A quote spans lines, so quotes are taken first, and the text between them line by line. */
function search(text: string, level: number): Found[] {
  const found: Found[] = [];
  const searchLines = (from: number, to: number): void => {
    for (const { line, start, end } of linesWith(text.slice(from, to), CUE)) {
      // A log line can hold one error twice, as its message and in its stack.
      for (const one of uniqueBy(searchLine(line, level), ({ fact }) => fact.error ?? fact.text))
        found.push({ ...one, start: from + start, end: from + end });
    }
  };
  let done = 0;
  for (let closing; (closing = text.indexOf(CLOSING_TAG, done)) >= 0;) {
    const header = [...text.slice(done, closing).matchAll(HEADER)].at(-1);
    const lineFeed = header ? closing : text.indexOf('\n', closing);
    const end = header ? closing + CLOSING_TAG.length : lineFeed < 0 ? text.length : lineFeed;
    const start = header ? done + header.index : end;
    searchLines(done, start);
    if (header)
      found.push({ ...readQuote(header[1] ?? '', text.slice(start + header[0].length, closing)), start, end });
    done = end;
  }
  searchLines(done, text.length);
  return found;
}

function readQuote(source: string, inside: string): Found {
  const lines = inside.split(/\r?\n/);
  // What stands before the closing tag is the log's prefix or the terminal's indent. Times differ but keep their width.
  const margin = lines.pop() ?? '';
  const shapeOf = (prefix: string) => prefix.replace(/\d/g, '0');
  const hasMargin = (line: string) => shapeOf(line.slice(0, margin.length)) === marginShape;
  const marginShape = shapeOf(margin);
  const body = lines.map((line) => (hasMargin(line) ? line.slice(margin.length) : line)).join('\n');
  const text = `<untrusted_content source="${source}">\n${body}\n${CLOSING_TAG}`;
  const error = source === 'tool_error' ? body.trim() : payloadError(body.trim());
  return foundAs({ text, error, isQuoted: parseQuote(text) !== undefined }, error === undefined);
}

function searchLine(line: string, level: number): Found[] {
  const payloads = [...line.matchAll(PAYLOAD)].flatMap(([payload]) => readPayload(payload) ?? []);
  if (payloads.some(({ isDoubtful }) => !isDoubtful)) return payloads;
  const unescaped = level < ESCAPE_LEVELS ? unescapeOnce(line) : line;
  const errors = unescaped === line ? readBareError(line.trim()) : search(unescaped, level + 1);
  return errors.some(({ isDoubtful }) => !isDoubtful) || payloads.length === 0 ? errors : payloads;
}

/** Any program may print `{"error":"…"}`. Outside a quote, only Cortex's words in it make it a denial. */
function readPayload(text: string): Found | undefined {
  const error = payloadError(text);
  return error === undefined ? undefined : foundAs({ text, error, isQuoted: false }, readClaim(error).kind === 'other');
}

/** The earliest fixed text, up to the end of its line or of the string that holds it. */
function readBareError(line: string): Found[] {
  const own = OWN_ERROR.exec(line);
  const opening = own ?? COMMON_ERROR.exec(line);
  if (!opening) return [];
  const rest = line.slice(opening.index);
  const error = /^unknown tool "[^"]*"/.exec(rest)?.[0] ?? untilClosingQuote(rest);
  return [foundAs({ text: error, error, isQuoted: false }, !own)];
}
