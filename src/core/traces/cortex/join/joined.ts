import type {
  AttemptFact,
  AuditFact,
  CheckpointFact,
  CortexFact,
  ReviewDecision,
  RowFact,
  RunFact,
  ScanFact,
  StepFact,
  StreamEndFact,
  UnreadFact,
} from '../exportFacts';
import type { CheckSpanFact, ToolSpanFact } from '../spanFacts';
import type { ErrorClaim } from '../messages';

/** Everything that the exports say about one run, each record once. */
export interface JoinedRun {
  /** Absent for the records that name no run. */
  id?: string;
  agent?: string;
  /** The latest stored state. */
  record?: RunFact;
  /** The latest `runs.detail`. */
  detail?: RunFact;
  steps: Map<string, StepFact>;
  /** The highest step that the run is known to have begun, or -1. */
  lastStep: number;
  /** When Shield last scanned the model's output. */
  lastSpoke?: number;
  rows: Map<string, RowFact>;
  attempts: Map<string, AttemptFact>;
  checkpoints: Map<string, CheckpointFact>;
  /** By checkpoint, what the audit log says was decided. A stored checkpoint can be older than the log. */
  decisions: Map<string, ReviewDecision>;
  /** Oldest first. */
  scans: ScanFact[];
  /** Why the scans that are open may not be all of the run's. */
  scanGap?: ScanGap;
  /** Oldest first. */
  spans: ToolSpanFact[];
  /** The spans that only a likeness ties to this run. */
  adoptedSpans: Set<ToolSpanFact>;
  /** The publication checks that refused content, oldest first. */
  refusals: CheckSpanFact[];
  unread: UnreadFact[];
  streamEnd?: StreamEndFact;
  trail?: AuditTrail;
}

/** Everything that the exports say about one call. */
export interface JoinedCall {
  tool: string;
  /** The record that says most about it. */
  source: CortexFact;
  step?: number;
  stepId?: string;
  /** The model's id for the call. */
  callId?: string;
  arguments?: string;
  row?: RowFact;
  /** Absent where the row holds no error. */
  claim?: ErrorClaim;
  hold?: Hold;
  audit?: AuditCall;
  /** Its latest span. */
  span?: ToolSpanFact;
  /** The span could be another call's. */
  isSpanDoubtful?: boolean;
  /** Its tool-call scans, oldest first. An approved call has three. */
  scans: ScanFact[];
  /** Order alone cannot rule out that the scans are a neighbour's. */
  isJoinedByOrder?: boolean;
  /** Whether Shield scanned an error text while the call was open. */
  hasErrorScan?: boolean;
  /** Why the lack of a scan proves nothing. `none` where it does. */
  scanGap?: ScanGap;
  /** The scan that kept its result or its error from being stored. */
  resultScan?: ScanFact;
}

export type ScanGap = 'none' | 'no-scans' | 'incomplete' | 'filtered' | 'no-tool-scans' | 'unplaced';

/** The pause that a call waited in. */
export interface Hold {
  reason: string;
  source: CortexFact;
  note?: string;
  time?: number;
  checkpoint?: string;
  decision?: ReviewDecision;
}

/** A run as the audit hooks saw it. */
export interface AuditTrail {
  agent?: string;
  start?: AuditFact;
  end?: AuditFact;
  calls: AuditCall[];
  /** The last content scan that blocked or failed while this was the only run in progress. */
  stopScan?: AuditScan;
}

export interface AuditCall {
  tool: string;
  source: AuditFact;
  ending?: 'completed' | 'failed';
  error?: string;
  elapsed?: number;
  /** Placed by position alone, since Shield's events name no run. */
  scan?: AuditScan;
  checkpoint?: string;
  /** The position of the last call before its checkpoint. */
  heldAfter?: number;
  /** Whether the log goes on to a later event of the run. */
  isFollowed: boolean;
}

export interface AuditScan {
  id: string;
  source: AuditFact;
  direction?: string;
  decision?: string;
  rule?: string;
  reason?: string;
  error?: string;
}

/** Cortex treats a decision that it does not know as a block. */
export function stanceOf(decision: string | undefined): 'allow' | 'approval' | 'block' | undefined {
  if (decision === undefined || decision === 'allow') return decision;
  return ['require_approval', 'flag', 'redact'].includes(decision) ? 'approval' : 'block';
}

/** Cortex authorises an approved call twice more. */
export const SCANS_OF_APPROVED_CALL = 3;

export function timeOfCall({ row, scans, span, hold }: JoinedCall): number | undefined {
  return row?.started ?? scans[0]?.time ?? span?.started ?? hold?.time ?? row?.completed;
}
