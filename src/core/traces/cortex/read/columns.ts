import { tryParseJson } from '../../../json/parse';
import { isObject, membersOf, numberOf, SpelledNumber, textOf, type Json, type JsonObject } from '../../../json/value';
import { parseTime } from '../../../time';

export function prefixedId(value: Json | undefined, prefix: string): string | undefined {
  return typeof value === 'string' && value.startsWith(`${prefix}_`) ? value : undefined;
}

export function countOf(value: Json | undefined): number | undefined {
  const number = numberOf(value);
  return number !== undefined && Number.isSafeInteger(number) && number >= 0 ? number : undefined;
}

/** Go's default text, as in SQLite, follows the offset with the zone's name and perhaps a monotonic reading. */
const GO_ZONE = / ([+-]\d{4}) [\w+-]+(?: m=[+-][\d.]+)?$/;

/** Go writes year 1 for a time that was never set. Postgres writes a zone without minutes. */
export function timeOf(value: Json | undefined): number | undefined {
  const text = textOf(value);
  if (!text || text.startsWith('0001-')) return undefined;
  return parseTime(text) ?? parseTime(text.replace(GO_ZONE, '$1')) ?? parseTime(`${text}:00`);
}

/** SQLite has no booleans, and writes 1. */
export function isTrue(value: Json | undefined): boolean {
  return value === true || value === 1;
}

/** The members of a column that holds an object, or its JSON text. */
export function columnMembers(value: Json | undefined): JsonObject {
  return membersOf(columnValue(value));
}

/** A database export can hold a JSON column as text. */
export function columnValue(value: Json | undefined): Json | undefined {
  return typeof value === 'string' ? tryParseJson(value)?.value : value;
}

/** A database export can also hold a text column as JSON. */
export function columnText(value: Json | undefined): string | undefined {
  return isObject(value) || Array.isArray(value) ? spell(value) : textOf(value);
}

function spell(value: Json | undefined): string {
  if (value instanceof SpelledNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(spell).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value ?? null);
  const members = Object.entries(value).map(([name, member]) => `${JSON.stringify(name)}:${spell(member)}`);
  return `{${members.join(',')}}`;
}
