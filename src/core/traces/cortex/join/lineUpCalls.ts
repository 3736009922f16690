import { firstIndex, groupBy } from '../../../collections';
import { unquoted } from '../../../text/quote';
import type { AttemptFact, CheckpointFact, RowFact } from '../exportFacts';
import { payloadError, readClaim } from '../messages';
import type { AuditCall, JoinedCall, JoinedRun } from './joined';
import { compare, keyOf, queues, sortByKnown, weave } from './order';

/** One call for each that the rows, streams, audit events and checkpoints tell of, in the order they were made. */
export function lineUpCalls(run: JoinedRun): JoinedCall[] {
  const rows = sortByKnown([...run.rows.values()], (row) => row.started ?? row.completed);
  const stored = rows.map((row) => callOfRow(row, run));
  const proposed = sortByKnown(addAttempts(stored, run), (call) => call.step);
  return sortByKnown(addCheckpoints(addAuditCalls(proposed, run), run), (call) => call.step);
}

function callOfRow(row: RowFact, run: JoinedRun): JoinedCall {
  const error = row.error === undefined ? payloadError(row.result) : unquoted(row.error);
  const claim = error === undefined ? undefined : readClaim(error);
  const step = run.steps.get(row.stepId ?? '')?.step;
  const tool = row.tool || toolScannedDuring(row, run);
  return { tool, source: row, step, stepId: row.stepId, arguments: row.arguments, row, claim, scans: [] };
}

/** Names a row that names no tool. Its scan would otherwise stand as a second call. */
function toolScannedDuring({ started, completed }: RowFact, { scans }: JoinedRun): string {
  if (started === undefined || completed === undefined) return '';
  const scan = scans[firstIndex(scans, ({ time = Infinity }) => time >= started)];
  return (scan?.direction === 'tool_call' && (scan.time ?? Infinity) <= completed && scan.tool) || '';
}

/** Whether the calls are known from the run's first step on, with no step missing. */
export function startsAtFirstStep({ steps }: JoinedRun): boolean {
  return steps.size > 0 && [...steps.values()].every(({ step }) => step < steps.size);
}

/** Rows do not carry the model's call id, so an attempt finds its row by step, tool and arguments. */
function addAttempts(calls: JoinedCall[], run: JoinedRun): JoinedCall[] {
  const attempts = orderedAttempts(run);
  const found = new Map<AttemptFact, JoinedCall>();
  const taken = new Set<JoinedCall>();
  const ordinals = new Map<JoinedCall, number>();
  if (attempts.some(({ pause }) => pause?.earlierRows)) {
    for (const alike of groupBy(calls, (call) => keyOf(call.stepId, call.tool)).values()) {
      alike.forEach((call, ordinal) => ordinals.set(call, ordinal));
    }
  }
  const matchBy = (key: (item: JoinedCall | AttemptFact) => string, applies: (attempt: AttemptFact) => boolean) => {
    const next = queues(calls, key);
    for (const attempt of attempts) {
      if (found.has(attempt) || !applies(attempt)) continue;
      const earlier = attempt.pause?.earlierRows ?? 0;
      const call = next(
        key(attempt),
        (candidate) => !taken.has(candidate) && (ordinals.get(candidate) ?? 0) >= earlier,
      );
      if (!call) continue;
      taken.add(call);
      found.set(attempt, call);
    }
  };
  matchBy(
    (item) => keyOf(item.stepId, item.tool, item.arguments),
    () => true,
  );
  // A reviewer can amend the arguments, and a protected row has none.
  matchBy(
    (item) => keyOf(item.stepId, item.tool),
    () => true,
  );
  matchBy(
    (item) => keyOf(item.tool, item.arguments),
    (attempt) => attempt.stepId === undefined,
  );

  const proposed = attempts.map((attempt) => {
    const { tool, stepId, pause } = attempt;
    const call: JoinedCall = found.get(attempt) ?? { tool, source: attempt, stepId, scans: [] };
    call.step ??= attempt.step;
    call.callId = attempt.callId;
    call.arguments ??= attempt.arguments;
    if (pause) call.hold = { reason: pause.reason, note: pause.note, time: pause.time, source: attempt };
    return call;
  });
  return weave(calls, proposed);
}

/** Held calls come last in their step, as their rows do. */
function orderedAttempts(run: JoinedRun): AttemptFact[] {
  const all = [...run.attempts.values()];
  const callOf = (attempt: AttemptFact) => keyOf(attempt.callId, attempt.tool, attempt.arguments);
  const placed = new Set(all.filter((attempt) => attempt.stepId !== undefined).map(callOf));
  return all
    .filter((attempt) => attempt.stepId !== undefined || !placed.has(callOf(attempt)))
    .sort((a, b) => compare(a.step ?? -1, b.step ?? -1) || Number(!b.pause) - Number(!a.pause));
}

