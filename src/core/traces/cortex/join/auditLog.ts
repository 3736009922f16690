import { getOrAdd, uniqueBy } from '../../../collections';
import { unquoted } from '../../../text/quote';
import type { AuditFact, CheckpointFact } from '../exportFacts';
import { readHeldCalls } from '../messages';
import type { AuditCall, AuditScan, AuditTrail } from './joined';

const RUN_ENDINGS = ['completed', 'failed', 'terminated'].map((ending) => `cortex.agent.run.${ending}`);

/** One pass of a log through a run. A log that is opened twice makes two. */
interface Take extends AuditTrail {
  /** The latest call, until any other event of the run. */
  open?: AuditCall;
  /** The latest call, until Shield scans anything. */
  unscanned?: AuditCall;
  /** By tool, the calls that have no ending and could therefore be the subject of a checkpoint. */
  unended: Map<string, AuditCall[]>;
  /** By tool, the calls of the latest checkpoint, last first. */
  held: Map<string, AuditCall[]>;
}

/** Replays audit events, which have neither times nor call ids: their order is all that joins them. */
export class AuditLog {
  readonly scans = new Map<string, AuditScan>();
  readonly checkpoints = new Map<string, { checkpoint: CheckpointFact; source: AuditFact }>();
  private readonly takes = new Map<string, Take[]>();
  private readonly inProgress = new Set<string>();

  add(event: AuditFact): void {
    const { action, subject, metadata } = event;
    if (action.startsWith('shield.')) this.addShield(event);
    else if (action === 'cortex.checkpoint.created') this.addCheckpoint(event);
    else if (action === 'cortex.checkpoint.resolved') this.resolveCheckpoint(event);
    else if (action.startsWith('cortex.tool.')) this.addTool(event, this.takeOf(subject));
    else if (action === 'cortex.agent.run.started') {
      Object.assign(this.takeOf(subject, true), { start: event, agent: metadata.agent_id });
    } else if (RUN_ENDINGS.includes(action) || action === 'cortex.publication.rejected') {
      const take = this.takes.get(subject)?.at(-1) ?? this.takeOf(subject);
      close(take);
      take.agent ??= metadata.agent_id;
      if (!take.end || RUN_ENDINGS.includes(action)) take.end = event;
      this.inProgress.delete(subject);
    }
  }

  *trails(): Generator<[run: string, trail: AuditTrail]> {
    for (const [run, takes] of this.takes) {
      const fullest = takes.toSorted((a, b) => b.calls.length - a.calls.length || Number(!a.end) - Number(!b.end));
      const head = fullest.find((take) => take.start);
      const tail = head?.end ? undefined : fullest.find((take) => !take.start);
      const calls = uniqueBy([...(head?.calls ?? []), ...(tail?.calls ?? [])], (call) => call.scan ?? call);
      const { end, stopScan } = tail ?? head ?? {};
      yield [run, { agent: head?.agent ?? tail?.agent, start: head?.start, end, stopScan, calls }];
    }
  }

  private takeOf(run: string, isNew = false): Take {
    const takes = getOrAdd(this.takes, run, () => []);
    let take = takes.at(-1);
    if (!take || take.end || isNew) takes.push((take = { calls: [], unended: new Map(), held: new Map() }));
    this.inProgress.add(run);
    return take;
  }

  private addTool(event: AuditFact, take: Take): void {
    const tool = event.metadata.tool_name ?? '';
    const ending = (['completed', 'failed'] as const).find((name) => event.action === `cortex.tool.${name}`);
    if (!ending && event.action !== 'cortex.tool.called') return;
    let call = ending && (take.open?.tool === tool ? take.open : take.held.get(tool)?.pop());
    close(take);
    if (!call) take.calls.push((call = { tool, source: event, isFollowed: false }));
    if (ending) {
      const { error } = event.metadata;
      Object.assign(call, { ending, elapsed: event.elapsed, error: error && unquoted(error) });
    } else {
      take.open = take.unscanned = call;
      getOrAdd(take.unended, tool, () => []).push(call);
    }
  }

  private addCheckpoint(event: AuditFact): void {
    const { subject: id, metadata } = event;
    const run = metadata.run_id;
    if (!run) return;
    const calls = readHeldCalls(metadata.reason);
    getOrAdd(this.checkpoints, id, () => ({
      checkpoint: { kind: 'checkpoint' as const, id, run, calls },
      source: event,
    }));
    const take = this.takeOf(run);
    close(take);
    take.held = new Map();
    for (const { tool } of calls) {
      const unended = take.unended.get(tool);
      let call = unended?.pop();
      while (call?.ending) call = unended?.pop();
      if (!call) continue;
      call.checkpoint = id;
      call.heldAfter = take.calls.length - 1;
      getOrAdd(take.held, tool, () => []).push(call);
    }
    take.unended = new Map();
    this.inProgress.delete(run);
  }

  private resolveCheckpoint({ subject, metadata: { decision } }: AuditFact): void {
    const checkpoint = this.checkpoints.get(subject)?.checkpoint;
    if (!checkpoint || (decision !== 'approved' && decision !== 'rejected')) return;
    checkpoint.decision = { approved: decision === 'approved' };
    if (!this.takes.get(checkpoint.run)?.at(-1)?.end) this.inProgress.add(checkpoint.run);
  }

  private addShield(event: AuditFact): void {
    const { action, subject: id, metadata } = event;
    const scan = getOrAdd(this.scans, id, (): AuditScan => ({ id, source: event }));
    if (action === 'shield.scan.started') scan.direction = metadata.direction;
    else if (action === 'shield.scan.completed') scan.decision ??= metadata.decision;
    else if (action === 'shield.scan.blocked')
      Object.assign(scan, { decision: 'block', reason: metadata.reason, source: event });
    else if (action === 'shield.scan.failed') Object.assign(scan, { error: metadata.error ?? '', source: event });
    else scan.rule = metadata.boundary ?? metadata.reflex ?? metadata.instinct ?? metadata.value ?? scan.rule;

    // With two runs in progress, the event could be either's.
    const [run] = this.inProgress.size === 1 ? this.inProgress : [];
    const take = run === undefined ? undefined : this.takes.get(run)?.at(-1);
    if (!take || !action.startsWith('shield.scan.')) return;
    // Arguments that Shield cannot read fail before the scan is announced.
    const isOfCall = scan.direction === 'tool_call' || (!scan.direction && scan.error !== undefined);
    if (isOfCall && take.unscanned) take.unscanned.scan = scan;
    else if (scan.direction !== 'tool_call' && take.open?.scan !== scan && isStopping(scan)) take.stopScan = scan;
    take.unscanned = undefined;
  }
}

export function isStopping(scan: AuditScan): boolean {
  return scan.decision === 'block' || scan.error !== undefined;
}

function close(take: Take): void {
  if (take.open) take.open.isFollowed = true;
  take.open = take.unscanned = undefined;
}
