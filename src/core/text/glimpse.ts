import { AS_WRITTEN, writeJson } from '../json/canonical';
import { isObject, type Json } from '../json/value';
import type { IsRedacted } from './leaves';
import { marksInJson, type Marks } from './markCounts';
import { visible } from './visible';

const GLIMPSE_LENGTH = 120;
const MAY_HOLD_MARKS = /\[|<|"_redacted"|[^ -~]/;

/** The start of a call's arguments, on one line, and what the rest holds. */
export function glimpseOf(value: Json | undefined, isRedacted?: IsRedacted): { glimpse?: string; marks?: Marks } {
  if (value === undefined) return {};
  const text = inOneLine(value);
  const marks = MAY_HOLD_MARKS.test(text) ? marksInJson(value, isRedacted) : undefined;
  return { glimpse: visible(text, GLIMPSE_LENGTH), marks };
}

export function inOneLine(value: Json): string {
  if (!isObject(value)) return writeJson(value, AS_WRITTEN);
  return Object.entries(value)
    .map(([name, member]) => `${name}: ${writeJson(member ?? null, AS_WRITTEN)}`)
    .join(', ');
}
