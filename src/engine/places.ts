import type { Inspection } from '../core/inspection/inspector';
import { locate, wrapperAt } from '../core/intake/locate';
import { rereadText } from '../core/intake/reread';
import { rangeOf } from '../core/json/positions';
import { InputError } from '../core/limits';
import { placeRange } from '../core/sources/lines';
import { editablePathOf, unlessUnreadable } from '../core/sources/source';
import { readWrapper } from '../core/sources/wrapper';
import type { EngineApi, Place } from '../protocol';

/** VS Code opens no larger file for extensions, and struggles with far smaller ones. */
export const LARGEST_SHOWN = 20 * 1024 * 1024;

export function sourceAt(
  { files }: Inspection,
  { file: index, start, end, at }: Place,
): ReturnType<EngineApi['source']> {
  const file = files[index];
  if (!file) throw new InputError('That place is no longer in the evidence.');
  const origin = { file, start, end };
  const path = editablePathOf(file.source);
  const isSmall = file.source.size <= LARGEST_SHOWN;
  if (path && isSmall) return { path, range: locate(origin, at) };
  if (isSmall)
    return {
      name: file.label,
      text: rereadText({ file, start: 0, end: file.source.size }) ?? '',
      range: locate(origin, at),
    };
  const wrapper = wrapperAt(origin);
  const excerpt = { file, start, end: Math.min(Math.max(end, start + 1), start + LARGEST_SHOWN) };
  const text =
    unlessUnreadable('', () => (wrapper ? readWrapper(file.source, wrapper)?.text : rereadText(excerpt))) ?? '';
  return {
    name: `Excerpt of ${file.label}`,
    text,
    range: placeRange({ line: 0, column: 0 }, text, rangeOf(text, at ?? [])),
  };
}
