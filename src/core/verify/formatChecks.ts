// Runs each format's own checks between records, and says which of the findings belong to no one receipt.
import { groupBy } from '../collections';
import { FORMATS } from '../formats';
import { nameOf, type EvidenceRecord, type RecordCheck } from '../model/evidence';
import type { Reread, Surroundings } from '../model/receiptFormat';
import { isProblem } from '../model/verdict';
import { capitalised } from '../text/visible';

interface FormatFindings {
  ofReceipts: RecordCheck[];
  /** What is wrong with framing, which has no verdict of its own, and what is missing, which no receipt can be. */
  ofWhole: RecordCheck[];
}

/** Framing counts as records of its own only where there is nothing else, so that it is then shown, as unsigned. */
export function setFramingApart(
  records: readonly EvidenceRecord[],
): Record<'receipts' | 'framing', readonly EvidenceRecord[]> {
  const isFraming = ({ summary }: EvidenceRecord): boolean => summary?.signing === 'framing';
  const framing = records.filter(isFraming);
  if (framing.length === 0 || framing.length === records.length) return { receipts: records, framing: [] };
  const receipts = records.filter((record) => !isFraming(record)).map((record, position) => ({ ...record, position }));
  return { receipts, framing };
}

export function checkByFormat(records: readonly EvidenceRecord[], reread: Reread, all: Surroundings): FormatFindings {
  const found: FormatFindings = { ofReceipts: [], ofWhole: [] };
  const isFraming = new Set(all.framing);
  const report = ([record, check]: RecordCheck): void => {
    if (!isFraming.has(record) && check.state !== 'missing') found.ofReceipts.push([record, check]);
    else {
      const place = isProblem(check) ? `${capitalised(nameOf(record))}: ` : '';
      found.ofWhole.push([record, { ...check, message: place + check.message }]);
    }
  };
  for (const record of all.framing) for (const check of record.summary?.checks ?? []) report([record, check]);
  const [receipts, framings] = [records, all.framing].map((list) => groupBy(list, ({ summary }) => summary?.format));
  for (const { id, checkTogether } of FORMATS) {
    const [own = [], framing = []] = [receipts?.get(id), framings?.get(id)];
    if (own.length + framing.length === 0) continue;
    const nodes = all.nodes.filter(({ record }) => record.summary.format === id);
    for (const finding of checkTogether?.(own, reread, { ...all, nodes, framing }) ?? []) report(finding);
  }
  return found;
}
