import type { Activity } from '../../model/calls';
import { groupBy } from '../../collections';
import { markText } from '../../text/marked';
import { answerOf, FLAGS, reasonOf } from './explain/answers';
import { adviceOf } from './explain/callAdvice';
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
  unknownTextEvent,
  withheldEvent,
  type ActivityDraft,
} from './explain/events';
import { finishAdvice } from './explain/exportAdvice';
import { searchTermsOf } from './explain/shield';
import { stagesOf } from './explain/stages';
import type { CortexFact, PastedFact } from './facts';
import { isStopping } from './join/auditLog';
import { lineUpCalls } from './join/lineUpCalls';
import { findListedScans, type ListedScans } from './join/scanListings';
import { sortByRun, type FactsByRun } from './join/sortByRun';
import { timeOfCall, type JoinedCall, type JoinedRun } from './join/joined';
import { compare, fillKeys, keyOf } from './join/order';
import { joinScans } from './join/joinScans';
import { joinSpans } from './join/joinSpans';
import { openExportsOf } from './join/openExports';
import { findEnding, stopsRun } from './join/runEnding';
import { markSurroundings } from './join/surroundings';
import { readClaim, readHeldCalls, runErrorOf, sentinelOf } from './messages';
import { readOutcome } from './outcome';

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

  return stories
    .flatMap(({ run, entries }) => {
      const activities = entries.map((entry) =>
        toActivity(entry, run, origins.get(recordOf(entry)) as Origin, evidence),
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
  facts: FactsByRun,
): Activity<Origin> {
  const { key, source, kind, title, time, duration, step, outcome, isStop, basis, reason, flag, result } = entry;
  const id = `cortex/${run?.id ?? ''}/${key}`;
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
      return { ...draft, ...finishAdvice(draft.advice, openExportsOf(run, facts)) };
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

function callEntry(key: string, call: JoinedCall, run?: JoinedRun): ActivityDraft {
  const { row, audit, span } = call;
  const reading = readOutcome(call, run);
  const about = { call, reading, run };
  const elapsed = row ? (row.completed ?? NaN) - (row.started ?? NaN) : (span?.ended ?? NaN) - (span?.started ?? NaN);
  const ids = [row?.id, call.callId ?? span?.callId, call.hold?.checkpoint];
  const { rules, recordIds } = searchTermsOf([...call.scans, call.resultScan], audit?.scan, ids);
  return {
    key,
    source: call.source,
    kind: 'call',
    title: call.tool || 'Unnamed tool',
    time: timeOfCall(call),
    duration: elapsed >= 0 ? elapsed : audit?.elapsed,
    step: call.step,
    outcome: reading.outcome,
    basis: reading.basis,
    reason: reasonOf(about),
    flag: reading.flag && FLAGS[reading.flag],
    arguments: call.arguments,
    result: row?.result,
    rules,
    recordIds,
    explain: () => ({
      answer: answerOf(about),
      stages: stagesOf(about),
      advice: adviceOf(about),
      passages: row?.error ? [{ title: 'Error column', fields: [{ name: '', value: markText(row.error) }] }] : [],
    }),
  };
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

function pastedEntry(source: PastedFact): ActivityDraft {
  const { text, error } = source;
  if (error === undefined) return unknownTextEvent(source);
  // Inside a payload, a run's error is only something that a tool or a host said.
  const isBare = text === error;
  if (isBare && runErrorOf(error)) return { ...endingEvent({ source, error, isRecorded: false }), result: text };
  const [held] = isBare ? readHeldCalls(error) : [];
  const claim = readClaim(error);
  if (held) Object.assign(claim, { kind: 'approval', detail: held.note ?? '' });
  else if (isBare && sentinelOf(error)) claim.kind = 'unavailable';
  return { ...callEntry('', { tool: held?.tool ?? '', source, claim, scans: [] }), result: text };
}
