import type { Origin, Part } from '../model/evidence';
import { rangeOf } from '../json/positions';
import { LIMITS } from '../limits';
import { LineCounter, placeRange, type LineRange } from '../sources/lines';
import { unlessUnreadable } from '../sources/source';
import { readWrapper } from '../sources/wrapper';
import type { Check } from '../model/verdict';
import { rereadText } from './reread';

/** The range of a member in its file. Asked in file order, it reads the file once. */
export function locate(origin: Origin, at: Check['at'], lines = new LineCounter(origin.file.source)): LineRange {
  const wrapper = wrapperAt(origin);
  if (!wrapper) {
    const text = (at !== undefined && origin.end - origin.start <= LIMITS.receiptBytes && rereadText(origin)) || ' ';
    return placeRange(lines.positionAt(origin.start), text, rangeOf(text, at ?? []));
  }
  const { text = '', listStart = 0 } = readWrapper(origin.file.source, wrapper) ?? {};
  const range = rangeOf(text, at ?? []);
  if (range.start < listStart || text === '')
    return placeRange(lines.positionAt(origin.start), text.slice(0, listStart), range);
  const shift = listStart + '[]'.length;
  return placeRange(lines.positionAt(wrapper.after.start), text.slice(shift), {
    start: range.start - shift,
    end: range.end - shift,
  });
}

export function wrapperAt({ file, start }: Origin): Part['wrapper'] {
  return file.parts.find((part) => part.wrapper?.before.start === start)?.wrapper;
}

/** As people count: "line 3, column 7". Undefined if the file can no longer be read. */
export function describePlace(origin: Origin, at: Check['at'], lines?: LineCounter): string | undefined {
  const start = unlessUnreadable(undefined, () => locate(origin, at, lines).start);
  return start && `line ${start.line + 1}, column ${start.column + 1}`;
}
