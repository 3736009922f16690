import { sha256Hex } from '../../bytes';
import type { Activity } from '../../model/calls';
import { groupBy } from '../../collections';
import { callEntry, pastedEntry } from './explain/callDrafts';
import { endingEvent } from './explain/ending';
import {
  auditScanEvent,
  checkpointEvent,
  cutEvent,
  pauseEvent,
  scanEvent,
  spanEvent,
  stateEvent,
  unreadEvent,
  withheldEvent,
  type ActivityDraft,
} from './explain/events';
import { finishAdvice } from './explain/exportAdvice';
import type { CortexFact } from './exportFacts';
import { isStopping } from './join/auditLog';
import { lineUpCalls } from './join/lineUpCalls';
import { findListedScans, type ListedScans } from './join/scanListings';
import { sortByRun, type FactsByRun } from './join/sortByRun';
import type { JoinedCall, JoinedRun } from './join/joined';
import { compare, fillKeys, keyOf } from './join/order';
import { joinScans } from './join/joinScans';
import { joinSpans } from './join/joinSpans';
import { openExportsIn, type OpenExports } from './join/openExports';
import { findEnding, stopsRun } from './join/runEnding';
import { markSurroundings } from './join/surroundings';

const ID_DIGITS = 16;

/** Calls and run-level events in time order. The facts can come from overlapping files, opened in any order. */
export function joinRuns<Origin>(facts: readonly { fact: CortexFact; origin: Origin }[]): Activity<Origin>[] {
  const all = facts.map(({ fact }) => fact);
  const evidence = sortByRun(all);
  const listed = findListedScans(evidence.pages, evidence.scans);
  const pasted = all.filter((fact) => fact.kind === 'pasted');
  const stories: { run?: JoinedRun; entries: ActivityDraft[] }[] = [
    ...evidence.runs.map((run) => ({ run, entries: entriesOf(run, listed.get(run.id ?? '')) })),
    { entries: strayAuditEntries(evidence) },
    { entries: pasted.map((fact, index) => ({ ...pastedEntry(fact), key: `pasted/${index}` })) },
  ];

  const recordOf = ({ source }: ActivityDraft) => evidence.derived.get(source) ?? source;
  const sources = new Set(stories.flatMap(({ entries }) => entries.map(recordOf)));
  const origins = new Map<CortexFact, Origin>();
  for (const { fact, origin } of facts) if (sources.has(fact)) origins.set(fact, origin);

  const openExportsOf = openExportsIn(evidence);
  return stories
    .flatMap(({ run, entries }) => {
      const activities = entries.map((entry) =>
        toActivity(entry, run, origins.get(recordOf(entry)) as Origin, openExportsOf),
      );
      return fillKeys(activities, ({ time }) => time);
    })
    .sort((a, b) => compare(a.key, b.key))
    .map(({ item }) => item);
}

/** Names each member, since spreading the rest of an object would take a quarter of the whole join. */
function toActivity<Origin>(
  entry: ActivityDraft,
  run: JoinedRun | undefined,
  origin: Origin,
  openExportsOf: (run: JoinedRun | undefined) => OpenExports,
): Activity<Origin> {
  const { key, source, kind, title, time, duration, step, outcome, isStop, basis, reason, flag, result } = entry;
  // The key holds text from the exports, and the id goes into reports.
  const id = sha256Hex(`cortex/${run?.id ?? ''}/${key}`).slice(0, ID_DIGITS);
  const agent = run?.agent ?? ('agent' in source ? source.agent : undefined);
  return {
    id,
    kind,
    title,
    time,
    duration,
    agent,
    run: run?.id,
    step,
    outcome,
    isStop,
    isPartial: entry.isPartial,
    approver: entry.approver,
    basis,
    reason,
    flag,
    arguments: entry.arguments,
    result,
    rules: entry.rules,
    recordIds: entry.recordIds,
    origin,
    explain() {
      const draft = entry.explain();
      return { ...draft, ...finishAdvice(draft.advice, openExportsOf(run)) };
    },
  };
}

function entriesOf(run: JoinedRun, listed: ListedScans | undefined): ActivityDraft[] {
  const scanned = joinScans(lineUpCalls(run), run);
  const { calls, unplaced: unplacedSpans } = joinSpans(scanned.calls, run);
  markSurroundings(calls, run, scanned.episodes, listed);
  const pauseKey = ({ hold, step }: JoinedCall) => hold && `pause/${step ?? hold.checkpoint}`;
  const pauses = groupBy(calls, pauseKey);
  const counts = new Map<string, number>();
  const entries = run.record?.isWithheld ? [withheldEvent(run.record)] : [];
  for (const call of calls) {
    // A step's id is the one thing that a frame, a pending call and a row share.
    const place = keyOf(
      call.stepId ?? call.scans[0]?.id ?? call.hold?.checkpoint ?? call.span?.span ?? call.row?.id,
      call.tool,
    );
    const count = counts.get(place) ?? 0;
    counts.set(place, count + 1);
    entries.push(callEntry(`${place}/${count}`, call, run));
    const key = pauseKey(call);
    const held = key === undefined ? undefined : pauses.get(key);
    if (key && call.hold && held?.at(-1) === call) entries.push(pauseEvent(key, call.hold, held));
  }
  const strays = run.id === undefined ? run.scans.filter(stopsRun) : [];
  return [
    ...entries,
    ...[...run.checkpoints.values()].filter((checkpoint) => checkpoint.calls.length === 0).map(checkpointEvent),
    ...[...scanned.unplaced.map(([scan]) => scan), ...strays]
      .filter((scan) => scan.decision !== 'allow')
      .map(scanEvent),
    ...unplacedSpans.filter(({ outcome }) => outcome === 'denied').map(spanEvent),
    ...run.unread.map(unreadEvent),
    ...lastEntry(run, calls),
  ];
}

function lastEntry(run: JoinedRun, calls: JoinedCall[]): ActivityDraft[] {
  if (run.id === undefined && run.refusals.length > 0) {
    return run.refusals.map((refusal) => ({
      ...endingEvent({ source: refusal, refusal, time: refusal.ended, isRecorded: false }),
      key: refusal.span,
    }));
  }
  const ending = findEnding(run);
  if (ending) return [endingEvent(ending)];
  const { record, streamEnd, lastStep } = run;
  if (calls.at(-1)?.hold) return [];
  if (streamEnd && (streamEnd.step ?? -1) >= lastStep) return [cutEvent(streamEnd)];
  return record && (record.stepCount ?? Infinity) > lastStep ? [stateEvent(record)] : [];
}

/** Blocks and failures in the audit log that no call, run or stored scan accounts for. */
function strayAuditEntries({ audit, runs, scans }: FactsByRun): ActivityDraft[] {
  const placed = new Set(
    runs.flatMap(({ trail }) => (trail ? [trail.end && trail.stopScan, ...trail.calls.map((call) => call.scan)] : [])),
  );
  return [...audit.scans.values()]
    .filter((scan) => isStopping(scan) && !placed.has(scan) && !scans.has(scan.id))
    .map(auditScanEvent);
}
