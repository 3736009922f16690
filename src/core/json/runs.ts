// Finds where a long JSON text can be cut, so that it need not be parsed whole. Nothing is validated here.
import { closingQuote, checkNesting } from './parse';
import type { TextRange } from './positions';

/** Consecutive items or members, without the commas around them. */
export interface Run extends TextRange {
  /** A value that has runs of its own. It is alone in this one. */
  inner?: CutValue;
}

/** An array or object, from its opening bracket to just after its closing one. */
export interface CutValue extends TextRange {
  runs: Run[];
}

/** Cuts the array or object that opens at `start` at the first comma after every `runLength` characters. */
export function cutIntoRuns(text: string, start: number, runLength: number): CutValue {
  let at = start;

  /** Moves from an opening bracket to its closing one. A value that needs no cut gives nothing. */
  function cut(depth: number): CutValue | undefined {
    checkNesting(depth, at);
    const start = at;
    let runs: Run[] | undefined;
    let inner: CutValue | undefined;
    let runStart = start + 1;
    let comma = start;
    while (++at < text.length) {
      const code = text.charCodeAt(at);
      if (code === 0x22) at = closingQuote(text, at);
      else if (code === 0x7d || code === 0x5d) break;
      else if (code === 0x2c) {
        comma = at;
        if (at - runStart < runLength) continue;
        (runs ??= []).push({ start: runStart, end: at, inner });
        runStart = at + 1;
        inner = undefined;
      } else if (code === 0x7b || code === 0x5b) {
        inner = cut(depth + 1) ?? inner;
        if (!inner || comma < runStart) continue;
        (runs ??= []).push({ start: runStart, end: comma });
        runStart = comma + 1;
      }
    }
    if (!runs && !inner) return undefined;
    (runs ??= []).push({ start: runStart, end: at, inner });
    return { start, end: at + 1, runs };
  }

  return cut(1) ?? { start, end: at + 1, runs: [{ start: start + 1, end: at }] };
}
