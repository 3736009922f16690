// Canonical JSON for a text of any length, in memory that follows its length and not its number of values.
import { ORDERS, ordersDiffer, writeJson, type Dialect } from './canonical';
import { checkValues, closingQuote, readDocument, type JsonDocument } from './parse';
import { cutIntoRuns, type CutValue, type Run } from './runs';
import { membersOf, SpelledNumber, type Json } from './value';

/** Canonical JSON in which each number that dialects write differently stands as it was spelled, between two marks. */
export type Frame = string;

export interface FramedDocument {
  text: string;
  frame: Frame;
  /** Empty unless the document is an object. */
  members: ReadonlyMap<string, Frame>;
  hasDuplicates: boolean;
  /** Whether sorting by code point would give another frame. */
  ordersDiffer: boolean;
}

/** Canonical JSON escapes control characters, so they are free to use as marks. */
const MARK = '\0';
const SEPARATOR = '\n';

/** Short enough that a run's values are garbage before the collector has had to move them. */
const RUN_LENGTH = 32 * 1024;

/** Undefined for a text that is not JSON. Throws a `JsonError` past a limit. */
export function frameJson(text: string, order = ORDERS.utf16, runLength = RUN_LENGTH): FramedDocument | undefined {
  try {
    return new Framer(text, order).frameDocument(runLength);
  } catch (error) {
    if (error instanceof NotJson) return undefined;
    throw error;
  }
}

/** The text of a frame with its numbers written, in pieces. */
export function* fillFrame(frame: Frame, write: Dialect['number']): Generator<string> {
  let piece = '';
  let copied = 0;
  for (let mark = frame.indexOf(MARK); mark >= 0; mark = frame.indexOf(MARK, copied)) {
    const end = frame.indexOf(MARK, mark + 1);
    piece += frame.slice(copied, mark) + write(new SpelledNumber(frame.slice(mark + 1, end)));
    copied = end + 1;
    if (piece.length < RUN_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield piece;
  yield frame.slice(copied);
}

export function hasSpellings(frame: Frame): boolean {
  return frame.includes(MARK);
}

export function hasWholeFloat(frame: Frame): boolean {
  return frame.includes(`.0${MARK}`);
}

export function firstInteger(frame: Frame): string | undefined {
  const quoteOrInteger = /"|(?:^|[:,[])(-?\d+)(?![.\d])/g;
  for (let found; (found = quoteOrInteger.exec(frame));) {
    if (found[1]) return found[1];
    quoteOrInteger.lastIndex = closingQuote(frame, found.index) + 1;
  }
  return undefined;
}

class NotJson extends Error {}

type Framed = Pick<FramedDocument, 'frame' | 'members'>;

const NO_MEMBERS: Framed['members'] = new Map();

/** Each run passes through the strict parser, inside the brackets of the value that it was cut from. */
class Framer {
  private hasDuplicates = false;
  private ordersDiffer = false;
  /** Members of the objects that are still open. */
  private heldMembers = 0;
  private readonly dialect: Dialect;

  constructor(
    private readonly text: string,
    order: Dialect['order'],
  ) {
    this.dialect = {
      number: (spelled) => MARK + spelled.text + MARK,
      order: (names) => {
        const sorted = order(names);
        this.ordersDiffer ||= ordersDiffer(sorted);
        return sorted;
      },
    };
  }

  frameDocument(runLength: number): FramedDocument {
    const { text } = this;
    const start = text.search(/[^ \t\r\n]/);
    let framed: Framed;
    if (text[start] === '[' || text[start] === '{') {
      const inner = cutIntoRuns(text, start, runLength);
      if (!/^[ \t\r\n]*$/.test(text.slice(inner.end))) throw new NotJson();
      framed = this.frameValue(inner);
    } else {
      // Only one scalar can follow. A long table or log would otherwise be refused for its number of commas.
      const end = text[start] === '"' ? closingQuote(text, start) : start;
      if (!/^[-+.\w"]+\s*$/.test(text.slice(end))) throw new NotJson();
      const document = this.parse(text);
      framed = { frame: this.write(document.value, document), members: NO_MEMBERS };
    }
    return { ...framed, text, hasDuplicates: this.hasDuplicates, ordersDiffer: this.ordersDiffer };
  }

  private frameValue(value: CutValue): Framed {
    return this.text[value.start] === '[' ? this.frameArray(value) : this.frameObject(value);
  }

  private frameArray(array: CutValue): Framed {
    const frames = array.runs.map((run) => {
      const document = this.parseRun(array, run);
      return run.inner ? this.frameValue(run.inner).frame : this.write(document.value, document).slice(1, -1);
    });
    return { frame: `[${frames.join(',')}]`, members: NO_MEMBERS };
  }

  private frameObject(object: CutValue): Framed {
    const members = new Map<string, Frame>();
    const heldAround = this.heldMembers;
    for (const run of object.runs) {
      const document = this.parseRun(object, run);
      const entries = Object.entries(membersOf(document.value)) as [string, Json][];
      // Joined and split again, each frame is one flat text and no longer a tree of small ones.
      const frames = run.inner
        ? [this.frameValue(run.inner).frame]
        : entries
            .map(([, member]) => this.write(member, document))
            .join(SEPARATOR)
            .split(SEPARATOR);
      const expected = members.size + entries.length;
      entries.forEach(([name], index) => members.set(name, frames[index] as Frame));
      this.hasDuplicates ||= members.size < expected;
      checkValues((this.heldMembers = heldAround + members.size), run.end);
    }
    this.heldMembers = heldAround;
    const names = this.dialect.order([...members.keys()]);
    const frames = names.map((name) => `${JSON.stringify(name)}:${members.get(name)}`);
    return { frame: `{${frames.join(',')}}`, members };
  }

  /** An empty array stands in for the run's inner value. */
  private parseRun({ start, end, runs }: CutValue, { inner, ...run }: Run): JsonDocument {
    const { text } = this;
    const inside = inner
      ? `${text.slice(run.start, inner.start)}[]${text.slice(inner.end, run.end)}`
      : text.slice(run.start, run.end);
    // Nothing between two commas would parse as an empty array or object.
    if (runs.length > 1 && inside.trim() === '') throw new NotJson();
    return this.parse(text.charAt(start) + inside + text.charAt(end - 1));
  }

  private parse(text: string): JsonDocument {
    const document = readDocument(text);
    if (!document) throw new NotJson();
    this.hasDuplicates ||= document.hasDuplicates;
    return document;
  }

  private write(value: Json, { hasEscapes }: JsonDocument): Frame {
    return writeJson(value, this.dialect, hasEscapes);
  }
}
