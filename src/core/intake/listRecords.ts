// Decides which records of the classified files count as receipts.
import type { EvidenceFile, EvidenceRecord, Origin, Reading } from '../model/evidence';
import type { Disclosure } from '../model/receipt';
import type { Check } from '../model/verdict';
import type { Span } from '../sources/scan';
import type { FileRole } from './classify';
import { RepeatedFindings, type UnlistedRecords } from './repeatedFindings';

export interface ListedRecords {
  /** Those that the verdict rests on, in file order. */
  records: EvidenceRecord[];
  /** Unsigned records that tell of calls, and do not lower the verdict of the receipts beside them. */
  companions: EvidenceRecord[];
  facts: { source: string; fact: unknown; origin: Origin }[];
  disclosures: { disclosure: Disclosure; origin: Origin }[];
  skipped: SkippedText[];
  unlisted: UnlistedRecords[];
}

/** Lines of other text among the records. */
export type SkippedText = Origin & { lines: number };

export function linesIn(skipped: readonly SkippedText[]): number {
  return skipped.reduce((sum, { lines }) => sum + lines, 0);
}

const NO_CHECKS: Check[] = [];

export function listRecords(files: readonly { file: EvidenceFile; role: FileRole }[]): ListedRecords {
  const listed: ListedRecords = { records: [], companions: [], facts: [], disclosures: [], skipped: [], unlisted: [] };
  const hasReceipts = files.some(({ role }) => role === 'receipts');
  for (const { file, role } of files) {
    const repeats = new RepeatedFindings();
    let ordinal = 0;
    for (const part of file.parts) {
      for (const [index, span] of part.spans.entries()) {
        const reading = part.readings[index] as Reading;
        const { start, end } = span;
        const { hash } = reading;
        if (reading.kind === 'trace') {
          const { source, facts, offsets } = reading;
          facts.forEach((fact, at) =>
            listed.facts.push({
              source: Array.isArray(source) ? (source[at] as string) : source,
              fact,
              origin: { file, start, end, hash, offset: offsets?.[at] },
            }),
          );
        } else if (reading.kind === 'disclosures') {
          for (const disclosure of reading.disclosures)
            listed.disclosures.push({ disclosure, origin: { file, start, end, hash } });
        } else if (reading.kind === 'unread' && !mayBeReceipt(reading, span, role)) {
          if (span.textLines !== 0) listed.skipped.push({ file, start, end, hash, lines: span.textLines ?? 1 });
          continue;
        } else if (reading.kind !== 'unread' || repeats.admit(reading, span, ordinal)) {
          const summary = reading.kind === 'receipt' ? reading.summary : undefined;
          const checks = reading.kind === 'unread' ? [reading.check] : NO_CHECKS;
          // Among receipts, an unsigned line could pass for one, unless a program printed it behind a prefix of its own.
          const isCompanion = summary?.signing === 'companion' && hasReceipts && (role === 'trace' || span.hasPrefix);
          const list = isCompanion ? listed.companions : listed.records;
          list.push({
            file,
            start,
            end,
            hash,
            part,
            ordinal,
            position: list.length,
            summary,
            signer: undefined,
            checks,
          });
        }
        ordinal++;
      }
    }
    listed.unlisted.push(...repeats.unlistedIn(file));
  }
  return listed;
}

function mayBeReceipt(
  { resembles }: Extract<Reading, { kind: 'unread' }>,
  { hasPrefix, textLines }: Span,
  role: FileRole,
): boolean {
  if (resembles === 'receipt' || resembles === 'damaged') return true;
  return resembles !== 'text' && role === 'receipts' && !hasPrefix && textLines === undefined;
}
