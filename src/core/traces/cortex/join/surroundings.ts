import { firstIndex, groupBy } from '../../../collections';
import type { ScanFact } from '../exportFacts';
import type { ListedScans } from './scanListings';
import { isResultScan, type Episode } from './episodes';
import type { JoinedCall, JoinedRun, ScanGap } from './joined';
import type { Interval } from './order';

/** How far outside its row a scan can fall when nothing shows that the call was held. */
export const SLACK = 1000;

/** The time that a call's row or span covers. */
export interface RowInterval extends Interval {
  call: JoinedCall;
}

export function intervalOf(call: JoinedCall, start: number | undefined, end: number | undefined): RowInterval[] {
  return start === undefined || end === undefined ? [] : [{ call, start, end }];
}

/** Notes on each call what the scans around it show. */
export function markSurroundings(calls: JoinedCall[], run: JoinedRun, episodes: Episode[], listed?: ListedScans): void {
  const intervals = calls.flatMap((call) =>
    intervalOf(call, call.row?.started ?? call.span?.started, call.row?.completed ?? call.span?.ended),
  );
  markErrorScans(intervals, run);
  markGaps(calls, intervals, run, episodes, listed);
  markBlockedResult(calls, run);
}

export function timeOf(scan: ScanFact): number {
  return scan.time ?? Infinity;
}

function countInside(scans: ScanFact[], { start, end }: RowInterval): number {
  return firstIndex(scans, (scan) => timeOf(scan) > end) - firstIndex(scans, (scan) => timeOf(scan) >= start);
}

function markErrorScans(intervals: RowInterval[], run: JoinedRun): void {
  const errorScans = run.scans.filter((scan) => scan.source === 'tool_error');
  for (const interval of intervals) interval.call.hasErrorScan = countInside(errorScans, interval) > 0;
}

/** Says, for each call without a scan, whether Shield made none or the export merely lacks it. */
function markGaps(
  calls: JoinedCall[],
  intervals: RowInterval[],
  run: JoinedRun,
  episodes: Episode[],
  listed?: ListedScans,
): void {
  for (const call of calls) call.scanGap = run.scans.length === 0 ? 'no-scans' : 'unplaced';
  if (run.scans.length === 0) return;
  const gap = listingGap(intervals, run, listed);
  run.scanGap = gap;
  const spanned = new Set(calls.flatMap(({ span, isSpanDoubtful, scans }) => (span && !isSpanDoubtful ? scans : [])));
  const unowned = episodes.filter(([scan]) => !spanned.has(scan));
  const strays = groupBy(unowned, ([scan]) => scan.tool);
  for (const { call, start, end } of intervals) {
    const firstStray = strays.get(call.tool)?.[0]?.[0];
    const isCovered = listed !== undefined && listed.from <= start && end <= listed.until;
    if (gap !== 'none') call.scanGap = gap;
    else if (!isCovered) call.scanGap = run.scanGap = 'incomplete';
    else if (!firstStray || (firstStray.time ?? 0) > end + SLACK) call.scanGap = 'none';
  }
}

function listingGap(intervals: RowInterval[], run: JoinedRun, listed: ListedScans | undefined): ScanGap {
  if (!listed) return 'incomplete';
  if (!listed.hasSeveralDirections) return 'filtered';
  if (!listed.hasSeveralDecisions) {
    // A list of one decision passes only if it has every scan that the rows call for.
    const results = run.scans.filter((scan) => scan.source === 'tool_result');
    const lacksScan = (interval: RowInterval) =>
      countInside(results, interval) < 2 ||
      (interval.call.scans.length === 0 && interval.call.claim?.text.includes('shield: '));
    if (intervals.some(lacksScan)) return 'filtered';
  }
  return listed.hasToolCallScans ? 'none' : 'no-tool-scans';
}

/** A blocked result ends the run before the call's row is written. */
function markBlockedResult(calls: JoinedCall[], run: JoinedRun): void {
  const last = calls.at(-1);
  const scan = run.scans.at(-1);
  if (!last || last.row || run.id === undefined || !isResultScan(scan) || scan?.decision !== 'block') return;
  const before = run.scans.findLast((other) => !isResultScan(other));
  const following = run.scans.length - 1 - (before ? run.scans.lastIndexOf(before) : -1);
  // More scans than one result takes would belong to a later call that the host denied.
  if (before === last.scans.at(-1) && following <= 2) last.resultScan = scan;
}
