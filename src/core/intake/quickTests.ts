// Quick looks at a file's bytes, to decide how to read it. They give no file its role: see classify.ts.
import { startsAsUtf16 } from '../bytes';
import { FORMATS } from '../formats';
import { closingQuote } from '../json/parse';
import { readRange, type Source } from '../sources/source';
import { TRACE_SOURCES } from '../traces';
import { hasSignatureMember, memberPattern, unescapeNames } from '../text/signatureMembers';

function patternOf(readers: readonly { markers: readonly string[] }[]): RegExp {
  const names = readers.flatMap(({ markers }) => markers).map((name) => name.replaceAll('.', '\\.'));
  return new RegExp(memberPattern(names.join('|')));
}

const MARKER = patternOf([...FORMATS, ...TRACE_SOURCES]);
const OWN_REPORT = /^(<!doctype html><!-- Receipt Inspector report -->|\{"report":"Receipt Inspector )/;
const ERROR_WORDS = String.raw`\b([45]\d\d|error|not found|forbidden|denied|unauthori[sz]ed|unavailable|time-?out|(sign|log) ?in)\b`;
const ERROR_PAGE = new RegExp(String.raw`^\s*<[^]*?(<Error>|<(title|h1|body)[^>]*>[^<]*${ERROR_WORDS})`, 'i');
const ERROR_LINE = new RegExp(String.raw`^\s*(HTTP/[\d.]+ [45]\d\d|[^\n]{0,40}${ERROR_WORDS}[^\n]{0,120}\s*$)`, 'i');

const LONGEST_NAME = 32;
const HEAD_BYTES = 16 * 1024;
const CHUNK_BYTES = 1024 * 1024;

export function headOf(source: Source): Buffer {
  return readRange(source, 0, HEAD_BYTES);
}

/** The start of a file that has not been unwrapped, good for finding ASCII in it even if it is UTF-16. */
export function asciiOf(head: Buffer): string {
  return startsAsUtf16(head) ? head.toString('latin1', 2).replaceAll('\0', '') : head.toString('latin1');
}

export function hasMarker(text: string): boolean {
  return MARKER.test(unescapeNames(text)) || hasSignatureMember(text);
}

/** A receipt has one at its top level. An export that only quotes a receipt has it further in. */
export function hasOuterSignatureMember(text: string): boolean {
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    else if (character === '"') {
      const start = at;
      at = closingQuote(text, start);
      if (depth === 1 && at - start < LONGEST_NAME && hasSignatureMember(text.slice(start, at + 2))) return true;
    }
  }
  return false;
}

/** False only for a file that no format and no source of traces could read. */
export function mayHoldEvidence(source: Source, head = headOf(source)): boolean {
  return (
    hasMarker(head.toString('latin1')) || isStream(head) || (source.size > head.length && someChunk(source, hasMarker))
  );
}

/** As an object or a list of them does. A log's `[INFO]` and a Markdown link do not. */
export function startsAsJson(text: string): boolean {
  return /^(\xef\xbb\xbf|\ufeff)?\s*(\{\s*("|\}|$)|\[\s*([[{"\]]|(-?[\d.]+|true|false|null)\s*(,|\]\s*$)|$))/.test(
    text,
  );
}

export function isStream(head: Buffer): boolean {
  return !startsAsJson(head.toString('latin1')) && TRACE_SOURCES.some(({ stream }) => stream?.detect(head.toString()));
}

/** What a failed download leaves behind, other than JSON. */
export function isErrorPage(head: Buffer): boolean {
  const text = head.toString('latin1', 0, 4096);
  return ERROR_PAGE.test(text) || ERROR_LINE.test(text);
}

/** A report quotes no member of a receipt, so evidence cannot pass for one. */
export function isOwnReport(source: Source, head = headOf(source)): boolean {
  const holdsReceipt = (text: string): boolean =>
    hasSignatureMember(text) || /"payload\\*"\s*:/.test(unescapeNames(text));
  return OWN_REPORT.test(head.toString('latin1')) && !someChunk(source, holdsReceipt);
}

/** Chunks overlap, so that nothing of up to 256 bytes is cut in two. */
export function someChunk(source: Source, test: (text: string) => boolean): boolean {
  for (let at = 0; at < source.size; at += CHUNK_BYTES) {
    if (test(readRange(source, at, at + CHUNK_BYTES + 256).toString('latin1'))) return true;
  }
  return false;
}
