/** A double gives back any decimal of this many digits. */
export const EXACT_DIGITS = 15;

/** A number that canonical forms print differently, or that a double cannot hold. It keeps its literal. */
export class SpelledNumber {
  constructor(readonly text: string) {}

  get isInteger(): boolean {
    return !/[.eE]/.test(this.text);
  }

  /** Whether reading it as a double loses digits that the file shows. */
  get rounds(): boolean {
    if (this.text.length <= EXACT_DIGITS && !/[eE][+-]?\d{3}/.test(this.text)) return false;
    const double = Number(this.text);
    return !Number.isFinite(double) || significantDigits(this.text) !== significantDigits(double.toExponential());
  }

  toJSON(): number {
    return Number(this.text);
  }
}

function significantDigits(literal: string): string {
  const digits = literal.replace(/[eE].*|[-.]/g, '');
  let end = digits.length;
  while (digits[end - 1] === '0') end--;
  return digits.slice(0, end).replace(/^0+/, '');
}

export type Json = null | boolean | number | string | SpelledNumber | Json[] | JsonObject;

export interface JsonObject {
  [name: string]: Json | undefined;
}

export type JsonPath = (string | number)[];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof SpelledNumber);
}

/** For reading optional parts of a document: anything that is not an object has no members. */
export function membersOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function itemsOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function textsOf(value: Json | undefined): string[] {
  return itemsOf(value).filter((item) => typeof item === 'string');
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === 'number' ? value : value instanceof SpelledNumber ? value.toJSON() : undefined;
}

/** A whole number above zero, however it is spelt. */
export function countOf(value: unknown): number | undefined {
  const number = numberOf(value) ?? 0;
  return Number.isSafeInteger(number) && number > 0 ? number : undefined;
}

export function omit(object: JsonObject, names: readonly string[]): JsonObject {
  // Assigning would let a member named `__proto__` vanish.
  if (Object.hasOwn(object, '__proto__'))
    return Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)));
  const rest: JsonObject = {};
  for (const name in object) if (!names.includes(name)) rest[name] = object[name];
  return rest;
}

/** The path of the first value or member name that passes the test. */
export function findPath(value: Json | undefined, test: (leaf: Json | undefined) => boolean): JsonPath | undefined {
  if (!Array.isArray(value) && !isObject(value)) return test(value) ? [] : undefined;
  for (const [name, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const path = typeof name === 'string' && test(name) ? [] : findPath(child, test);
    if (path) return [name, ...path];
  }
  return undefined;
}

/** RFC 6901. */
export function toPointer(path: JsonPath): string {
  return path.map((step) => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}
