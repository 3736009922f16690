import type { TextRange } from '../json/positions';
import { chunksOf, type Source } from './source';

/** Both count from zero. Columns are in UTF-16 units, as editors count them. */
export interface Position {
  line: number;
  column: number;
}

export interface LineRange {
  start: Position;
  end: Position;
}

/** Turns byte offsets into positions. Asked in rising order, it reads the file once. */
export class LineCounter {
  private offset = 0;
  private position: Position = { line: 0, column: 0 };

  constructor(private readonly source: Source) {}

  positionAt(offset: number): Position {
    if (offset < this.offset) [this.offset, this.position] = [0, { line: 0, column: 0 }];
    let { line, column } = this.position;
    const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
    let isFileStart = this.offset === 0;
    for (const chunk of chunksOf(this.source, this.offset, offset)) {
      // Editors hide a byte order mark only at the very start.
      let lineStart = isFileStart && chunk.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0;
      isFileStart = false;
      for (let at = chunk.indexOf(0x0a); at >= 0; at = chunk.indexOf(0x0a, at + 1)) {
        [line, column, lineStart] = [line + 1, 0, at + 1];
      }
      if (lineStart > 0) decoder.decode();
      column += decoder.decode(chunk.subarray(lineStart), { stream: true }).length;
    }
    this.offset = offset;
    return (this.position = { line, column });
  }
}

/** Where a range of a text lies, given where the text begins. */
export function placeRange(origin: Position, text: string, range: TextRange): LineRange {
  const start = advance(origin, text.slice(0, range.start));
  return { start, end: advance(start, text.slice(range.start, range.end)) };
}

function advance({ line, column }: Position, text: string): Position {
  const lines = text.split('\n');
  const last = lines.at(-1) ?? '';
  return { line: line + lines.length - 1, column: (lines.length > 1 ? 0 : column) + last.length };
}