/** Audit events join by tool and order. */
function addAuditCalls(calls: JoinedCall[], run: JoinedRun): JoinedCall[] {
  if (!run.trail) return calls;
  const audited = heldLast(run.trail.calls);
  const byTool = groupBy(calls, (call) => call.tool);
  const shareStart = run.trail.start !== undefined && startsAtFirstStep(run);
  const found = new Map<AuditCall, JoinedCall>();
  for (const [tool, events] of groupBy(audited, (event) => event.tool)) {
    const known = byTool.get(tool) ?? [];
    const isCertain = shareStart || known.length === events.length;
    // Whichever side lacks the run's start has more likely lost its first calls than its last.
    const skipped = isCertain ? 0 : known.length - events.length;
    events.forEach((event, index) => {
      const call = known[index + skipped];
      if (!call) return;
      found.set(event, call);
      if (isCertain) call.audit = event;
    });
  }
  return weave(
    calls,
    audited.map((audit) => found.get(audit) ?? { tool: audit.tool, source: audit.source, audit, scans: [] }),
  );
}

/** A held call's row starts at the pause, after the calls that followed it in its step. */
function heldLast(events: AuditCall[]): AuditCall[] {
  return events
    .map((event, index) => ({ event, place: event.heldAfter ?? index }))
    .sort((a, b) => a.place - b.place || Number(!b.event.checkpoint) - Number(!a.event.checkpoint))
    .map(({ event }) => event);
}

function addCheckpoints(calls: JoinedCall[], run: JoinedRun): JoinedCall[] {
  if (run.checkpoints.size === 0) return calls;
  const latestFirst = calls.toReversed();
  const byAudit = queues(calls, (call) => keyOf(call.audit?.checkpoint, call.tool));
  const byPause = queues(calls, (call) => call.hold && keyOf(call.step, call.tool));
  const byStep = queues(latestFirst, (call) => keyOf(call.step, call.tool));
  const unfinished = groupBy(latestFirst, (call) => (call.step === undefined && call.row ? call.tool : undefined));
  const audited = new Set(run.trail?.calls.map((call) => call.checkpoint));
  const isFree = (call: JoinedCall) => call.hold?.checkpoint === undefined;
  const stepless = groupBy(calls, (call) => (call.step === undefined && !call.row ? call.tool : undefined));

  const findCall = ({ id, step, time }: CheckpointFact, tool: string): JoinedCall | undefined => {
    const named = byAudit(keyOf(id, tool), isFree);
    if (named || (step === undefined && audited.has(id))) return named;
    const inStep =
      step === undefined ? undefined : (byPause(keyOf(step, tool), isFree) ?? byStep(keyOf(step, tool), isFree));
    if (inStep && (inStep.row?.completed ?? Infinity) >= (time ?? 0)) return inStep;
    const [only, another] = stepless.get(tool) ?? [];
    if (only && !another && isFree(only)) return only;
    const rows = (time !== undefined && unfinished.get(tool)) || [];
    for (let call = rows.at(-1); call; call = rows.at(-1)) {
      if (isFree(call) && wasOpenAt(call, time)) return call;
      if ((call.row?.started ?? 0) > (time ?? 0)) break;
      rows.pop();
    }
    return undefined;
  };

  const added: JoinedCall[] = [];
  for (const checkpoint of sortByKnown([...run.checkpoints.values()], ({ time }) => time)) {
    const decision = checkpoint.decision ?? run.decisions.get(checkpoint.id);
    for (const { tool, note } of checkpoint.calls) {
      let call = findCall(checkpoint, tool);
      // The audit log has already counted this call, even where it could not say which one it is.
      if (!call && audited.has(checkpoint.id)) continue;
      if (!call) added.push((call = { tool, source: checkpoint, scans: [] }));
      const time = checkpoint.time ?? call.hold?.time;
      call.step ??= checkpoint.step;
      call.hold = {
        reason: 'approval',
        source: checkpoint,
        note: call.hold?.note ?? note,
        time,
        checkpoint: checkpoint.id,
        decision,
      };
    }
  }
  return [...calls, ...added];
}

function wasOpenAt({ row }: JoinedCall, time: number | undefined): boolean {
  if (time === undefined || row?.started === undefined || row.completed === undefined) return false;
  return row.started <= time && time <= row.completed;
}
