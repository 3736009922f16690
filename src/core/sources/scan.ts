import { InputError, LIMITS } from '../limits';
import { Pace } from '../pace';
import { formatCount } from '../text/visible';
import { opensList, recordBehindPrefix } from './prefixes';
import { CLOSE_LIST, COMMA, NEWLINE, OPEN_LIST, OPEN_OBJECT, QUOTE, Skipper, type Skip } from './skipper';
import type { ByteRange, Source } from './source';
import { ByteWindow } from './window';

export interface Span extends ByteRange {
  /** `cut`: the file ends inside the record. */
  damage?: 'cut' | 'broken';
  /** Other text, such as a timestamp, comes before the record on its line. */
  hasPrefix?: boolean;
  /** Set for text in which no record starts: how many lines of it there are, not counting what only trails a record. */
  textLines?: number;
}

/** Records that stand together in a file. */
export interface Section {
  /** `sequence`: one value after another, as in JSON Lines. `wrapped`: the `receipts` of an object. */
  layout: 'sequence' | 'list' | 'wrapped';
  spans: Span[];
  /** The object's text before and after its list, without the closing brace. */
  wrapper?: { before: ByteRange; after: ByteRange };
  /** Where the list or its wrapper stops being JSON. The file's size if it is cut short. */
  damagedAt?: number;
}

/** Splits a file into the byte ranges of its records without parsing them. Damage costs only the record it is in. */
export async function scanSections(source: Source, pace = new Pace(), windowBytes = 256 * 1024): Promise<Section[]> {
  const window = new ByteWindow(source, windowBytes);
  try {
    return await new Scanner(window, pace).scan();
  } finally {
    window.close();
  }
}

const TEXT_BYTES = 64 * 1024;

class Scanner {
  private readonly sections: Section[] = [];
  private readonly skip: Skipper;
  private records = 0;
  /** A damaged record is followed far past its true end. Up to there, records end where the next one's line starts. */
  private doubtfulUntil = 0;
  /** The latest span of text that may be what remains of a record. */
  private remains?: Span;

  constructor(
    private readonly window: ByteWindow,
    private readonly pace: Pace,
  ) {
    this.skip = new Skipper(window);
  }

  async scan(): Promise<Section[]> {
    for (let at = this.nextValue(0); at < this.window.size; at = this.nextValue(at)) {
      if (this.pace.due) await this.pace.rest();
      const first = this.window.at(at);
      if (first === OPEN_LIST && opensList(this.window, at)) at = await this.list(this.open('list'), at);
      else if (first === OPEN_OBJECT) at = await this.record(at);
      else at = await this.line(at);
    }
    return this.sections;
  }

  private record(start: number): number | Promise<number> {
    const skipped = this.skipRecord(start, 0, true);
    return skipped.outcome === 'receipts'
      ? this.wrapped(start, skipped.at)
      : this.add(this.sequence(), start, skipped, 0);
  }

  /** A line of a program's output: a record behind a prefix, or only text. */
  private line(lineStart: number): number | Promise<number> {
    const { window, skip } = this;
    const start = recordBehindPrefix(window, lineStart);
    if (typeof start === 'string') return this.text(lineStart, start === 'remains');
    const isIndented = window.at(start + 1) !== QUOTE && start >= this.doubtfulUntil;
    const skipped = isIndented ? this.skipRecord(start, 0, true) : skip.objectOnLine(start);
    if (skipped.outcome === 'receipts') return this.wrapped(start, skipped.at);
    const span: Span =
      skipped.outcome === 'whole'
        ? { start, end: skipped.at, hasPrefix: true }
        : { ...this.broken(start, window.find(NEWLINE, start), skipped), hasPrefix: true };
    this.push(this.sequence(), span);
    return span.end;
  }

