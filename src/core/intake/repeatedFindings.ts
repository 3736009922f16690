import type { EvidenceFile, FileCheck } from '../model/evidence';
import type { Check } from '../model/verdict';
import type { ByteRange } from '../sources/source';
import { formatCount, plural } from '../text/visible';

/** Unreadable records of one file that are only counted, since many before them have the same finding. */
export interface UnlistedRecords {
  count: number;
  /** It stands for them all, and lies at the first of them. */
  check: FileCheck;
}

interface Unread {
  check: Check;
  hash: string;
}

const LISTED_ALIKE = 100;

/** Counts the unreadable records of one file by their finding. */
export class RepeatedFindings {
  private readonly counts = new Map<string, number>();
  private readonly firstUnlisted: (Unread & ByteRange & { ordinal: number })[] = [];

  /** Whether the record is still to be listed by itself. */
  admit({ check, hash }: Unread, { start, end }: ByteRange, ordinal: number): boolean {
    const before = this.counts.get(check.message) ?? 0;
    this.counts.set(check.message, before + 1);
    if (before === LISTED_ALIKE) this.firstUnlisted.push({ check, hash, start, end, ordinal });
    return before < LISTED_ALIKE;
  }

  unlistedIn(file: EvidenceFile): UnlistedRecords[] {
    return this.firstUnlisted.map(({ check, ordinal, ...place }) => {
      const count = (this.counts.get(check.message) ?? 0) - LISTED_ALIKE;
      const which = `${plural(count, 'more record')} of ${file.label}, from record ${formatCount(ordinal + 1)} on`;
      const message = `Not listed one by one: ${which}, with this finding: ${check.message}`;
      return { count, check: { ...check, message, origin: { file, ...place } } };
    });
  }
}

export function countUnlisted(unlisted: readonly UnlistedRecords[]): number {
  return unlisted.reduce((sum, { count }) => sum + count, 0);
}
