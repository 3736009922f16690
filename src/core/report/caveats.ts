// What a verdict leaves open, to be said where the verdict is shown.
import { endsOf } from '../audit/chainEnds';
import type { Inspection } from '../inspection/inspector';
import { linesIn } from '../intake/listRecords';
import { signatureHolds, type Entry } from '../model/evidence';
import { signedResultDigest } from '../responses/coverage';
import { formatCount, plural } from '../text/visible';
import { describeDiscontinuity } from './discontinuity';

const count = (n: number, noun: string, one: string, many: string): string =>
  `${plural(n, noun)} ${n === 1 ? one : many}`;

/** What is missing or went unchecked. These sentences follow the verdict in the headline. */
export function describeAbsences(inspection: Inspection, receipts: readonly Entry[]): string[] {
  const { holes, coverage, isExcerpt } = inspection;
  const absent = holes.reduce((sum, { missing = 1 }) => sum + missing, 0);
  const atLeast = holes.every(({ missing }) => missing !== undefined) ? '' : 'at least ';
  const unrecorded = receipts.filter(signatureHolds).reduce((sum, { summary }) => sum + (summary?.unrecorded ?? 0), 0);
  const partial = coverage.tally?.partial ?? 0;
  const lost = (coverage.tally?.missing ?? 0) - partial;
  const digests = coverage.tally ? 0 : receipts.filter(signedResultDigest).length;
  const others = receipts.length > 0 ? coverage.unclaimed.length : 0;
  const unchecked = [
    digests > 0 && plural(digests, 'result digest'),
    others > 0 && plural(others, 'other file'),
  ].filter(Boolean);
  return [
    holes.length > 0 &&
      `${isExcerpt ? 'This excerpt has' : holes.length === 1 ? 'There is' : 'There are'} ${plural(holes.length, 'hole')}, with ${atLeast}${plural(absent, 'receipt')} missing.`,
    unrecorded > 0 && `The receipts say that ${plural(unrecorded, 'call')} went unrecorded.`,
    ...describeDiscontinuity(inspection),
    lost > 0 && `${count(lost, 'response', 'is', 'are')} missing or altered.`,
    partial > 0 && `${count(partial, 'response', 'matches', 'match')} only in part.`,
    !coverage.tally && unchecked.length > 0 && `${unchecked.join(' and ')} went unchecked.`,
  ].filter((sentence) => typeof sentence === 'string');
}

/** What the evidence does not prove, even where every check holds. */
export function describeLimits(inspection: Inspection): string[] {
  const { chains, skipped, companions, activities, entries } = inspection;
  const ends = chains.map(endsOf(inspection));
  const ofChains = (n: number, one: string, many: string): string =>
    chains.length === 1
      ? `The chain ${one}`
      : n === 2 && chains.length === 2
        ? `Both chains ${many}`
        : `${n === chains.length ? 'All' : `${formatCount(n)} of`} ${plural(chains.length, 'chain')} ${n === 1 ? one : many}`;
  const late = ends.filter(({ start }) => !start).length;
  const open = ends.filter(({ end }) => !end).length;
  const ended = chains.filter(({ isEndProved }) => isEndProved).length;
  const unlinked = entries.filter(
    ({ summary, copyOf }) =>
      summary?.signing === 'signed' && summary.call.role !== 'other' && !summary.link?.isChained && !copyOf,
  ).length;
  const opaque = entries.filter(({ summary, copyOf }) => summary?.call.isOpaque && !copyOf).length;
  const hasReceipts = entries.some(({ summary }) => summary?.signing === 'signed');
  return [
    late > 0 && `${ofChains(late, 'starts', 'start')} from a receipt that was not supplied.`,
    ended > 0 && `${ofChains(ended, 'has its end', 'have their ends')} proved.`,
    open > 0 &&
      `${ofChains(open, 'has an end', 'have ends')} that nothing pins, so later receipts may have been left out.`,
    unlinked > 0 && `${count(unlinked, 'receipt', 'has', 'have')} no link, so a removed one would leave no trace.`,
    opaque > 0 && `${count(opaque, 'receipt', 'has', 'have')} content that is not interpreted, beyond who signed it.`,
    hasReceipts && companions.length + activities.length > 0 && 'The runs and logs beside the receipts are not signed.',
    skipped.length > 0 && `${count(linesIn(skipped), 'line', 'of other text was', 'of other text were')} skipped.`,
  ].filter((sentence) => typeof sentence === 'string');
}
