import type { ByteRange } from '../sources/source';

export interface Embedded extends ByteRange {
  /** `string`: a string with JSON escaped inside it. `unclosed`: an object that breaks off. */
  kind: 'object' | 'string' | 'unclosed';
}

/** The closing quote is optional, so that a string which never ends is passed over once. */
const TOKEN = /[{}]|"[^"\\\n]*(?:\\.[^"\\\n]*)*("?)/g;

/** The outermost stretches of JSON among other text, in order, as offsets in UTF-16 units. It reads the text once. */
export function findEmbedded(text: string): Embedded[] {
  const found: Embedded[] = [];
  const open: number[] = [];
  const breakOff = (at: number): void => {
    const [start] = open.splice(0);
    if (start === undefined) return;
    const lineFeed = text.slice(start, at).indexOf('\n');
    // What closed on later lines stands by itself.
    const later = takeFrom(start).filter((inner) => lineFeed >= 0 && inner.start > start + lineFeed);
    found.push({ kind: 'unclosed', start, end: later[0]?.start ?? at });
    for (const inner of later) found.push(inner);
  };
  const takeFrom = (start: number): Embedded[] => found.splice(found.findLastIndex((one) => one.start < start) + 1);
  const opensObject = (at: number): boolean => /^\{\s*"/.test(text.slice(at, at + 100));

  const tokens = new RegExp(TOKEN);
  for (let token; (token = tokens.exec(text));) {
    const { 0: piece, 1: closingQuote, index } = token;
    const end = index + piece.length;
    if (piece === '{') {
      // JSON has an object only after a colon, a comma or a bracket, so any other opens a new record.
      if (open.length > 0 && !/[:,[]\s*$/.test(text.slice(Math.max(0, index - 100), index))) breakOff(index);
      if (open.length > 0 || opensObject(index)) open.push(index);
    } else if (piece === '}') {
      const start = open.pop();
      if (start === undefined) continue;
      takeFrom(start);
      found.push({ kind: 'object', start, end });
    } else if (open.length > 0) {
      if (!closingQuote) breakOff(end);
    } else if (closingQuote && piece.endsWith('{"')) {
      // A quote in a log's prefix was taken for the start of a string.
      tokens.lastIndex = end - 2;
    } else if (closingQuote && piece.includes('\\"')) found.push({ kind: 'string', start: index, end });
  }
  breakOff(text.length);
  return found;
}
