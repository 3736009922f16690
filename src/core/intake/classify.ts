// Decides which records count as receipts, and which files are only companions or responses.
import type { Entry, EvidenceFile, FileCheck, Origin, Part, Reading } from '../model/evidence';
import type { CortexFact } from '../traces/cortex';
import type { Disclosure } from '../model/receipt';
import { note, unchecked } from '../model/verdict';
import { describePlace } from './locate';

export type Role = 'receipts' | 'companion' | 'other';

export interface Sorted {
  entries: Entry[];
  /** Unsigned records in files of their own, which do not lower the verdict of the receipts beside them. */
  companions: Entry[];
  facts: { fact: CortexFact; origin: Origin }[];
  disclosures: { disclosure: Disclosure; origin: Origin }[];
  checks: FileCheck[];
  /** Files that are not even JSON, where there is nothing else. */
  failures: string[];
}

export function readingsOf({ parts }: EvidenceFile): Reading[] {
  return parts.flatMap((part) => part.readings).filter((reading) => reading !== undefined);
}

export function roleOf(file: EvidenceFile): Role {
  const readings = readingsOf(file);
  const counts = (reading: Reading): boolean =>
    reading.kind === 'receipt'
      ? reading.summary.signing !== 'companion'
      : reading.kind === 'unread' && reading.resembles === 'receipt';
  const isEvidence = ({ container }: Part): boolean =>
    Boolean(container && (container.kind !== 'bundle' || container.problem));
  if (readings.some(counts) || file.parts.some(isEvidence)) return 'receipts';
  return readings.some((reading) => reading.kind !== 'unread') ? 'companion' : 'other';
}

export function sortRecords(roles: ReadonlyMap<EvidenceFile, Role>): Sorted {
  const sorted: Sorted = { entries: [], companions: [], facts: [], disclosures: [], checks: [], failures: [] };
  const hasReceipts = [...roles.values()].includes('receipts');
  const hasEvidence = hasReceipts || [...roles.values()].includes('companion');
  for (const [file, role] of roles) {
    if (role === 'other') {
      if (!file.isMember) describeOther(file, hasEvidence, sorted);
      continue;
    }
    const counted = role === 'receipts' || !hasReceipts ? sorted.entries : sorted.companions;
    let ordinal = 0;
    for (const part of file.parts) {
      part.spans.forEach(({ start, end }, index) => {
        const reading = part.readings[index] as Reading;
        const { hash } = reading;
        const origin = { file, start, end, hash };
        if (reading.kind === 'activity') {
          reading.facts.forEach((fact, at) =>
            sorted.facts.push({ fact, origin: reading.offsets ? { ...origin, offset: reading.offsets[at] } : origin }),
          );
        } else if (reading.kind === 'disclosures') {
          for (const disclosure of reading.disclosures) sorted.disclosures.push({ disclosure, origin });
        } else {
          const [summary, checks] = reading.kind === 'receipt' ? [reading.summary, []] : [undefined, [reading.check]];
          counted.push({
            file,
            start,
            end,
            hash,
            part,
            ordinal,
            summary,
            signer: undefined,
            checks,
            verdict: summary ? 'unsigned' : 'unverifiable',
          });
        }
        ordinal++;
      });
    }
  }
  return sorted;
}

/** A file that the user named, and that holds no evidence. */
function describeOther(file: EvidenceFile, hasEvidence: boolean, { checks, failures }: Sorted): void {
  const unread = readingsOf(file).filter((reading) => reading.kind === 'unread');
  const telling = unread.find(({ resembles }) => resembles === 'suspect' || resembles === 'damaged');
  const first = telling ?? unread[0];
  const span = file.parts.flatMap((part) => part.spans)[first ? unread.indexOf(first) : 0];
  const origin = { file, start: span?.start ?? 0, end: span?.end ?? 0 };
  const isText = unread.some(({ resembles }) => resembles === 'text');
  if (!first) checks.push({ ...unchecked('format', `${file.label} holds no receipts: its list is empty.`), origin });
  else if (hasEvidence && !telling) checks.push({ ...note('format', `${file.label} holds no receipts.`), origin });
  else if (!hasEvidence && isText) failures.push(`${file.label} cannot be read: it is not JSON.`);
  else if (!hasEvidence && first.resembles === 'damaged') {
    failures.push(`${file.label} cannot be read, at ${describePlace(origin, first.check.at)}. ${first.check.message}`);
  } else checks.push({ ...first.check, message: `${file.label}: ${first.check.message}`, origin });
}
