// A first look at what was appended to a log. No verdict rests on it: the next inspection reads the whole file.
import { statSync } from 'node:fs';
import type { EvidenceFile, Part } from '../model/evidence';
import { scanSections } from '../sources/scan';
import { pathOf } from '../sources/source';
import { verifyBatch, type Context } from './verifyBatch';

/** It runs on the thread that answers the editor, so each look is short. */
const LOOK_BYTES = 256 * 1024;

export class LogTail {
  private from: number;

  private constructor(
    readonly file: EvidenceFile,
    private readonly path: string,
  ) {
    const last = file.parts.at(-1)?.spans.at(-1);
    this.from = last?.damage === 'cut' ? last.start : file.source.size;
  }

  /** Undefined unless the file lies on disk as it is, and ends in records that follow one another. */
  static of(file: EvidenceFile): LogTail | undefined {
    const [path, last] = [pathOf(file.source), file.parts.at(-1)];
    return path !== undefined && last?.layout === 'sequence' && !last.syntax ? new LogTail(file, path) : undefined;
  }

  /** The whole records that have come since the last look, in the file as it is now. */
  async readOn(context: () => Context): Promise<{ file: EvidenceFile; part: Part } | undefined> {
    const { from } = this;
    const size = Math.min(statSync(this.path).size, from + LOOK_BYTES);
    if (size <= from) return undefined;
    const source = { ...this.file.source, size };
    const [section] = await scanSections({ ...source, offset: from, size: size - from });
    const spans = (section?.layout === 'sequence' ? section.spans : [])
      .filter(({ damage }) => !damage)
      .map((span) => ({ ...span, start: from + span.start, end: from + span.end }));
    if (this.from !== from || spans.length === 0) return undefined;
    this.from = spans.at(-1)?.end ?? from;
    const batch = { source, spans, settled: [], needsCanonical: false, mayBeQuick: false };
    const { readings } = verifyBatch(batch, context());
    return { file: { ...this.file, source }, part: { layout: 'sequence', spans, readings } };
  }
}
