// Rewrites JSON text without building its values, so that memory follows its length and each number is read once.
import type { Dialect } from './canonical';
import { checkNesting, spellingMatters } from './parse';
import { endOfPlainNumber } from './plainNumber';
import { Splicer } from './splicer';
import { SpelledNumber } from './value';

/**
 * Compact JSON with canonical strings, in which each number that writers spell differently stands as the file has it,
 * between two marks.
 */
export type Frame = string;

/** Canonical JSON escapes control characters, so this one is free to use. */
export const MARK = '\0';

const PIECE_LENGTH = 32 * 1024;

/** Members keep the file's order. Undefined for a text that is not JSON. Throws a `JsonError` past a limit. */
export function frameJson(text: string): Frame | undefined {
  return new Framer(text).frame();
}

/** The text of a frame with its numbers written, in pieces. */
export function* fillFrame(frame: Frame, write: Dialect['number']): Generator<string> {
  let piece = '';
  let copied = 0;
  for (let mark = frame.indexOf(MARK); mark >= 0; mark = frame.indexOf(MARK, copied)) {
    const end = frame.indexOf(MARK, mark + 1);
    piece += frame.slice(copied, mark) + write(new SpelledNumber(frame.slice(mark + 1, end)));
    copied = end + 1;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield piece;
  yield frame.slice(copied);
}

export function hasSpellings(frame: Frame): boolean {
  return frame.includes(MARK);
}

/** The value of a frame that is one string. */
export function stringIn(frame: Frame | undefined): string | undefined {
  return frame?.startsWith('"') ? (JSON.parse(frame) as string) : undefined;
}

const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const WORD = /true|false|null/y;

/** Follows the grammar of RFC 8259. Each method reads one thing, and says whether it was there. */
class Framer {
  private at = 0;
  private readonly output: Splicer;
  private readonly hasLoneSurrogates: boolean;

  constructor(private readonly text: string) {
    this.output = new Splicer(text);
    this.hasLoneSurrogates = !text.isWellFormed();
  }

  frame(): Frame | undefined {
    return this.value(1) && Number.isNaN(this.next()) ? this.output.finish() : undefined;
  }

  private value(depth: number): boolean {
    const code = this.next();
    if (code === 0x22) return this.string();
    if (code === 0x5b || code === 0x7b) return this.container(code, depth);
    return code > 0x39 ? this.skip(WORD) : this.number();
  }

  private container(opening: number, depth: number): boolean {
    checkNesting(depth, this.at++);
    const closing = opening + 2;
    if (this.take(closing)) return true;
    do {
      if (opening === 0x7b && !(this.next() === 0x22 && this.string() && this.take(0x3a))) return false;
      if (!this.value(depth + 1)) return false;
    } while (this.take(0x2c));
    return this.take(closing);
  }

  private string(): boolean {
    const { text, at: start } = this;
    let isCanonical = !this.hasLoneSurrogates;
    let end = start + 1;
    for (let code; (code = text.charCodeAt(end++)) !== 0x22;) {
      if (!(code >= 0x20)) return false;
      if (code !== 0x5c) continue;
      const escaped = text.charAt(end++);
      isCanonical &&= '"\\bfnrt'.includes(escaped);
    }
    this.at = end;
    if (isCanonical) return true;
    try {
      this.output.replace(start, end, JSON.stringify(JSON.parse(text.slice(start, end))));
      return true;
    } catch {
      return false;
    }
  }

  private number(): boolean {
    const start = this.at;
    const plainEnd = endOfPlainNumber(this.text, start);
    if (plainEnd > 0) {
      this.at = plainEnd;
      return true;
    }
    if (!this.skip(NUMBER)) return false;
    const literal = this.text.slice(start, this.at);
    if (literal === '-0') this.output.replace(start, this.at, '0');
    else if (spellingMatters(literal)) this.output.replace(start, this.at, MARK + literal + MARK);
    return true;
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private take(code: number): boolean {
    if (this.next() !== code) return false;
    this.at++;
    return true;
  }

  /** Drops white space, and gives the code of what follows it, which is NaN at the end. */
  private next(): number {
    const start = this.at;
    let code = this.text.charCodeAt(start);
    while (code === 0x20 || code === 0x0a || code === 0x0d || code === 0x09) code = this.text.charCodeAt(++this.at);
    if (this.at > start) this.output.replace(start, this.at, '');
    return code;
  }
}
