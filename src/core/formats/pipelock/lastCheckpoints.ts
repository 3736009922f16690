// A checkpoint that outlasts the receipts before it.
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import type { Surroundings } from '../../model/receiptFormat';
import { fail, missing, note, unchecked, type Check } from '../../model/verdict';
import { isAuthentic } from '../../model/witnesses';
import { follows, type LogStep } from './recorderLog';
import { ASK_FOR_REST, GENESIS, trailOf } from './trail';

/** A checkpoint signs every entry before it. Where no receipt follows a gap, no hole in a chain shows that gap. */
export function* checkLastCheckpoints(
  steps: readonly LogStep[],
  { allowGaps, damagedFiles }: Surroundings,
): Generator<RecordCheck> {
  const goOn = new Set<LogStep | undefined>();
  const signedBy = new Map<LogStep | undefined, EvidenceRecord>();
  for (const step of steps.toReversed()) {
    const { record, entry, earlier } = step;
    if (step.isRepeat) continue;
    if (record.summary?.link || goOn.has(step)) {
      goOn.add(earlier);
      continue;
    }
    const checkpoint = trailOf(record).kind === 'checkpoint' && isAuthentic(record) ? record : signedBy.get(step);
    if (!checkpoint || entry.problem || entry.previous === GENESIS || damagedFiles.has(record.file)) continue;
    if (follows(step)) signedBy.set(earlier, checkpoint);
    else yield [checkpoint, describeAbsentEnd(checkpoint, earlier?.v1 ?? earlier?.v2, allowGaps, damagedFiles)];
  }
}

/** `last` is the latest receipt of its session that is here. Under another key, it may be another installation's. */
function describeAbsentEnd(
  checkpoint: EvidenceRecord,
  last: EvidenceRecord | undefined,
  allowGaps: boolean,
  damagedFiles: Surroundings['damagedFiles'],
): Check {
  if (!last || last.summary?.attempt?.heldBy !== checkpoint.summary?.attempt?.heldBy) {
    const message = 'It is a checkpoint of a log whose latest entries are not here.';
    return allowGaps ? note('chain_end', message) : missing('chain_end', message, undefined, ASK_FOR_REST);
  }
  const report = damagedFiles.has(last.file) ? unchecked : fail;
  return report('chain_end', `It signs entries after ${nameOf(last, checkpoint)} that are not here.`);
}
