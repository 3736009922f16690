// The parts of a saved file that a producer may have hashed alone.
import { createParser } from 'eventsource-parser';
import { stringIn } from '../json/frame';
import { pickMembers } from '../json/sortFrame';
import { findTags, parseQuote } from '../text/quote';
import { cite } from '../text/visible';
import { readJson } from './content';
import { FramedValue } from './jsonForms';

export interface Excerpt {
  /** Absent for the whole file. `uncovered` is a sentence. */
  part?: { name: string; uncovered: string };
  /** Absent for a member of a JSON value, whose own layout was never hashed. */
  text?: string;
  document?: FramedValue;
}

function partOf({ part: outer }: Excerpt, name: string, rest: string): Excerpt['part'] {
  const whole = outer ? `${name} in ${outer.name}` : name;
  return { name: whole, uncovered: `Only ${whole} is covered, not ${outer ? 'what is around it' : rest}.` };
}

function textIn(outer: Excerpt, text: string, name: string, rest: string): Excerpt[] {
  // Encoding would turn a lone surrogate into U+FFFD, and so match another text.
  return text.isWellFormed() ? [{ part: partOf(outer, name, rest), text, document: readJson(text).document }] : [];
}

const MEMBERS = ['jsonrpc', 'result', 'tool_response', 'tool_input', 'tool_name', 'hook_event_name'];

/** The result of a JSON-RPC reply, and the response and arguments of a hook event. */
export function* membersIn(outer: Excerpt): Generator<Excerpt> {
  const { document } = outer;
  if (!document) return;
  const members = pickMembers(document.frame, MEMBERS);
  const member = (key: string, name: string, rest: string): Excerpt[] => {
    const frame = members.get(key);
    return frame ? [{ part: partOf(outer, name, rest), document: new FramedValue(frame, document) }] : [];
  };
  if (members.has('jsonrpc')) yield* member('result', 'the JSON-RPC result', 'the id or the rest of the message');
  yield* member('tool_response', 'the hook event’s tool_response', 'the tool’s name, its input or the rest');
  yield* member('tool_input', 'the hook event’s tool_input', 'the tool’s name or the rest of the event');
  const isEvent = members.has('hook_event_name') || (members.has('tool_name') && members.has('tool_input'));
  if (!isEvent || members.has('tool_response')) return;
  const uncovered = 'Nothing in the file is covered: any event without a tool_response has this digest.';
  const part = { name: 'null for the hook event’s absent tool_response', uncovered };
  yield { part, document: new FramedValue('null', document) };
}

export function* quoteIn(outer: Excerpt): Generator<Excerpt> {
  const text = (outer.document?.frame.startsWith('"<') ? stringIn(outer.document.frame) : outer.text) ?? '';
  if (!text.startsWith('<')) return;
  const trimmed = text.replace(/\r?\n$/, '');
  const exact = parseQuote(trimmed);
  const body = (exact ?? parseQuote(trimmed.replaceAll('\r\n', '\n')))?.body;
  if (body === undefined) return;
  const name = `the body of the Shield quote${exact ? '' : ' with LF line ends'}`;
  const rest = 'the wrapper or the source that it names';
  yield* textIn(outer, body, name, rest);
  const backslashes = findTags(body).map(({ start }) => start + 1);
  if (backslashes.length === 0) return;
  const unescaped = [-1, ...backslashes].map((at, index) => body.slice(at + 1, backslashes[index])).join('');
  yield* textIn(outer, unescaped, `${name} without Shield’s backslashes`, rest);
}

export function* trimmedIn(outer: Excerpt): Generator<Excerpt> {
  const { text = '', document } = outer;
  const trimmed = text.trimEnd();
  if (document || trimmed === text) return;
  yield* textIn(outer, trimmed, 'the text without its trailing white space', 'that white space');
}

const DEEPEST_WRAPPING = 3;

/** What a transport or a logger put around a response, taken off layer by layer. */
export function* unwrapped(outer: Excerpt, depth = 1): Generator<Excerpt> {
  for (const unwrap of outer.document ? [escapedIn] : [eventsIn, loggedIn, escapedIn]) {
    for (const inner of unwrap(outer)) {
      yield inner;
      yield* membersIn(inner);
      if (depth < DEEPEST_WRAPPING) yield* unwrapped(inner, depth + 1);
    }
  }
}

const MOST_EVENTS = 1000;

/** The last event comes first, since progress notices come before a result. */
function* eventsIn(outer: Excerpt): Generator<Excerpt> {
  const { text = '' } = outer;
  if (!/^data:/m.test(text)) return;
  const events: string[] = [];
  let count = 0;
  // A saved stream has often lost the blank line that ends its last event.
  createParser({ onEvent: ({ data }) => (events[count++ % MOST_EVENTS] = data) }).feed(`${text}\n\n`);
  for (let index = count - 1; index >= Math.max(0, count - MOST_EVENTS); index--) {
    const name = `the data of ${count > 1 ? `SSE event ${index + 1} of ${count}` : 'the SSE event'}`;
    yield* textIn(outer, events[index % MOST_EVENTS] as string, name, 'the rest of the stream');
  }
}

const LONGEST_PREFIX = 1000;
const MOST_PREFIXES = 8;

/** Only JSON is looked for. Plain text has no start to find, and to cut words off it would change its meaning. */
function* loggedIn(outer: Excerpt): Generator<Excerpt> {
  const text = (outer.text ?? '').trimEnd();
  const body = text.endsWith('\n```') ? text.slice(0, -4) : text;
  const starts = [...body.slice(0, LONGEST_PREFIX).matchAll(/"?[[{]/g)].flatMap(({ 0: found, index }) =>
    found.length > 1 ? [index, index + 1] : [index],
  );
  for (const start of starts.filter(Boolean).slice(0, MOST_PREFIXES)) {
    const [prefix, rest] = [body.slice(0, start), body.slice(start)];
    const name = `the JSON after ${cite(prefix.trim(), 60)}`;
    let { document } = readJson(rest);
    if (document) return yield { part: partOf(outer, name, 'the text around it'), text: rest, document };
    if (prefix.includes('\n') || !rest.includes('\n')) continue;
    ({ document } = readJson(rest.replace(new RegExp(`\n.{0,${start}}`, 'g'), '\n')));
    if (document) return yield { part: partOf(outer, name, `the first ${start} characters of each line`), document };
  }
}

/** JSON that was written again as a string, with or without the quotes around it. */
function* escapedIn(outer: Excerpt): Generator<Excerpt> {
  const { text = '', document } = outer;
  const isUnquoted = !document && /^[[{].*\\"/.test(text.slice(0, LONGEST_PREFIX));
  const inner = stringIn((isUnquoted ? readJson(`"${text.trimEnd()}"`).document : document)?.frame);
  if (inner === undefined) return;
  yield* textIn(outer, inner, 'the JSON inside the escaped string', 'its being a string').filter(
    (json) => json.document,
  );
}
