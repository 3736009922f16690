import { groupBy } from '../../../collections';
import { tryParseJson } from '../../../json/parse';
import type { ScanFact } from '../exportFacts';
import { startsAtFirstStep } from './lineUpCalls';
import { findEpisodes, type Episode } from './episodes';
import { stanceOf, timeOfCall, type JoinedCall, type JoinedRun } from './joined';
import { compare, sortByKnown, weave } from './order';
import { intervalOf, SLACK, timeOf, type RowInterval } from './surroundings';

/** How long before its row a held call's scan can fall, where its step is not known. The rest of its step runs before the pause. */
const HELD_SLACK = 10 * 60_000;

/** Gives each call its tool-call scans. Scans of no known call become calls, unless they could repeat one. */
export function joinScans(
  known: JoinedCall[],
  run: JoinedRun,
): { calls: JoinedCall[]; episodes: Episode[]; unplaced: Episode[] } {
  const intervals = known.flatMap((call) => intervalOf(call, call.row?.started, call.row?.completed));
  const taken = new Set<ScanFact>();
  const toolScans = groupBy(run.scans, (scan) => (scan.direction === 'tool_call' ? scan.tool : undefined));
  for (const [tool, ofTool] of groupBy(intervals, (interval) => interval.call.tool)) {
    const scans = toolScans.get(tool)?.filter((scan) => scan.time !== undefined) ?? [];
    joinInside(ofTool, scans, taken);
    joinJustBefore(ofTool, scans, taken, run);
  }

  const timed = new Set(intervals.map((interval) => interval.call));
  const untimed = groupBy(known, (call) => (timed.has(call) ? undefined : call.tool));
  const episodes = findEpisodes(run, taken);
  const owners = new Map<Episode, JoinedCall>();
  const doubtful = new Set<Episode>();
  const isFromStart = startsAtFirstStep(run) || run.trail?.start !== undefined;
  for (const [tool, ofTool] of groupBy(episodes, ([scan]) => scan.tool)) {
    for (const episode of joinUntimed(untimed.get(tool) ?? [], ofTool, owners, isFromStart)) doubtful.add(episode);
  }
  // `runs.detail` has a row for every call but the last few, so an earlier scan cannot be a further call.
  const settledUntil = run.record?.stepRows ? lastStepStart(run) : -Infinity;
  const isUnplaced = (episode: Episode) =>
    !owners.has(episode) && (doubtful.has(episode) || (episode[0].time ?? Infinity) < settledUntil);
  const unplaced = episodes.filter(isUnplaced);
  const scanned = episodes
    .filter((episode) => !isUnplaced(episode))
    .map((scans) => owners.get(scans) ?? { tool: scans[0].tool ?? '', source: scans[0], scans });

  return { calls: sortByKnown(weave(known, scanned), timeOfCall), episodes, unplaced };
}

function lastStepStart({ steps }: JoinedRun): number {
  return [...steps.values()].reduce((latest, { started }) => Math.max(latest, started ?? latest), -Infinity);
}

/** Calls run one at a time, so of the rows that are open a scan belongs to the first to end. */
function joinInside(intervals: RowInterval[], scans: ScanFact[], taken: Set<ScanFact>): void {
  const byEnd = intervals.toSorted((a, b) => a.end - b.end);
  let index = 0;
  for (const scan of scans) {
    const time = timeOf(scan);
    while ((byEnd[index]?.end ?? Infinity) < time) index++;
    let interval = byEnd[index];
    const next = byEnd[index + 1];
    if (!interval || interval.start > time) continue;
    // Coarse times can give two rows the same interval.
    if (next && next.start <= time && next.end === interval.end) {
      interval.call.isJoinedByOrder = next.call.isJoinedByOrder = true;
      if (interval.call.scans.length > 0) [interval, index] = [next, index + 1];
    }
    interval.call.scans.push(scan);
    taken.add(scan);
  }
}

/** A held call's row starts at the pause, after its first scan. */
function joinJustBefore(intervals: RowInterval[], scans: ScanFact[], taken: Set<ScanFact>, run: JoinedRun): void {
  const earlier = scans.filter((scan) => !taken.has(scan));
  for (const { call, start } of intervals.toSorted((a, b) => compare(a.start, b.start)).reverse()) {
    while ((earlier.at(-1)?.time ?? -Infinity) > start) earlier.pop();
    const scan = earlier.at(-1);
    if (!scan) return;
    const stepStart = run.steps.get(call.stepId ?? '')?.started ?? start - HELD_SLACK;
    if (timeOf(scan) < stepStart || !fitsBefore(call, scan, start - timeOf(scan))) continue;
    call.scans.unshift(scan);
    taken.add(scan);
    earlier.pop();
  }
}

function fitsBefore({ claim, hold, scans }: JoinedCall, scan: ScanFact, lead: number): boolean {
  const stance = stanceOf(scan.decision);
  const wasHeld = hold !== undefined || claim?.kind === 'rejected' || claim?.isResumed || scans.length === 2;
  if (wasHeld) return stance !== 'block' && scans.length <= 2;
  if (scans.length > 0 || lead > SLACK) return false;
  return stance === 'block' ? claim?.kind === 'blocked' : claim === undefined;
}

/** Joins by scan id, by the time of a pause, then by order. Returns the episodes that could be any of several calls'. */
function joinUntimed(
  calls: JoinedCall[],
  episodes: Episode[],
  owners: Map<Episode, JoinedCall>,
  isFromStart: boolean,
): Episode[] {
  if (calls.length === 0) return [];
  const give = (call: JoinedCall, episode: Episode | undefined) => {
    if (!episode || owners.has(episode)) return;
    call.scans = episode;
    owners.set(episode, call);
  };
  const byId = new Map(episodes.map((episode) => [episode[0].id, episode]));
  for (const call of calls) give(call, byId.get(call.audit?.scan?.id ?? ''));

  const beforePause = episodes.filter((episode) => !owners.has(episode) && stanceOf(episode[0].decision) !== 'block');
  for (const call of calls.toReversed()) {
    const pause = call.hold?.time;
    if (pause === undefined || call.scans.length > 0) continue;
    while ((beforePause.at(-1)?.[0].time ?? -Infinity) > pause) beforePause.pop();
    give(call, beforePause.pop());
  }

  const open = calls.filter((call) => call.scans.length === 0 && couldBeScanned(call));
  const left = episodes.filter((episode) => !owners.has(episode));
  if (left.length < open.length) return left;
  const skipped = isFromStart ? 0 : left.length - open.length;
  open.forEach((call, index) => {
    give(call, left[index + skipped]);
    call.isJoinedByOrder = true;
  });
  return [];
}

/** A failed scan stores nothing. */
function couldBeScanned(call: JoinedCall): boolean {
  if (call.audit?.scan || call.hold?.time !== undefined || call.claim?.kind === 'unavailable') return false;
  return !hasUnreadableArguments(call);
}

export function hasUnreadableArguments(call: JoinedCall): boolean {
  return call.arguments !== undefined && tryParseJson(call.arguments) === undefined;
}
