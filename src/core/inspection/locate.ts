import type { Origin } from '../checks/evidence';
import { rangeOf } from '../json/positions';
import { LIMITS } from '../limits';
import { LineCounter, placeRange, type LineRange } from '../sources/lines';
import { readRange, unlessUnreadable } from '../sources/source';
import type { Check } from '../verdict';
import { rereadText } from './reread';

/** The range of a member in its file. Asked in file order, it reads the file once. */
export function locate(origin: Origin, at: Check['at'], lines = new LineCounter(origin.file.source)): LineRange {
  const wrapper = origin.file.parts.find((part) => part.wrapper?.before.start === origin.start)?.wrapper;
  if (!wrapper) {
    const text = (at !== undefined && origin.end - origin.start <= LIMITS.receiptBytes && rereadText(origin)) || ' ';
    return placeRange(lines.positionAt(origin.start), text, rangeOf(text, at ?? []));
  }
  // A pack's own members are found without its receipts, which may be gigabytes.
  const [before = '', after = ''] = [wrapper.before, wrapper.after].map(({ start, end }) =>
    readRange(origin.file.source, start, end).toString(),
  );
  const range = rangeOf(`${before}[]${after}}`, at ?? []);
  if (range.start < before.length) return placeRange(lines.positionAt(origin.start), before, range);
  const shift = before.length + 2;
  return placeRange(lines.positionAt(wrapper.after.start), after, {
    start: range.start - shift,
    end: range.end - shift,
  });
}

/** As people count: "line 3, column 7". Undefined if the file can no longer be read. */
export function describePlace(origin: Origin, at: Check['at'], lines?: LineCounter): string | undefined {
  const start = unlessUnreadable(undefined, () => locate(origin, at, lines).start);
  return start && `line ${start.line + 1}, column ${start.column + 1}`;
}
