import type { ByteWindow } from './window';

export const NEWLINE = 0x0a;
export const COMMA = 0x2c;
export const OPEN_LIST = 0x5b;
export const CLOSE_LIST = 0x5d;
export const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const SPACE = 0x20;
export const QUOTE = 0x22;
const BACKSLASH = 0x5c;

const TRACKED_DEPTH = 256;
const SHORT_STRING = 40;
/** In place of an indent: whatever the next line holds, it is no part of this record. */
const ANY_LINE = -1;

export interface Skip {
  /** `receipts`: stopped at the bracket that opens the object's `receipts` list. */
  outcome: 'whole' | 'broken' | 'receipts';
  at: number;
  /** The last comma between the outermost object's members. */
  lastComma?: number;
}

/** Finds where a JSON value ends by its brackets and strings alone. Whether it is valid is the parser's question. */
export class Skipper {
  private readonly closers = new Uint8Array(TRACKED_DEPTH);
  private lineSearchedFrom = 0;
  private lineEnd = -1;

  constructor(private readonly window: ByteWindow) {}

  space(from: number): number {
    let at = from;
    while (isSpace(this.window.at(at))) at++;
    return at;
  }

  /** The next line that opens an object at this indentation or less. The source's size if there is none. */
  nextRecordLine(from: number, indent: number): number {
    const { window } = this;
    for (let at = window.find(NEWLINE, from); at < window.size; at = window.find(NEWLINE, at + 1)) {
      const record = this.recordAfter(at, indent);
      if (record !== undefined) return record;
    }
    return window.size;
  }

  indentOf(start: number): number {
    let at = start;
    while (isIndent(this.window.at(at - 1))) at--;
    return this.window.at(at - 1) === NEWLINE ? start - at : 0;
  }

  /** With `recordIndent`, a value that is still open at the next record's line is broken there. */
  value(start: number, stopAtReceipts: boolean, recordIndent?: number): Skip {
    const first = this.window.at(start);
    if (first === OPEN_OBJECT || first === OPEN_LIST) return this.nested(start, 0, stopAtReceipts, recordIndent);
    if (first === QUOTE) {
      const close = this.closingQuote(start);
      return this.window.at(close) === QUOTE ? { outcome: 'whole', at: close + 1 } : { outcome: 'broken', at: close };
    }
    let at = start;
    while (isBareValue(this.window.at(at))) at++;
    return { outcome: at > start ? 'whole' : 'broken', at };
  }

  /** An object that has to end on the line where it starts. */
  objectOnLine(start: number): Skip {
    return this.nested(start, 0, true, ANY_LINE);
  }

  /** The members that follow an object's `receipts` list. */
  restOfObject(from: number): Skip {
    this.closers[0] = CLOSE_OBJECT;
    return this.nested(from, 1, false);
  }

  private nested(from: number, startDepth: number, stopAtReceipts: boolean, recordIndent?: number): Skip {
    const { window, closers } = this;
    let depth = startDepth;
    let lastComma: number | undefined;
    let nameStart = 0;
    let nameEnd = 0;
    for (let at = from; at < window.size; at++) {
      const byte = window.at(at);
      if (byte === SPACE) continue;
      if (byte === QUOTE) {
        nameStart = at;
        at = this.closingQuote(at);
        nameEnd = at + 1;
        if (window.at(at) !== QUOTE) return { outcome: 'broken', at, lastComma };
      } else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
        if (stopAtReceipts && depth === 1 && byte === OPEN_LIST && this.namesReceipts(nameStart, nameEnd)) {
          return { outcome: 'receipts', at };
        }
        // In ASCII, each closing bracket comes two after its opening one.
        if (depth < TRACKED_DEPTH) closers[depth] = byte + 2;
        depth++;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        if (--depth < TRACKED_DEPTH && closers[depth] !== byte) return { outcome: 'broken', at, lastComma };
        if (depth === 0) return { outcome: 'whole', at: at + 1 };
      } else if (byte === COMMA && depth === 1) lastComma = at;
      else if (byte === NEWLINE && recordIndent !== undefined) {
        const record = recordIndent === ANY_LINE ? at : this.recordAfter(at, recordIndent);
        if (record !== undefined) return { outcome: 'broken', at: record };
      }
    }
    return { outcome: 'broken', at: window.size, lastComma };
  }

  private recordAfter(newline: number, indent: number): number | undefined {
    let first = newline + 1;
    while (isIndent(this.window.at(first))) first++;
    return first - newline - 1 <= indent && this.window.at(first) === OPEN_OBJECT ? first : undefined;
  }

  /** For a string that is not closed, the end of its line. */
  private closingQuote(opening: number): number {
    const { window } = this;
    if (opening > this.lineEnd || opening < this.lineSearchedFrom) {
      this.lineSearchedFrom = opening;
      this.lineEnd = -1;
    }
    // A native search costs more to start than a short string takes to walk.
    let index = window.seek(opening) + 1;
    const { bytes, base } = window;
    for (const end = Math.min(index + SHORT_STRING, bytes.length); index < end; index++) {
      const byte = bytes[index];
      if (byte === QUOTE || byte === NEWLINE) return base + index;
      if (byte === BACKSLASH) break;
    }
    for (let at = base + index; ; at++) {
      const quote = this.quoteOrLineEnd(at);
      if (window.at(quote) !== QUOTE) return quote;
      let before = quote - 1;
      while (window.at(before) === BACKSLASH) before--;
      if ((quote - before) % 2 === 1) return quote;
      at = quote;
    }
  }

  /** Searches one window at a time, and remembers where the line ends, so that no byte is searched twice. */
  private quoteOrLineEnd(from: number): number {
    const { window } = this;
    for (let at = from; at < window.size;) {
      const index = window.seek(at);
      const { bytes, base } = window;
      if (this.lineEnd < at || (this.lineEnd === at && bytes[index] !== NEWLINE)) {
        const newline = bytes.indexOf(NEWLINE, index);
        this.lineSearchedFrom = at;
        this.lineEnd = base + (newline < 0 ? bytes.length : newline);
      }
      const quote = bytes.indexOf(QUOTE, index);
      if (quote >= 0 && base + quote < this.lineEnd) return base + quote;
      if (this.lineEnd < base + bytes.length) return this.lineEnd;
      at = base + bytes.length;
    }
    return window.size;
  }

  private namesReceipts(start: number, end: number): boolean {
    if (end - start < 10 || end - start > 50) return false;
    const unescape = (_: string, hex: string) => String.fromCharCode(parseInt(hex, 16));
    return this.window.text(start, end).replace(/\\u([0-9a-f]{4})/gi, unescape) === '"receipts"';
  }
}

function isIndent(byte: number): boolean {
  return byte === SPACE || byte === 0x09;
}

export function isSpace(byte: number): boolean {
  return isIndent(byte) || byte === NEWLINE || byte === 0x0d;
}

function isBareValue(byte: number): boolean {
  return byte > SPACE && byte !== COMMA && byte !== CLOSE_LIST && byte !== OPEN_OBJECT && byte !== CLOSE_OBJECT;
}
