import { groupBy } from '../../../collections';
import { isObject, itemsOf, membersOf, textOf, textsOf, type Json, type JsonObject } from '../../../json/value';
import type {
  AttemptFact,
  CheckpointFact,
  CortexFact,
  ReviewDecision,
  RowFact,
  RunFact,
  StepFact,
} from '../exportFacts';
import { readHeldCalls } from '../messages';
import { columnMembers, columnText, countOf, prefixedId, timeOf } from './columns';

/** A stored run, or the reply to starting one. */
export function readRun(record: JsonObject): RunFact | undefined {
  const run = prefixedId(record.id, 'arun') ?? ('step_count' in record ? prefixedId(record.run_id, 'arun') : undefined);
  const state = textOf(record.state);
  if (!run || !state) return undefined;
  return {
    kind: 'run',
    run,
    agent: textOf(record.agent_id),
    state,
    stopReason: textOf(record.stop_reason),
    error: textOf(record.error),
    output: textOf(record.output),
    revision: countOf(record.revision),
    updated: timeOf(record.updated_at),
    completed: timeOf(record.completed_at),
    stepCount: countOf(record.step_count),
    isWithheld: columnMembers(record.metadata).content_withheld === true,
  };
}

export function readRow(record: JsonObject): RowFact | undefined {
  const id = prefixedId(record.id, 'tcall');
  const run = prefixedId(record.run_id, 'arun');
  if (!id || !(run || 'tool_name' in record)) return undefined;
  return {
    kind: 'row',
    id,
    run,
    stepId: textOf(record.step_id),
    tool: textOf(record.tool_name) ?? '',
    arguments: columnText(record.arguments),
    result: columnText(record.result),
    error: textOf(record.error),
    started: timeOf(record.started_at),
    completed: timeOf(record.completed_at),
  };
}

export function readDetail(body: JsonObject): CortexFact[] | undefined {
  const run = readRun(membersOf(body.run));
  if (!run) return undefined;
  const steps = itemsOf(body.steps).flatMap((step) => readStep(membersOf(step), run.run) ?? []);
  const listed = (isObject(body.tool_calls) ? Object.values(body.tool_calls) : [body.tool_calls])
    .flatMap((ofStep) => (isObject(ofStep) ? [ofStep] : itemsOf(ofStep)))
    .map((item) => readRow({ ...membersOf(item), run_id: textOf(membersOf(item).run_id) ?? run.run }));
  const rows = listed.filter((row) => row !== undefined);
  const unread: CortexFact[] = rows.length < listed.length ? [{ kind: 'unread', run: run.run, where: 'row' }] : [];
  const last = steps.toSorted((a, b) => a.step - b.step).at(-1);
  const earlier = groupBy(rows, (row) => (row.stepId === last?.stepId ? row.tool : undefined));
  const pending = readPending(membersOf(body.suspension), { run: run.run, stepId: last?.stepId, step: last?.step });
  for (const { pause, tool } of pending) {
    if (pause) Object.assign(pause, { time: run.updated, earlierRows: earlier.get(tool)?.length });
  }
  return [
    { ...run, isDetail: true, stepRows: run.isWithheld ? undefined : steps.length },
    ...steps,
    ...rows,
    ...pending,
    ...unread,
  ];
}

/** A row of the steps' table. */
export function readStepRow(record: JsonObject): StepFact | undefined {
  const run = prefixedId(record.id, 'astp') && prefixedId(record.run_id, 'arun');
  return run ? readStep(record, run) : undefined;
}

function readStep(record: JsonObject, run: string): StepFact | undefined {
  const stepId = textOf(record.id);
  const step = countOf(record.index);
  if (!stepId || step === undefined) return undefined;
  return { kind: 'step', run, stepId, step, started: timeOf(record.started_at) };
}

export type StepPlace = Pick<AttemptFact, 'run' | 'stepId' | 'step'>;

export function readPending(suspension: JsonObject, place: StepPlace): AttemptFact[] {
  const reason = textOf(suspension.reason) ?? 'unknown';
  const seen = new Map<string, number>();
  return itemsOf(suspension.pending).map((item) => {
    const { id, name, arguments: given, note } = membersOf(item);
    return { ...readAttempt([id, name, given], place, seen), pause: { reason, note: textOf(note) } };
  });
}

/** `seen` counts the calls of the step so far. */
export function readAttempt(
  [id, tool, given]: (Json | undefined)[],
  place: StepPlace,
  seen: Map<string, number>,
): AttemptFact {
  const call = { callId: textOf(id), tool: textOf(tool) ?? '', arguments: columnText(given) };
  const key = JSON.stringify(call);
  const repeat = seen.get(key) ?? 0;
  seen.set(key, repeat + 1);
  return { kind: 'attempt', ...place, ...call, repeat };
}

export function readCheckpoint(record: JsonObject): CheckpointFact | undefined {
  const id = prefixedId(record.id, 'acp');
  const run = prefixedId(record.run_id, 'arun');
  if (!id || !run || !textOf(record.state)) return undefined;
  const named = readHeldCalls(textOf(record.reason));
  const tools = textsOf(columnMembers(record.metadata).tools);
  const listed = tools.map((tool, index) => ({
    tool,
    note: named[index]?.tool === tool ? named[index].note : undefined,
  }));
  return {
    kind: 'checkpoint',
    id,
    run,
    agent: textOf(record.agent_id),
    step: countOf(record.step_index),
    time: timeOf(record.created_at),
    calls: listed.length > 0 ? listed : named,
    isResolved: record.state === 'resolved',
    decision: readDecision(columnMembers(record.decision)),
  };
}

function readDecision(record: JsonObject): ReviewDecision | undefined {
  if (typeof record.approved !== 'boolean') return undefined;
  return {
    approved: record.approved,
    by: textOf(record.decided_by),
    reason: textOf(record.reason),
    time: timeOf(record.decided_at),
    isPerCall: Object.keys(record.calls ?? {}).length > 0,
    isStored: true,
    isAmended: record.amended_arguments != null,
  };
}
