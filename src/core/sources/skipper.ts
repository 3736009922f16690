import type { ByteWindow } from './window';

export const NEWLINE = 0x0a;
export const COMMA = 0x2c;
export const OPEN_LIST = 0x5b;
export const CLOSE_LIST = 0x5d;
export const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

const TRACKED_DEPTH = 256;
const SHORT_STRING = 40;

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

  value(start: number, limit: number, stopAtReceipts = false): Skip {
    const first = this.window.at(start);
    if (first === OPEN_OBJECT || first === OPEN_LIST) return this.nested(start, limit, 0, stopAtReceipts);
    if (first === QUOTE) {
      const close = this.closingQuote(start);
      return this.window.at(close) === QUOTE ? { outcome: 'whole', at: close + 1 } : { outcome: 'broken', at: close };
    }
    let at = start;
    while (at < limit && isBareValue(this.window.at(at))) at++;
    return { outcome: at > start ? 'whole' : 'broken', at };
  }

  /** The members that follow an object's `receipts` list. */
  restOfObject(from: number): Skip {
    this.closers[0] = CLOSE_OBJECT;
    return this.nested(from, this.window.size, 1, false);
  }

  private nested(from: number, limit: number, startDepth: number, stopAtReceipts: boolean): Skip {
    const { window, closers } = this;
    let depth = startDepth;
    let lastComma: number | undefined;
    let nameStart = 0;
    let nameEnd = 0;
    for (let at = from; at < limit; at++) {
      const byte = window.at(at);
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
    }
    return { outcome: 'broken', at: limit, lastComma };
  }

  /** For a string that is not closed, the end of its line. */
  private closingQuote(opening: number): number {
    const { window } = this;
    if (opening > this.lineEnd || opening < this.lineSearchedFrom) {
      this.lineSearchedFrom = opening;
      this.lineEnd = -1;
    }
    let at = opening + 1;
    for (const end = at + SHORT_STRING; at < end; at++) {
      const byte = window.at(at);
      if (byte === QUOTE || byte === NEWLINE || byte < 0) return Math.min(at, window.size);
      if (byte === BACKSLASH) break;
    }
    for (; ; at++) {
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
      const quote = bytes.subarray(0, this.lineEnd - base).indexOf(QUOTE, index);
      if (quote >= 0) return base + quote;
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

export function isSpace(byte: number): boolean {
  return byte === 0x20 || byte === NEWLINE || byte === 0x0d || byte === 0x09;
}

function isBareValue(byte: number): boolean {
  return byte > 0x20 && byte !== COMMA && byte !== CLOSE_LIST && byte !== OPEN_OBJECT && byte !== CLOSE_OBJECT;
}
