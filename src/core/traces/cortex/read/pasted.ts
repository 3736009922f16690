import { stripVTControlCharacters } from 'node:util';
import { tryParseJson } from '../../../json/parse';
import { parseQuote } from '../../../text/quote';
import type { CortexFact, PastedFact } from '../facts';
import { CHECKPOINT_REASON, OPENINGS, payloadError, SENTINELS } from '../messages';
import { readCortex } from './record';
import { looksLikeStream, readStream } from './stream';

const SEARCHED_CHARACTERS = 200_000;
const ESCAPE_LEVELS = 3;
const MARKERS = [...OPENINGS, CHECKPOINT_REASON, ...Object.values(SENTINELS)];

/** One result or error string, as selected in an editor or a terminal log. There is always something to explain. */
export function readPasted(text: string): CortexFact[] {
  const exported = looksLikeStream(text.slice(0, 4096))
    ? readStream(text).map(({ fact }) => fact)
    : readCortex(tryParseJson(text)?.value ?? null);
  if (exported?.some(explainsItself)) return exported;

  const plain = stripVTControlCharacters(text.slice(0, SEARCHED_CHARACTERS)).replace(/\r\n?/g, '\n').trim();
  const levels = [plain];
  while (levels.length <= ESCAPE_LEVELS) levels.push(unescapeOnce(levels.at(-1) ?? ''));
  const fact = firstOf(levels, findQuote) ?? firstOf(levels, findPayload) ?? findMarker(levels.at(-1) ?? '');
  return [fact ?? { kind: 'pasted', text: plain, isQuoted: false }];
}

function explainsItself(fact: CortexFact): boolean {
  if (fact.kind === 'scan') return fact.direction === 'tool_call' || fact.decision === 'block';
  return fact.kind === 'row' || fact.kind === 'run' || fact.kind === 'attempt';
}

function firstOf(levels: string[], find: (text: string) => PastedFact | undefined): PastedFact | undefined {
  return levels.map(find).find(Boolean);
}

/** A selection can start or end anywhere, so this undoes JSON's escapes without needing a whole string. */
function unescapeOnce(text: string): string {
  return text.replace(/\\(?:u[\da-fA-F]{4}|["\\nrt])/g, (escape) => JSON.parse(`"${escape}"`) as string);
}

const HEADER = /<untrusted_content source="([a-z0-9_.-]{1,100})">[ \t]*\r?\n/;
const CLOSING_TAG = '</untrusted_content>';

function findQuote(text: string): PastedFact | undefined {
  const header = HEADER.exec(text);
  const end = header ? text.indexOf(CLOSING_TAG, header.index) : -1;
  if (!header || end < 0) return undefined;
  const lines = text.slice(header.index + header[0].length, end).split(/\r?\n/);
  // What stands before the closing tag is the log's prefix or the terminal's indent. Times differ but keep their width.
  const margin = lines.pop() ?? '';
  const shapeOf = (prefix: string) => prefix.replace(/\d/g, '0');
  const hasMargin = (line: string) => shapeOf(line.slice(0, margin.length)) === marginShape;
  const marginShape = shapeOf(margin);
  const body = lines.map((line) => (hasMargin(line) ? line.slice(margin.length) : line)).join('\n');
  const quote = `<untrusted_content source="${header[1]}">\n${body}\n${CLOSING_TAG}`;
  const error = header[1] === 'tool_error' ? body.trim() : payloadError(body.trim());
  return { kind: 'pasted', text: quote, error, isQuoted: parseQuote(quote) !== undefined };
}

function findPayload(text: string): PastedFact | undefined {
  const payload = /\{\s*"error"\s*:\s*"(?:[^"\\\n]|\\.)*"\s*\}/.exec(text)?.[0];
  const error = payloadError(payload);
  return payload && error !== undefined ? { kind: 'pasted', text: payload, error, isQuoted: false } : undefined;
}

/** The earliest fixed text, up to the end of its line or of the string that holds it. */
function findMarker(text: string): PastedFact | undefined {
  const start = Math.min(...MARKERS.map((marker) => text.indexOf(marker)).filter((index) => index >= 0));
  if (start === Infinity) return undefined;
  const line = text.slice(start).split('\n', 1)[0] ?? '';
  const closing = line.startsWith('unknown tool "') ? -1 : line.search(/["'`](?:[,;}\]]|\s+[\w.]+=|\s*$)/);
  const error = (closing < 0 ? line : line.slice(0, closing)).trimEnd();
  // These two words open many sentences that are not Cortex's.
  if (error.startsWith('rejected by ') && !error.includes(': ')) return undefined;
  return { kind: 'pasted', text: error, error, isQuoted: false };
}
