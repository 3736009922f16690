import { Range } from 'vscode';
import type { LineRange } from '../../core/sources/lines';

export function rangeOf({ start, end }: LineRange): Range {
  return new Range(start.line, start.column, end.line, end.column);
}
