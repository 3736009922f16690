import { uniqueBy } from '../collections';
import type { Frame, FramedDocument } from '../json/frame';
import type { Source } from '../sources/source';
import { parseQuote } from '../text/quote';
import { readContent, readJson, type Content } from './content';
import { jsonForms } from './jsonForms';
import { RAW_BYTES, textForms } from './textForms';

export interface Candidate {
  /** Bare hex. */
  digest: string;
  result: 'match' | 'part-match' | 'ambiguous';
  /** Completes "hashed as …". */
  form: string;
  /** One sentence: what is not covered (part-match) or what was lost (ambiguous). */
  caveat?: string;
}

const BEST_FIRST: Candidate['result'][] = ['match', 'part-match', 'ambiguous'];

export function bestFirst(a: Candidate, b: Candidate): number {
  return BEST_FIRST.indexOf(a.result) - BEST_FIRST.indexOf(b.result);
}

/**
 * Every digest that the file could stand for, best result first, one entry per digest. With `wanted`, returns only
 * wanted digests and stops at the first whole match.
 */
export function digestResponse(
  source: Source,
  wanted?: ReadonlySet<string>,
  onBytes?: (done: number) => void,
): Candidate[] {
  return selectCandidates(candidatesOf(readContent(source, onBytes)), wanted);
}

export function selectCandidates(candidates: Iterable<Candidate>, wanted?: ReadonlySet<string>): Candidate[] {
  const found: Candidate[] = [];
  for (const candidate of candidates) {
    if (wanted && !wanted.has(candidate.digest)) continue;
    found.push(candidate);
    if (wanted && candidate.result === 'match') break;
  }
  found.sort(bestFirst);
  return uniqueBy(found, ({ digest }) => digest);
}

/** Likeliest first, and each worked out only when it is asked for. */
export function* candidatesOf(content: Content): Generator<Candidate> {
  if (content.kind !== 'text') return yield { digest: content.digest, result: 'match', form: RAW_BYTES };
  const { bytes, text, document } = content;
  if (document) yield* jsonCandidates(document);
  yield* textCandidates(bytes);
  if (document) yield* memberCandidates(document);
  yield* quoteCandidates(document?.frame.startsWith('"<') ? (JSON.parse(document.frame) as string) : text);
}

/** A piece of the file that a producer may have hashed alone. */
interface Part {
  name: string;
  uncovered: string;
  /** For a part of a JSON document. */
  pick?: (document: FramedDocument) => Frame;
}

function* jsonCandidates(document: FramedDocument, part?: Part): Generator<Candidate> {
  for (const { digest, name, loss } of jsonForms(document, part?.pick)) {
    const candidate = candidateFor(digest, name, part);
    yield loss ? { ...candidate, result: 'ambiguous', caveat: loss } : candidate;
  }
}

function* textCandidates(bytes: Buffer, part?: Part): Generator<Candidate> {
  for (const { digest, name, changes } of textForms(bytes)) {
    if (changes.length === 0) yield candidateFor(digest, name, part);
    else if (!part) {
      const text = `the text ${changes.join(' and ')}`;
      yield candidateFor(digest, name, { name: text, uncovered: `Only ${text} is covered, not the file as it is.` });
    }
  }
}

function candidateFor(digest: string, form: string, part?: Part): Candidate {
  if (!part) return { digest, result: 'match', form };
  return { digest, result: 'part-match', form: `${part.name}, as ${form}`, caveat: part.uncovered };
}

const RPC_RESULT: Part = {
  name: 'the JSON-RPC result',
  uncovered: 'Only the result member is covered, not the id or the rest of the message.',
  pick: ({ members }) => members.get('result') as Frame,
};
const HOOK_RESPONSE: Part = {
  name: 'the hook event’s tool_response',
  uncovered: 'Only tool_response is covered, not the tool’s name, its input or the rest of the event.',
  pick: ({ members }) => members.get('tool_response') as Frame,
};
const ABSENT_HOOK_RESPONSE: Part = {
  name: 'null for the hook event’s absent tool_response',
  uncovered: 'Nothing in the file is covered: any event without a tool_response has this digest.',
  pick: () => 'null',
};
const QUOTE_BODY: Part = {
  name: 'the body of the Shield quote',
  uncovered: 'Only the quoted text is covered, not the wrapper or the source that it names.',
};
const RESAVED_QUOTE_BODY: Part = {
  name: 'the body of the Shield quote with LF line ends',
  uncovered: 'Only the quoted text is covered, not its line ends, the wrapper or the source that it names.',
};

function* memberCandidates(document: FramedDocument): Generator<Candidate> {
  const has = (...names: string[]): boolean => names.every((name) => document.members.has(name));
  if (has('jsonrpc', 'result')) yield* jsonCandidates(document, RPC_RESULT);
  if (has('tool_response')) yield* jsonCandidates(document, HOOK_RESPONSE);
  else if (has('hook_event_name') || has('tool_name', 'tool_input'))
    yield* jsonCandidates(document, ABSENT_HOOK_RESPONSE);
}

function* quoteCandidates(text: string): Generator<Candidate> {
  // Encoding would turn a lone surrogate into U+FFFD, and so match another text.
  if (!text.startsWith('<') || !text.isWellFormed()) return;
  const trimmed = text.replace(/\r?\n$/, '');
  const exact = parseQuote(trimmed);
  const quote = exact ?? parseQuote(trimmed.replaceAll('\r\n', '\n'));
  if (!quote) return;
  const part = exact ? QUOTE_BODY : RESAVED_QUOTE_BODY;
  const { document } = readJson(quote.body);
  if (document) yield* jsonCandidates(document, part);
  yield* textCandidates(Buffer.from(quote.body), part);
}
