import type { CortexFact, ScanFact, StreamEndFact } from '../exportFacts';
import type { CheckSpanFact } from '../spanFacts';
import { runErrorOf } from '../messages';
import type { AuditScan, JoinedRun } from './joined';
import { isFinal } from './sortByRun';

/** How a run ended, from whichever exports say. */
export interface Ending {
  source: CortexFact;
  time?: number;
  state?: string;
  stopReason?: string;
  error?: string;
  scan?: ScanFact;
  auditScan?: AuditScan;
  /** The span of the publication check that refused. */
  refusal?: CheckSpanFact;
  /** The run's last checkpoint. */
  checkpoint?: string;
  stream?: StreamEndFact;
  /** Whether the last step began but was never stored. Only `runs.detail` tells. */
  lacksLastStep?: boolean;
  output?: string;
  /** False where only a scan or a pasted text suggests that the run ended. */
  isRecorded: boolean;
}

/** Any change to a proposed call ends the run, as a block does. */
export function stopsRun({ direction, decision, source }: ScanFact): boolean {
  if (direction === 'tool_call') return false;
  return decision === 'block' || (source === 'tool_call' && decision === 'redact');
}

export function findEnding(run: JoinedRun): Ending | undefined {
  const record = isFinal(run.record) ? run.record : undefined;
  const stream = run.streamEnd?.event === 'cut' ? undefined : run.streamEnd;
  const audit = run.trail?.end;
  const recorded = record ?? stream ?? audit;
  const stopReason = record?.stopReason ?? stream?.stopReason ?? audit?.metadata.stop_reason;
  const error = record?.error ?? stream?.error ?? audit?.metadata.error;
  const isBlock = runErrorOf(error) === 'blocked' || (!error && stopReason === 'safety_block');
  const scan = run.id !== undefined && (isBlock || !recorded) ? run.scans.findLast(stopsRun) : undefined;
  const isRefused = stopReason === 'safety_block' || stopReason === 'policy_unavailable' || !recorded;
  const refusal = run.id !== undefined && isRefused ? run.refusals.at(-1) : undefined;
  const source = recorded ?? scan ?? refusal;
  if (!source) return undefined;
  const { stepRows, stepCount } = record ?? {};
  const auditState = audit?.metadata.state ?? /\.(completed|failed)$/.exec(audit?.action ?? '')?.[1];
  return {
    source,
    time: record?.completed ?? scan?.time ?? refusal?.ended,
    state: record?.state ?? stream?.state ?? auditState ?? (stream?.event === 'done' ? 'completed' : undefined),
    stopReason,
    error,
    scan,
    auditScan: run.trail?.stopScan,
    refusal,
    checkpoint: [...run.checkpoints.values()].sort((a, b) => (a.time ?? 0) - (b.time ?? 0)).at(-1)?.id,
    stream,
    lacksLastStep: stepRows === undefined || stepCount === undefined ? undefined : stepCount > stepRows,
    output: record?.output,
    isRecorded: recorded !== undefined,
  };
}