  /** Lines of text that follow each other share a span, so that a talkative program stays under the limit on records. */
  private text(start: number, isRemains: boolean): number {
    const end = this.window.find(NEWLINE, start);
    const section = this.sequence();
    const last = section.spans.at(-1);
    const lines = Number(!last || this.window.find(NEWLINE, last.end) < start);
    // Damage is reported where its span starts, so the first line that may be damage starts one.
    if (last?.textLines !== undefined && end - last.start <= TEXT_BYTES && (!isRemains || last === this.remains))
      Object.assign(last, { end, textLines: last.textLines + lines });
    else this.push(section, { start, end, damage: 'broken', textLines: lines });
    if (isRemains) this.remains = section.spans.at(-1);
    return end;
  }

  private async wrapped(start: number, listStart: number): Promise<number> {
    const section = this.open('wrapped');
    const listEnd = await this.list(section, listStart);
    const after = { start: listEnd, end: listEnd };
    section.wrapper = { before: { start, end: listStart }, after };
    if (this.window.at(listEnd - 1) !== CLOSE_LIST || section.spans.at(-1)?.end === listEnd) return listEnd;
    const rest = this.skip.restOfObject(listEnd);
    if (rest.outcome === 'whole') {
      after.end = rest.at - 1;
      return rest.at;
    }
    after.end = rest.lastComma ?? listEnd;
    section.damagedAt ??= rest.at;
    return this.skip.nextRecordLine(rest.at, 0);
  }

  private async list(section: Section, opening: number): Promise<number> {
    const { window, skip } = this;
    let at = skip.space(opening + 1);
    if (window.at(at) === CLOSE_LIST) return at + 1;
    while (at < window.size && window.at(at) !== CLOSE_LIST) {
      if (this.pace.due) await this.pace.rest();
      const indent = skip.indentOf(at);
      const skipped = this.skipRecord(at, indent, false);
      const start = at;
      at = skip.space(this.add(section, at, skipped, indent));
      if (skipped.outcome === 'broken') section.damagedAt ??= section.spans.at(-1)?.damage === 'cut' ? at : start;
      else if (window.at(at) === CLOSE_LIST) return at + 1;
      else if (window.at(at) === COMMA) at = skip.space(at + 1);
      else section.damagedAt ??= at;
    }
    section.damagedAt ??= at;
    return Math.min(at + 1, window.size);
  }

  private skipRecord(start: number, indent: number, stopAtReceipts: boolean): Skip {
    const skipped = this.skip.value(start, stopAtReceipts, start < this.doubtfulUntil ? indent : undefined);
    if (skipped.outcome === 'broken') this.doubtfulUntil = Math.max(this.doubtfulUntil, skipped.at);
    return skipped;
  }

  private add(section: Section, start: number, skipped: Skip, indent: number): number {
    const span =
      skipped.outcome === 'whole'
        ? { start, end: skipped.at }
        : this.broken(start, this.skip.nextRecordLine(start, indent), skipped);
    this.push(section, span);
    return span.end;
  }

  private broken(start: number, end: number, skipped: Skip): Span {
    const { size } = this.window;
    return { start, end, damage: end === size && this.skip.space(skipped.at) >= size ? 'cut' : 'broken' };
  }

  private push(section: Section, span: Span): void {
    this.count();
    section.spans.push(span);
  }

  private sequence(): Section {
    const last = this.sections.at(-1);
    return last?.layout === 'sequence' ? last : this.open('sequence');
  }

  private open(layout: Section['layout']): Section {
    if (this.sections.length > 0) this.count();
    const section: Section = { layout, spans: [] };
    this.sections.push(section);
    return section;
  }

  private count(): void {
    if (++this.records > LIMITS.items) {
      throw new InputError(`it holds more than the limit of ${formatCount(LIMITS.items)} records`);
    }
  }

  /** Files joined with `cat` keep their byte order marks. */
  private nextValue(from: number): number {
    let at = this.skip.space(from);
    while (this.window.at(at) === 0xef && this.window.text(at, at + 3) === '\xef\xbb\xbf') at = this.skip.space(at + 3);
    return at;
  }
}
