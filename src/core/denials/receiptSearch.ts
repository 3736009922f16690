// Finds the receipt of a printed denial among files that nobody has opened. It checks no signature.
import { statSync } from 'node:fs';
import { getOrAdd } from '../collections';
import type { Pace } from '../pace';
import { fileSource, readRange, unlessUnreadable } from '../sources/source';
import { anyOf } from '../text/logLines';
import { idOfContent } from '../verify/entries';
import { isSameTime, type Denial } from './ledger';
import { mentionsIn, type Mention } from './mentions';
import { separateRecords } from './separateRecords';

export interface LocatedReceipt {
  path: string;
  text: string;
  /** Its row in a timeline. */
  id: string;
  mention: Mention;
}

const CHUNK_BYTES = 1024 * 1024;
/** Chunks overlap by this much, so that a receipt up to this size is whole in one of them. */
const OVERLAP_BYTES = 64 * 1024;
const MOST_SOUGHT = 200;

/** The receipts that have the same call id, outcome and reason as a denial, and were issued with it. */
export async function findById(
  denials: readonly Denial[],
  paths: readonly string[],
  pace: Pace,
): Promise<Map<Denial, LocatedReceipt>> {
  const sought = denials.filter(({ invocation }) => invocation).slice(-MOST_SOUGHT);
  // An invocation is made of values from the receipt, and ends with the one that sets it apart.
  const ids = sought.map(({ invocation }) => invocation?.split(' ').at(-1) ?? '');
  const receipts = sought.length > 0 ? await receiptsWith(anyOf(ids), paths, pace) : [];
  return new Map(
    sought.flatMap((denial) => {
      const { best, invocation } = denial;
      const fitting = receipts.filter(
        ({ mention }) =>
          mention.telling?.invocation === invocation &&
          mention.outcome === best.outcome &&
          (best.form === 'message' || (mention.reason === best.reason && isSameTime(mention.time, best.time))),
      );
      const distance = ({ mention }: LocatedReceipt): number =>
        Math.abs((mention.time ?? 0) - (best.time ?? Date.now()));
      const [nearest] = fitting.sort((a, b) => distance(a) - distance(b));
      return nearest ? [[denial, nearest] as const] : [];
    }),
  );
}

/** For a message without an id: the receipt that stopped this tool as the message was printed, if there is just one. */
export async function findByTime(
  { best }: Denial,
  printedAt: number,
  paths: readonly string[],
  pace: Pace,
): Promise<LocatedReceipt | undefined> {
  const tool = best.telling?.tool;
  if (!tool) return undefined;
  const receipts = await receiptsWith(anyOf([JSON.stringify(tool)]), paths, pace, printedAt - CLOCK_SLACK_MS);
  const [only, ...others] = receipts.filter(
    ({ mention: { title, outcome, time } }) =>
      title === tool && outcome === best.outcome && time && time <= printedAt && isSameTime(time, printedAt),
  );
  return others.length === 0 ? only : undefined;
}

const CLOCK_SLACK_MS = 60_000;

/** Each receipt once, from the first file that has it. */
async function receiptsWith(
  needle: RegExp,
  paths: readonly string[],
  pace: Pace,
  writtenSince = -Infinity,
): Promise<LocatedReceipt[]> {
  const found = new Map<string, LocatedReceipt>();
  for (const path of paths) {
    const stats = unlessUnreadable(undefined, () => statSync(path));
    const source = stats?.isFile() && stats.mtimeMs >= writtenSince ? fileSource(path, stats) : undefined;
    for (let at = 0; source && at < source.size; at += CHUNK_BYTES) {
      const chunk = unlessUnreadable('', () => readRange(source, at, at + CHUNK_BYTES + OVERLAP_BYTES).toString());
      for (const segment of needle.test(chunk) ? separateRecords(chunk, needle) : []) {
        if (typeof segment === 'string' || segment.content?.kind !== 'receipt') continue;
        const [mention] = mentionsIn(segment);
        const id = idOfContent(segment.content.receipts[0].facts.identity);
        if (mention?.form === 'receipt') getOrAdd(found, id, () => ({ path, text: segment.text, id, mention }));
      }
      if (pace.due) await pace.rest();
    }
  }
  return [...found.values()];
}
