import { getOrAdd } from '../../../collections';
import type {
  AttemptFact,
  CheckpointFact,
  CortexFact,
  ScanPageFact,
  RunFact,
  ScanFact,
  StreamEndFact,
} from '../exportFacts';
import { AuditLog } from './auditLog';
import type { JoinedRun } from './joined';
import { compare, keyOf } from './order';
import { findSpanOwners } from './spanOwners';

export interface FactsByRun {
  runs: JoinedRun[];
  scans: Map<string, ScanFact>;
  pages: ScanPageFact[];
  audit: AuditLog;
  /** Facts that were made here, each with the record that it was made from. */
  derived: Map<CortexFact, CortexFact>;
}

/** Sorts facts by run, and keeps one of each record however often the exports repeat it. */
export function sortByRun(facts: readonly CortexFact[]): FactsByRun {
  const runs = new Map<string | undefined, JoinedRun>();
  const runOf = (id: string | undefined, agent?: string) => {
    const run = getOrAdd(runs, id, () => emptyRun(id));
    if (id !== undefined) run.agent ??= agent;
    return run;
  };
  const findRun = runFinder(facts);
  const scans = new Map<string, ScanFact>();
  const pages: ScanPageFact[] = [];
  const audit = new AuditLog();
  const derived = new Map<CortexFact, CortexFact>();

  for (const fact of facts) {
    if (fact.kind === 'scan') {
      if (!scans.has(fact.id)) runOf(fact.run, fact.agent).scans.push(getOrAdd(scans, fact.id, () => fact));
    } else if (fact.kind === 'row') {
      const { rows } = runOf(fact.run);
      if (rows.get(fact.id)?.completed === undefined) rows.set(fact.id, fact);
    } else if (fact.kind === 'step') {
      const run = runOf(findRun(fact), fact.agent);
      if (run.steps.get(fact.stepId)?.started === undefined) run.steps.set(fact.stepId, fact);
      run.lastStep = Math.max(run.lastStep, fact.step);
    } else if (fact.kind === 'run') addRecord(runOf(fact.run, fact.agent), fact);
    else if (fact.kind === 'attempt') addAttempt(runOf(findRun(fact)), fact);
    else if (fact.kind === 'stream-end') addStreamEnd(runOf(findRun(fact)), fact);
    else if (fact.kind === 'checkpoint') addCheckpoint(runOf(fact.run, fact.agent), fact);
    else if (fact.kind === 'page') pages.push(fact);
    else if (fact.kind === 'audit') audit.add(fact);
    else if (fact.kind === 'unread') runOf(fact.run).unread.push(fact);
    else if (fact.kind === 'run-span' && fact.state) {
      const { run, agent, state, stopReason, ended } = fact;
      const record: RunFact = { kind: 'run', run, agent, state, stopReason, updated: ended, completed: ended };
      derived.set(record, fact);
      addRecord(runOf(run, agent), record);
    }
  }
  for (const { fact, run: id, isAdopted } of findSpanOwners(facts)) {
    const run = runOf(id);
    if (fact.kind === 'check-span') run.refusals.push(fact);
    else run.spans.push(fact);
    if (fact.kind === 'tool-span' && isAdopted) run.adoptedSpans.add(fact);
  }
  for (const [id, trail] of audit.trails()) runOf(id, trail.agent).trail = trail;
  for (const { checkpoint, source } of audit.checkpoints.values()) {
    derived.set(checkpoint, source);
    const { checkpoints, decisions } = runOf(checkpoint.run);
    getOrAdd(checkpoints, checkpoint.id, () => checkpoint);
    if (checkpoint.decision) decisions.set(checkpoint.id, checkpoint.decision);
  }
  for (const run of runs.values()) {
    run.scans.sort((a, b) => compare(a.time ?? Infinity, b.time ?? Infinity) || compare(a.id, b.id));
    if (run.id !== undefined) run.lastSpoke = run.scans.findLast((scan) => scan.source === 'model_output')?.time;
  }
  return { runs: [...runs.values()].sort((a, b) => compare(a.id ?? '', b.id ?? '')), scans, pages, audit, derived };
}

function emptyRun(id: string | undefined): JoinedRun {
  const maps = { steps: new Map(), rows: new Map(), attempts: new Map(), checkpoints: new Map(), decisions: new Map() };
  return { id, lastStep: -1, scans: [], spans: [], adoptedSpans: new Set(), refusals: [], unread: [], ...maps };
}

/** A capture that starts late names no run. Its step, or a call that only one run made, can. */
function runFinder(
  facts: readonly CortexFact[],
): (fact: CortexFact & { run?: string; stepId?: string }) => string | undefined {
  let owners: Map<string, string | undefined> | undefined;
  const cluesOf = (fact: CortexFact) => [
    ...('stepId' in fact && fact.stepId ? [fact.stepId] : []),
    ...(fact.kind === 'row' || fact.kind === 'attempt' ? [keyOf(fact.tool, fact.arguments)] : []),
  ];
  return (fact) => {
    if (fact.run !== undefined) return fact.run;
    if (!owners) {
      owners = new Map();
      for (const other of facts) {
        if (!('run' in other) || other.run === undefined) continue;
        for (const clue of cluesOf(other)) {
          owners.set(clue, !owners.has(clue) || owners.get(clue) === other.run ? other.run : undefined);
        }
      }
    }
    return owners.get(cluesOf(fact)[0] ?? '');
  };
}

const FINAL_STATES = ['completed', 'incomplete', 'failed', 'cancelled'];

export function isFinal(record: RunFact | undefined): boolean {
  return record !== undefined && FINAL_STATES.includes(record.state);
}

function outranks<T>(fact: T, old: T | undefined, rank: (fact: T) => (number | undefined)[]): boolean {
  if (old === undefined) return true;
  const oldRank = rank(old);
  return (
    rank(fact)
      .map((value, index) => compare(value ?? -1, oldRank[index] ?? -1))
      .find(Boolean) === 1
  );
}

function addRecord(run: JoinedRun, record: RunFact): void {
  const rank = (fact: RunFact) => [Number(isFinal(fact)), fact.revision, fact.updated, fact.stepRows];
  if (outranks(record, run.record, rank)) run.record = record;
  if (record.isDetail && outranks(record, run.detail, rank)) run.detail = record;
  run.lastStep = Math.max(run.lastStep, (record.stepCount ?? 0) - 1);
}

/** A frame and a pending call can be the same call. The one that says more about the pause stands. */
function addAttempt({ attempts }: JoinedRun, attempt: AttemptFact): void {
  const key = keyOf(attempt.stepId, attempt.callId, attempt.tool, attempt.arguments, attempt.repeat);
  const old = attempts.get(key);
  if (!old || (attempt.pause && old.pause?.time === undefined)) attempts.set(key, attempt);
}

function addStreamEnd(run: JoinedRun, end: StreamEndFact): void {
  if (outranks(end, run.streamEnd, (fact) => [Number(fact.event !== 'cut'), fact.step, fact.segments.length])) {
    run.streamEnd = end;
  }
}

function addCheckpoint({ checkpoints }: JoinedRun, checkpoint: CheckpointFact): void {
  if (!checkpoints.get(checkpoint.id)?.decision) checkpoints.set(checkpoint.id, checkpoint);
}
