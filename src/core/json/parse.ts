import { LIMITS } from '../limits';
import { findSyntaxError } from './positions';
import { EXACT_DIGITS, isObject, SpelledNumber, type Json } from './value';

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
  /** About how many values it holds. */
  values: number;
  hasDuplicates: boolean;
  /** Whether `value` holds any `SpelledNumber`. */
  hasSpellings: boolean;
  /** Without a backslash or a lone surrogate in the text, no string needs escaping when written again. */
  hasEscapes: boolean;
}

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;

/** Below this, Python writes an exponent and ECMAScript may not. So every such number is a spelled one. */
const SMALL = 1e-4;

/**
 * `JSON.parse`, plus what it hides: repeated names, the spelling of numbers, and a size past the limits.
 * `heldValues` are those of other documents that stay in memory beside it.
 */
export function parseJson(text: string, heldValues = 0): JsonDocument {
  const document = readDocument(text, heldValues);
  if (document) return document;
  // The engine's own message quotes the text, which may be a private key.
  const { reason, offset } = findSyntaxError(text);
  throw new JsonError(reason, offset);
}

export function tryParseJson(text: string | undefined): JsonDocument | undefined {
  if (text === undefined || !/^[ \t\r\n]*[-\d{["tfn]/.test(text)) return undefined;
  try {
    return readDocument(text);
  } catch (error) {
    if (error instanceof JsonError) return undefined;
    throw error;
  }
}

/** Undefined for a text that is not JSON. Throws past a limit. */
export function readDocument(text: string, heldValues = 0): JsonDocument | undefined {
  const { members, values, marked, spellings } = survey(text, heldValues);
  let root: Json[];
  try {
    root = [JSON.parse(marked) as Json];
  } catch {
    return undefined;
  }
  const hasDuplicates = settle(root, spellings) !== members;
  return {
    text,
    value: root[0] ?? null,
    values,
    hasDuplicates,
    hasSpellings: spellings.length > 0,
    hasEscapes: text.includes('\\') || !text.isWellFormed(),
  };
}

/** As `JsonDocument.values`, without building any. */
export function countValues(text: string): number {
  return survey(text, 0).values;
}

export function checkNesting(depth: number, offset: number): void {
  if (depth > LIMITS.nesting) throw new JsonError(`it is nested past the limit of ${LIMITS.nesting} levels`, offset);
}

/** Running out of memory ends the whole process, even from a worker thread, so it has to be foreseen. */
export function checkValues(count: number, offset: number): void {
  if (count > LIMITS.values)
    throw new JsonError(`it holds more than the limit of ${LIMITS.values / 1e6} million values`, offset);
}

interface Survey {
  members: number;
  values: number;
  spellings: SpelledNumber[];
  /** The text with `1e-20`, `2e-20` and so on in place of the spellings. No other number in it is that small. */
  marked: string;
}

/** Counts members, and takes out each number whose spelling matters. */
function survey(text: string, heldValues: number): Survey {
  const spellings: SpelledNumber[] = [];
  const pieces: string[] = [];
  let marked = '';
  let copied = 0;
  let members = 0;
  let depth = 0;
  let values = heldValues;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === 0x22) at = closingQuote(text, at);
    else if (code === 0x3a) members++;
    else if (code === 0x2c) checkValues(++values, at);
    else if (code === 0x7d || code === 0x5d) depth--;
    else if (code === 0x7b || code === 0x5b) {
      checkNesting(++depth, at);
      checkValues(++values, at);
    } else if (code === 0x2d || isDigit(code)) {
      let end = at + 1;
      while (isDigit(text.charCodeAt(end))) end++;
      const integerEnd = end;
      if (text.charCodeAt(end) === 0x2e) while (isDigit(text.charCodeAt(++end)));
      const fractionEnd = end;
      while (isNumberPart(text.charCodeAt(end))) end++;
      const isPlain =
        end === fractionEnd &&
        end - at <= EXACT_DIGITS &&
        (end === integerEnd || isTidyFraction(text, integerEnd, end));
      if (!isPlain && spellingMatters(text.slice(at, end))) {
        // Numbers with no comma between them are not JSON, but would fill the memory before that is known.
        checkValues(spellings.length, at);
        spellings.push(new SpelledNumber(text.slice(at, end)));
        pieces.push(text.slice(copied, at), `${spellings.length}e-20`);
        copied = end;
        // Joined early, the pieces die young, which costs the collector nothing.
        if (pieces.length >= 1024) marked += pieces.splice(0).join('');
      }
      at = end - 1;
    }
  }
  return { members, values: values - heldValues, spellings, marked: marked + pieces.join('') + text.slice(copied) };
}

/** Has no trailing zero, and cannot be small. */
function isTidyFraction(text: string, point: number, end: number): boolean {
  return text.charCodeAt(end - 1) !== 0x30 && !(text.charCodeAt(point + 1) === 0x30 && text.startsWith('.0000', point));
}

function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

function isNumberPart(code: number): boolean {
  return isDigit(code) || code === 0x2e || code === 0x65 || code === 0x45 || code === 0x2b || code === 0x2d;
}

export function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === 0x5c) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

export function spellingMatters(literal: string): boolean {
  if (!literal.endsWith('.0')) {
    const value = Number(literal);
    const sameEverywhere = Number.isInteger(value) ? Number.isSafeInteger(value) : Math.abs(value) >= SMALL;
    if (sameEverywhere && String(value) === literal) return false;
  }
  // A malformed number stays as it is, for JSON.parse to refuse.
  return NUMBER.test(literal);
}

/** Puts the spellings back, and counts the members that survived parsing. */
function settle(value: Json | undefined, spellings: SpelledNumber[]): number {
  let members = 0;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const item = value[index];
      if (typeof item === 'object') members += settle(item, spellings);
      else if (isMark(item)) value[index] = spellingAt(item, spellings);
    }
  } else if (isObject(value)) {
    for (const name in value) {
      const member = value[name];
      members++;
      if (typeof member === 'object') members += settle(member, spellings);
      else if (isMark(member)) value[name] = spellingAt(member, spellings);
    }
  }
  return members;
}

function isMark(value: unknown): value is number {
  return typeof value === 'number' && value > 0 && value < SMALL;
}

function spellingAt(mark: number, spellings: SpelledNumber[]): SpelledNumber {
  return spellings[Math.round(mark * 1e20) - 1] as SpelledNumber;
}
