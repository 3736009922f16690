import type { CheckSpanFact, RunSpanFact, StepSpanFact, ToolSpanFact } from './spanFacts';

/** What one export says. Plain data, so that it can leave a worker thread. Times are epoch milliseconds. */
export type CortexFact =
  | RunFact
  | StepFact
  | RowFact
  | AttemptFact
  | StreamEndFact
  | CheckpointFact
  | ScanFact
  | ScanPageFact
  | AuditFact
  | PastedFact
  | RunSpanFact
  | StepSpanFact
  | ToolSpanFact
  | CheckSpanFact
  | UnreadFact;

export interface RunFact {
  kind: 'run';
  run: string;
  agent?: string;
  state: string;
  stopReason?: string;
  error?: string;
  output?: string;
  revision?: number;
  updated?: number;
  completed?: number;
  stepCount?: number;
  /** How many steps came with it. Only `runs.detail` has any. */
  stepRows?: number;
  isDetail?: boolean;
  isWithheld?: boolean;
}

export interface StepFact {
  kind: 'step';
  run?: string;
  agent?: string;
  stepId: string;
  step: number;
  started?: number;
}

/** A row of `cortex_tool_calls`. */
export interface RowFact {
  kind: 'row';
  id: string;
  run?: string;
  stepId?: string;
  /** Empty where the row names none. */
  tool: string;
  arguments?: string;
  result?: string;
  error?: string;
  started?: number;
  completed?: number;
}

/** A call as the model proposed it: a `tool_call` frame, or a pending call of a suspension. */
export interface AttemptFact {
  kind: 'attempt';
  run?: string;
  stepId?: string;
  step?: number;
  /** The model's id for the call, which no row carries. */
  callId?: string;
  tool: string;
  arguments?: string;
  /** Tells apart calls of one step that are alike in every other way. */
  repeat: number;
  pause?: Pause;
}

export interface Pause {
  reason: string;
  note?: string;
  time?: number;
  /** Rows of this tool that the step already had, which therefore belong to other calls. */
  earlierRows?: number;
}

export interface StreamEndFact {
  kind: 'stream-end';
  run?: string;
  stepId?: string;
  step?: number;
  /** `cut`: the capture stops before any final frame. */
  event: 'safety_block' | 'error' | 'done' | 'incomplete' | 'cut';
  state?: string;
  stopReason?: string;
  error?: string;
  /** The text that the last step had sent, one item for each `token` frame. */
  segments: string[];
  /** Whether the last step had reached its tool calls. */
  hasCalls: boolean;
}

export interface CheckpointFact {
  kind: 'checkpoint';
  id: string;
  run: string;
  agent?: string;
  step?: number;
  time?: number;
  calls: HeldCall[];
  /** Known even where the decision cannot be read. */
  isResolved?: boolean;
  decision?: ReviewDecision;
}

export interface HeldCall {
  tool: string;
  note?: string;
}

export interface ReviewDecision {
  approved: boolean;
  by?: string;
  reason?: string;
  time?: number;
  /** The reviewer answered call by call, so `approved` may not speak for each. */
  isPerCall?: boolean;
  isAmended?: boolean;
  /** From the checkpoint itself. The audit log gives only `approved`. */
  isStored?: boolean;
}

export interface ScanFact {
  kind: 'scan';
  id: string;
  run?: string;
  agent?: string;
  time?: number;
  direction: string;
  decision: string;
  source?: string;
  tool?: string;
  riskClass?: string;
  profile?: string;
  /** The finding that gave the decision. */
  finding?: ShieldFinding;
}

export interface ShieldFinding {
  layer?: string;
  rule?: string;
  message?: string;
  response?: string;
  paths: string[];
}

/** One reply to `scans.list`. Its scans are facts of their own. */
export interface ScanPageFact {
  kind: 'page';
  total: number;
  offset: number;
  refreshed?: number;
  /** Newest first. */
  ids: string[];
}

export interface AuditFact {
  kind: 'audit';
  action: string;
  /** The id of a run, a checkpoint or a scan. */
  subject: string;
  metadata: Partial<Record<string, string>>;
  elapsed?: number;
}

export interface PastedFact {
  kind: 'pasted';
  /** The selection, without its log prefix and escaping where those could be told apart. */
  text: string;
  /** The error that it holds. */
  error?: string;
  isQuoted: boolean;
}

/** Stands where a call or a scan should be, in an export that was otherwise read. */
export interface UnreadFact {
  kind: 'unread';
  run?: string;
  where: 'row' | 'item' | 'frame' | 'span';
}
