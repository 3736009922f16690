// A Cortex run and its Shield scans, as the dashboard's `runs.detail` and `scans.list` give them.
import { hashOf, sha256, type Members } from './encoding';
import { decisionOf, findingsBehind, NO_RISK_CLASS, quote, toolCallFindings, type Finding } from './shield';

export type Outcome =
  | { kind: 'ran'; result: string }
  | { kind: 'approved'; result: string; waitMs: number }
  | { kind: 'rejected'; by: string; reason: string; waitMs: number }
  | { kind: 'failed' | 'host-denied'; error: string }
  | { kind: 'scan-unavailable'; sentinel: string }
  | { kind: 'blocked' };

export interface Call {
  tool: string;
  /** A string is taken as the model wrote it, valid JSON or not. */
  arguments: object | string;
  /** `read` unless given. A blocked call has none. */
  riskClass?: string;
  /** How long the handler takes. */
  durationMs?: number;
  outcome: Outcome;
}

export interface RunOptions {
  input: string;
  start: Date;
  tenant?: string;
  app?: string;
}

export interface CallRow extends Members {
  result: string;
  started_at: string;
  completed_at: string;
}

const ID_ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
const TOKENS_PER_STEP = 850;
const LARGEST_PAGE = 100;

const reply = <Data>(data: Data) => ({ ok: true, envelope: 'v1', kind: 'query', data, meta: {} });
const stamps = (time: string) => ({ created_at: time, updated_at: time });

export class RunBuilder {
  private readonly steps: Members[] = [];
  private readonly calls: Record<string, CallRow[]> = {};
  private readonly scans: Members[] = [];
  private readonly options: Required<RunOptions>;
  private readonly runId: string;
  private readonly agentId: string;
  private readonly startedAt: string;
  private microseconds: number;
  private lastMessage: string;
  private idCount = 0;

  constructor(options: RunOptions) {
    this.options = { tenant: 'example', app: 'operations', ...options };
    this.microseconds = options.start.getTime() * 1000;
    this.runId = this.newId('arun');
    this.agentId = this.newId('agt');
    this.startedAt = this.after(0);
    this.lastMessage = options.input;
    this.scanText('input', 'user_input');
  }

  /** One turn of the model, then its calls. A call that waits for a person comes last in its step. */
  step(output: string, ...calls: Call[]): CallRow[] {
    const id = this.newId('astp');
    const started_at = this.after(1.2);
    this.after(900);
    // Streamed text is scanned a sentence at a time.
    if (output) output.split(/(?<=[.!?]) /).forEach(() => this.scanText('output', 'model_output'));
    calls.forEach(() => this.scanText('output', 'tool_call'));
    this.scanText('output', 'provider_finish');
    const completed_at = this.after(0.9);
    this.steps.push({
      ...stamps(completed_at),
      id,
      run_id: this.runId,
      index: this.steps.length,
      type: 'generation',
      input: this.lastMessage,
      ...(output && { output }),
      tokens_used: TOKENS_PER_STEP,
      started_at,
      completed_at,
    });
    const rows = calls.map((call) => this.call(id, call));
    if (rows.length > 0) this.calls[id] = rows;
    return rows;
  }

  /** Ends the run with the model's answer. All scans come in one page, even past the dashboard's page size. */
  finish(answer: string) {
    this.step(answer);
    const { input, tenant, app } = this.options;
    const completed_at = this.after(2);
    const [steps, tokens] = [this.steps.length, this.steps.length * TOKENS_PER_STEP];
    const run = {
      revision: steps + 1,
      provenance: {
        publication_status: 'redacted',
        schema_version: 1,
        prepared_digest: hashOf(input),
        purpose: 'normal',
      },
      budget: { max_steps: Math.max(25, steps), deadline: '0001-01-01T00:00:00Z' },
      usage: {
        steps,
        tokens,
        reported_tokens: tokens,
        tool_calls: Object.values(this.calls).flat().length,
        estimated: true,
      },
      created_at: this.startedAt,
      updated_at: completed_at,
      id: this.runId,
      agent_id: this.agentId,
      session_id: this.newId('ses'),
      scope: {
        levels: [
          { key: 'org', value: tenant },
          { key: 'app', value: app },
        ],
      },
      state: 'completed',
      verification_status: 'unchecked',
      stop_reason: 'final_answer',
      input,
      output: answer,
      step_count: steps,
      tokens_used: tokens,
      started_at: this.startedAt,
      completed_at,
    };
    const total = this.scans.length;
    const page = {
      total,
      limit: Math.max(LARGEST_PAGE, total),
      offset: 0,
      has_more: false,
      refreshed_at: this.after(60_000),
    };
    return {
      detail: reply({ run, steps: this.steps, tool_calls: this.calls }),
      scans: reply({ items: this.scans.toReversed(), ...page }),
    };
  }

  private call(stepId: string, call: Call): CallRow {
    const pauses = 'waitMs' in call.outcome;
    // The row of a paused call starts at the pause, just after its first scan.
    if (pauses) this.scanToolCall(call);
    const started_at = this.after(1.1);
    const texts = this.carryOut(call);
    const completed_at = this.after(0.9);
    this.lastMessage = texts.result;
    return {
      ...stamps(completed_at),
      id: this.newId('tcall'),
      step_id: stepId,
      run_id: this.runId,
      tool_name: call.tool,
      arguments: typeof call.arguments === 'string' ? call.arguments : JSON.stringify(call.arguments),
      ...texts,
      started_at,
      completed_at,
    };
  }

