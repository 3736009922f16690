// The quick library's word is never enough. A receipt that it accepted counts only if noble verified that receipt, or
// a later one under the same key whose links lead back to it.
import { getOrAdd } from '../collections';
import type { EvidenceFile, Part, Reading } from '../model/evidence';

interface Unconfirmed {
  part: Part;
  index: number;
  reading: Extract<Reading, { kind: 'receipt' }>;
}

/** `readAgain` reads, with noble alone, every record that has no reading. */
export async function confirmQuickResults(
  files: readonly EvidenceFile[],
  readAgain: () => Promise<unknown>,
): Promise<void> {
  const unconfirmed: Unconfirmed[] = [];
  for (const part of files.flatMap(({ parts }) => parts)) {
    part.readings.forEach((reading, index) => {
      if (reading?.kind === 'receipt' && reading.summary.isUnconfirmed) unconfirmed.push({ part, index, reading });
    });
  }
  if (unconfirmed.length === 0) return;
  const isUpheld = async (some: readonly Unconfirmed[]): Promise<boolean> => {
    for (const { part, index } of some) part.readings[index] = undefined;
    await readAgain();
    return some.every(({ part, index, reading }) => {
      const again = part.readings[index];
      const attempt = again?.kind === 'receipt' && again.hash === reading.hash ? again.summary.attempt : undefined;
      return attempt?.heldBy === reading.summary.attempt?.heldBy && !attempt?.overOtherBytes;
    });
  };
  const ends = endsAmong(unconfirmed);
  if (!(await isUpheld([...ends]))) await isUpheld(unconfirmed.filter((found) => !ends.has(found)));
  for (const { reading } of unconfirmed) reading.summary.isUnconfirmed = false;
}

/** Those that none of the others links to under the same key. Hashes form no loop, so links lead from these to the rest. */
function endsAmong(unconfirmed: readonly Unconfirmed[]): Set<Unconfirmed> {
  const linkedTo = new Map<string | undefined, Set<string>>();
  for (const { attempt, link } of unconfirmed.map(({ reading }) => reading.summary)) {
    if (link?.previous) getOrAdd(linkedTo, attempt?.heldBy, () => new Set()).add(link.previous);
  }
  return new Set(
    unconfirmed.filter(
      ({ reading: { summary } }) => !linkedTo.get(summary.attempt?.heldBy)?.has(summary.link?.hash ?? ''),
    ),
  );
}
