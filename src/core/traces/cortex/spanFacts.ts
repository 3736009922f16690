/** Where an OpenTelemetry span stands in its trace. Only the span of a run names the run. */
export interface SpanLink {
  span: string;
  parent?: string;
}

export interface RunSpanFact extends SpanLink {
  kind: 'run-span';
  run: string;
  agent?: string;
  state?: string;
  stopReason?: string;
  ended?: number;
}

export interface StepSpanFact extends SpanLink {
  kind: 'step-span';
}

export interface ToolSpanFact extends SpanLink {
  kind: 'tool-span';
  tool: string;
  callId?: string;
  /** `completed`, `failed`, `denied` or `pending`. A tool cannot write it. */
  outcome?: string;
  started?: number;
  ended?: number;
}

/** A publication check that refused some content. */
export interface CheckSpanFact extends SpanLink {
  kind: 'check-span';
  status: string;
  source?: string;
  ended?: number;
}
