import canonicalize from 'canonicalize';
import { SpelledNumber, type Json } from './value';

export function rfc8785(value: Json): string {
  return canonicalize(value) as string;
}

/** How one producer's "canonical JSON" departs from RFC 8785. */
export interface Dialect {
  number(spelled: SpelledNumber): string;
  order(names: string[]): string[];
  asciiOnly?: boolean;
}

/** Integers, and whole floats that are too short to round. */
const KEPT_BY_PYTHON = /^-?(?:\d+|\d{1,15}\.0)$/;

export const NUMBERS = {
  python: (spelled) => (KEPT_BY_PYTHON.test(spelled.text) ? spelled.text : pythonFloat(spelled.toJSON())),
  /** Asqav's TypeScript SDK after 0.10.11: Python's fractions, but it cannot tell 1.0 from 1. */
  mixed: (spelled): string => (Number.isInteger(spelled.toJSON()) ? NUMBERS.ecmascript : NUMBERS.python)(spelled),
  ecmascript: (spelled) => (spelled.isInteger ? spelled.text : String(spelled.toJSON())),
  rounded: (spelled) => String(spelled.toJSON()),
  asWritten: (spelled) => spelled.text,
} satisfies Record<string, Dialect['number']>;

export const ORDERS = {
  // Signed values usually arrive sorted, and seeing that is quicker than sorting.
  utf16: (names) => (names.every((name, at) => at === 0 || (names[at - 1] as string) < name) ? names : names.sort()),
  codePoint: (names) => names.sort(byCodePoint),
  /** What comes of sorting members into a JavaScript object: integer-like names go first, by value. */
  javascript: (names) => Object.keys(Object.fromEntries(names.sort().map((name) => [name, 0]))),
  asWritten: (names) => names,
} satisfies Record<string, Dialect['order']>;

function byCodePoint(a: string, b: string): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const difference = (a.codePointAt(at) as number) - (b.codePointAt(at) as number);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

/** Whether names that are sorted by UTF-16 unit would sort differently by code point. */
export function ordersDiffer(sorted: readonly string[]): boolean {
  return sorted.some((name, at) => at > 0 && byCodePoint(sorted[at - 1] as string, name) > 0);
}

export const ASQAV: Dialect = { number: NUMBERS.python, order: ORDERS.utf16 };
export const AS_WRITTEN: Dialect = { number: NUMBERS.asWritten, order: ORDERS.asWritten };

/** Pass a document's `hasEscapes`: skipping the search for characters to escape makes this several times faster. */
export function writeJson(value: Json, dialect: Dialect, hasEscapes = true): string {
  const text = write(value, dialect, hasEscapes);
  return dialect.asciiOnly ? text.replace(/[\u007f-\uffff]/g, unicodeEscape) : text;
}

export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

// eslint-disable-next-line no-control-regex
const NEEDS_ESCAPE = /["\\\x00-\x1f\ud800-\udfff]/;

function write(value: Json, dialect: Dialect, hasEscapes: boolean): string {
  if (typeof value === 'string') return hasEscapes && NEEDS_ESCAPE.test(value) ? JSON.stringify(value) : `"${value}"`;
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof SpelledNumber) return dialect.number(value);
  if (Array.isArray(value)) {
    if (value.length > 1 && value.every(Number.isFinite)) return JSON.stringify(value);
    return `[${value.map((item) => write(item, dialect, hasEscapes)).join(',')}]`;
  }
  let members = '';
  for (const name of dialect.order(Object.keys(value))) {
    const member = value[name];
    if (member !== undefined)
      members += `${members && ','}${write(name, dialect, hasEscapes)}:${write(member, dialect, hasEscapes)}`;
  }
  return `{${members}}`;
}

/** Python's `repr`: the same digits as ECMAScript, laid out differently. */
function pythonFloat(value: number): string {
  if (Object.is(value, -0)) return '-0.0';
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e16)) return Number.isInteger(value) ? `${value}.0` : String(value);
  const text = value.toExponential();
  return text.at(-3) === 'e' ? `${text.slice(0, -1)}0${text.slice(-1)}` : text;
}
