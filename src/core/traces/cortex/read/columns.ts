import { tryParseJson } from '../../../json/parse';
import { isObject, numberOf, SpelledNumber, textOf, type Json } from '../../../json/value';
import { parseTime } from '../../../time';

export function prefixedId(value: Json | undefined, prefix: string): string | undefined {
  return typeof value === 'string' && value.startsWith(`${prefix}_`) ? value : undefined;
}

export function countOf(value: Json | undefined): number | undefined {
  const number = numberOf(value);
  return number !== undefined && Number.isSafeInteger(number) && number >= 0 ? number : undefined;
}

/** Go writes year 1 for a time that was never set. Postgres writes a zone without minutes. */
export function timeOf(value: Json | undefined): number | undefined {
  const text = textOf(value);
  if (!text || text.startsWith('0001-')) return undefined;
  return parseTime(text) ?? parseTime(`${text}:00`);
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