  private carryOut(call: Call): { result: string; error?: string } {
    const { outcome, durationMs = 80 } = call;
    switch (outcome.kind) {
      case 'ran':
        this.scanToolCall(call);
        this.after(durationMs);
        return { result: this.publish(outcome.result) };
      case 'approved':
        this.after(outcome.waitMs);
        // A resumed call is authorised twice more.
        this.scanToolCall(call);
        this.scanToolCall(call);
        this.after(durationMs);
        return { result: this.publish(outcome.result) };
      case 'rejected': {
        this.after(outcome.waitMs);
        const error = `rejected by ${outcome.by}: ${outcome.reason}`;
        return { result: this.publish(errorPayload(error)), error: this.publish(error, 'tool_error') };
      }
      case 'failed':
        this.scanToolCall(call);
        this.after(durationMs);
        return this.publishError(outcome.error);
      case 'blocked':
        this.scanToolCall({ ...call, riskClass: 'unknown' });
        return this.publishError(`shield: tool call blocked: ${NO_RISK_CLASS.message}`);
      case 'host-denied':
        return this.publishError(outcome.error);
      case 'scan-unavailable':
        return this.publishError(`shield: tool-call safety scan unavailable: ${outcome.sentinel}`);
    }
  }

  private publishError(error: string) {
    this.publish(error, 'tool_error');
    return { result: this.publish(errorPayload(error)) };
  }

  /** Text from a tool is scanned on its way in, quoted, and scanned again on its way out. */
  private publish(text: string, source = 'tool_result'): string {
    this.scanText('input', source, findingsBehind(text));
    this.scanText('output', source);
    return quote(text, source);
  }

  private scanText(direction: 'input' | 'output', source: string, findings: Finding[] = []): void {
    const untrusted = direction === 'input' && source !== 'user_input';
    this.scan(direction, 'infra-agent-input', findings, { source, untrusted });
  }

  private scanToolCall({ tool, riskClass = 'read' }: Call): void {
    this.scan('tool_call', 'infra-agent-tools', toolCallFindings(riskClass), { risk_class: riskClass, tool });
  }

  private scan(direction: string, profile: string, findings: Finding[], metadata: object): void {
    const decision = decisionOf(findings);
    this.scans.push({
      app_id: this.options.app,
      blocked: decision === 'block',
      ...stamps(this.after(direction === 'tool_call' ? 0.763 : 2.047)),
      decision,
      direction,
      duration_ms: 0.42,
      findings: findings.map((finding) => ({ id: this.newId('find'), ...finding })),
      id: this.newId('scan'),
      metadata: { agent_id: this.agentId, run_id: this.runId, ...metadata },
      pii_count: findings.filter(({ source }) => source === 'pii').length,
      // A block skips the policy layer.
      policies_used: decision === 'block' ? [] : ['infra-agent-baseline'],
      profile_used: profile,
      redacted: '',
      tenant_id: this.options.tenant,
    });
  }

  /** Advances the clock, and prints it as Go does: without trailing zeros. */
  private after(milliseconds: number): string {
    this.microseconds += Math.round(milliseconds * 1000);
    const seconds = new Date(Math.floor(this.microseconds / 1000)).toISOString().slice(0, 19);
    const fraction = `.${String(this.microseconds % 1e6).padStart(6, '0')}`.replace(/\.?0*$/, '');
    return `${seconds}${fraction}Z`;
  }

  /** A TypeID: ten characters of time, then sixteen that look random. */
  private newId(prefix: string): string {
    const time = Array.from(
      Math.floor(this.microseconds / 1000)
        .toString(32)
        .padStart(10, '0'),
      (digit) => parseInt(digit, 32),
    );
    const noise = sha256(`${this.options.input} ${this.idCount++}`).subarray(0, 16);
    return `${prefix}_${[...time, ...noise].map((digit) => ID_ALPHABET[digit % 32]).join('')}`;
  }
}

/** Go escapes three characters that JavaScript leaves alone. */
function errorPayload(error: string): string {
  return JSON.stringify({ error }).replace(/[<>&]/g, (character) => `\\u00${character.charCodeAt(0).toString(16)}`);
}

/** The model's text varies with the outcome so that every step makes seven scans. */
function bulkStep(index: number): [string, Outcome] {
  switch (index % 50) {
    case 9:
      return ['Trying another way.', { kind: 'host-denied', error: 'this role may not use the tool' }];
    case 19:
      return ['', { kind: 'blocked' }];
    case 29:
      return ['Trying another way.', { kind: 'scan-unavailable', sentinel: 'shield: tenant is required' }];
    case 39:
      return ['', { kind: 'failed', error: 'the upstream service timed out' }];
    default:
      return ['That is done. On to the next.', { kind: 'ran', result: JSON.stringify({ item: index, status: 'ok' }) }];
  }
}

/** A run for benchmarks: seven scans for each call, and three more for the request and the answer. */
export function bulkRun(calls: number) {
  const run = new RunBuilder({ input: 'Work through the queue.', start: new Date('2026-10-01T00:00:00Z') });
  for (let index = 0; index < calls; index++) {
    const [output, outcome] = bulkStep(index);
    run.step(output, { tool: `queue_tool_${index % 7}`, arguments: { item: index }, outcome });
  }
  return run.finish('The queue is empty.');
}
