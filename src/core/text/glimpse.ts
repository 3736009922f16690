import { AS_WRITTEN, writeJson } from '../json/canonical';
import { isObject, type Json } from '../json/value';
import { countMarks, markJson, type IsRedacted, type Marks } from './marked';
import { visible } from './visible';

const GLIMPSE_LENGTH = 120;
const MAY_HOLD_MARKS = /\[|<|"_redacted"|[^ -~]/;

/** The start of a call's arguments, on one line, and what the rest holds. */
export function glimpseOf(value: Json | undefined, isRedacted?: IsRedacted): { glimpse?: string; marks?: Marks } {
  if (value === undefined) return {};
  const write = (part: Json | undefined): string => writeJson(part ?? null, AS_WRITTEN);
  const text = isObject(value)
    ? Object.entries(value)
        .map(([name, member]) => `${name}: ${write(member)}`)
        .join(', ')
    : write(value);
  const marks = MAY_HOLD_MARKS.test(text) ? countMarks(markJson(value, isRedacted)) : undefined;
  return { glimpse: visible(text, GLIMPSE_LENGTH), marks };
}
