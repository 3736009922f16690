import { LIMITS } from '../limits';
import { findSyntaxError } from './positions';
import { isObject, SpelledNumber, type Json } from './value';

export class JsonError extends Error {
  constructor(
    message: string,
    readonly offset: number,
  ) {
    super(message);
  }
}

export interface JsonDocument {
  text: string;
  /** Where a name is repeated, the last member stands. */
  value: Json;
  hasDuplicates: boolean;
  /** Whether `value` holds any `SpelledNumber`. */
  hasSpellings: boolean;
  /** Without a backslash in the text, no string needs escaping when written again. */
  hasEscapes: boolean;
}

// Spelled numbers pass through JSON.parse as strings behind a prefix that no input can foresee.
const MARK = `#${Math.random()}${Math.random()}#`;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const BEFORE_COLON = /[ \t\r\n]*:/y;

/** `JSON.parse`, plus what it hides: repeated names, the spelling of numbers, and nesting past the limit. */
export function parseJson(text: string): JsonDocument {
  const { members, spellings } = survey(text);
  let root: Json[];
  try {
    root = [JSON.parse(markSpellings(text, spellings)) as Json];
  } catch {
    // The engine's own message quotes the text, which may be a private key.
    const { reason, offset } = findSyntaxError(text);
    throw new JsonError(reason, offset);
  }
  const hasSpellings = spellings.length > 0;
  const hasDuplicates = settle(root, hasSpellings) !== members;
  return { text, value: root[0] ?? null, hasDuplicates, hasSpellings, hasEscapes: text.includes('\\') };
}

export function tryParseJson(text: string | undefined): JsonDocument | undefined {
  if (text === undefined || !/^[ \t\r\n]*[-\d{["tfn]/.test(text)) return undefined;
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

/** Counts members, and finds the start and end of each number whose spelling matters. */
function survey(text: string): { members: number; spellings: number[] } {
  const spellings: number[] = [];
  let members = 0;
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) at = closingQuote(text, at);
    else if (code === 0x3a) members++;
    else if (code === 0x7d || code === 0x5d) depth--;
    else if (code === 0x7b || code === 0x5b) {
      if (++depth > LIMITS.nesting) throw new JsonError(`it is nested past the limit of ${LIMITS.nesting} levels`, at);
    } else if (code === 0x2d || isDigit(code)) {
      let end = at + 1;
      while (isDigit(text.charCodeAt(end))) end++;
      const integerEnd = end;
      while (isNumberPart(text.charCodeAt(end))) end++;
      if ((end > integerEnd || end - at > 15) && spellingMatters(text, at, end)) spellings.push(at, end);
      at = end - 1;
    }
  }
  return { members, spellings };
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isNumberPart(code: number): boolean {
  return isDigit(code) || code === 0x2e || code === 0x65 || code === 0x45 || code === 0x2b || code === 0x2d;
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === 0x5c) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

function spellingMatters(text: string, start: number, end: number): boolean {
  const literal = text.slice(start, end);
  const value = Number(literal);
  const sameEverywhere = Number.isInteger(value) ? Number.isSafeInteger(value) : Math.abs(value) >= 1e-4;
  if (sameEverywhere && String(value) === literal) return false;
  // A malformed number, or one in a name's place, stays as it is for JSON.parse to refuse.
  BEFORE_COLON.lastIndex = end;
  return NUMBER.test(literal) && !BEFORE_COLON.test(text);
}

function markSpellings(text: string, spellings: number[]): string {
  let marked = '';
  let copied = 0;
  for (let index = 0; index < spellings.length; index += 2) {
    const start = spellings[index] as number;
    const end = spellings[index + 1] as number;
    marked += `${text.slice(copied, start)}"${MARK}${text.slice(start, end)}"`;
    copied = end;
  }
  return copied === 0 ? text : marked + text.slice(copied);
}

/** Turns marked strings back into numbers, and counts the members that survived parsing. */
function settle(value: Json | undefined, marked: boolean): number {
  let members = 0;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item = value[index];
      if (typeof item === 'object') members += settle(item, marked);
      else if (marked && isMarked(item)) value[index] = new SpelledNumber(item.slice(MARK.length));
    }
  } else if (isObject(value)) {
    for (const name in value) {
      const member = value[name];
      members++;
      if (typeof member === 'object') members += settle(member, marked);
      else if (marked && isMarked(member)) value[name] = new SpelledNumber(member.slice(MARK.length));
    }
  }
  return members;
}

function isMarked(value: unknown): value is string {
  return typeof value === 'string' && value.startsWith(MARK);
}
