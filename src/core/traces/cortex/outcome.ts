import { isDenial, type Activity, type Outcome } from '../../model/calls';
import { isFinal } from './join/sortByRun';
import { SCANS_OF_APPROVED_CALL, stanceOf, type JoinedCall, type JoinedRun } from './join/joined';
import { runErrorOf, type ErrorClaim } from './messages';

const OUTCOME_OF = {
  ran: 'ran',
  imitation: 'ran',
  'result-blocked': 'ran',
  failed: 'failed',
  'unknown-tool': 'failed',
  blocked: 'blocked',
  unavailable: 'scan-unavailable',
  'host-denied': 'denied',
  denied: 'denied',
  'approval-refused': 'denied',
  'denied-on-resume': 'denied',
  'negative-ttl': 'denied',
  allowlist: 'denied',
  'withheld-denial': 'denied',
  expired: 'denied',
  rejected: 'rejected',
  unclear: 'denied-or-failed',
  unended: 'denied-or-failed',
  waiting: 'awaiting-approval',
  approved: 'allowed',
  allowed: 'allowed',
  paused: 'observed',
  pending: 'observed',
  attempted: 'observed',
} as const satisfies Record<string, Outcome>;

export type OutcomeCause = keyof typeof OUTCOME_OF;

/** Something that a call's row must not hide. */
export type OutcomeFlag = 'contradiction' | 'imitation' | 'unbacked' | 'result-blocked' | 'error-blocked' | 'expired';

export interface OutcomeReading {
  cause: OutcomeCause;
  outcome: Outcome;
  basis: Activity<unknown>['basis'];
  flag?: OutcomeFlag;
}

function reading(cause: OutcomeCause, isConfirmed: boolean, flag?: OutcomeFlag): OutcomeReading {
  return { cause, outcome: OUTCOME_OF[cause], basis: isConfirmed ? 'confirmed' : 'inferred', flag };
}

/** Records that a tool could not have written are weighed first, and the text of the result last. */
export function readOutcome(call: JoinedCall, run?: JoinedRun): OutcomeReading {
  const read = call.span?.outcome === 'denied' ? readDenied(call, run) : readRecords(call, run);
  if (!call.isSpanDoubtful) return read;
  // A span that could be another call's suggests an outcome, and confirms none.
  const without = readRecords({ ...call, span: undefined }, run);
  return without.cause === read.cause ? without : { ...read, basis: 'inferred' };
}

/** How the tool's handler ended, where Cortex itself recorded that. */
export function endingOf({ audit, span }: JoinedCall): 'completed' | 'failed' | undefined {
  return audit?.ending ?? (span?.outcome === 'completed' || span?.outcome === 'failed' ? span.outcome : undefined);
}

/** The span settles that the call was denied. The other records may say by whom. */
function readDenied(call: JoinedCall, run: JoinedRun | undefined): OutcomeReading {
  if (endingOf(call) || (call.row?.result !== undefined && !call.claim))
    return reading('denied', false, 'contradiction');
  const told = readRecords(call, run);
  const namesCause = isDenial(told.outcome) && told.outcome !== 'denied-or-failed';
  if (namesCause) return reading(told.cause, told.flag !== 'unbacked', told.flag);
  return reading('denied', true);
}

function readRecords(call: JoinedCall, run: JoinedRun | undefined): OutcomeReading {
  const { row, claim } = call;
  const ending = endingOf(call);
  const decision = call.scans.at(-1)?.decision;
  const hasResult = row?.result !== undefined || row?.completed !== undefined;
  if (stanceOf(decision) === 'block') {
    const isContradicted = (hasResult && !claim) || ending !== undefined;
    if (isContradicted) return reading('blocked', false, 'contradiction');
    return reading('blocked', decision === 'block' && !call.isJoinedByOrder);
  }
  if (claim) return readError(call, claim);
  if (hasResult && ending === 'failed') return reading('failed', true);
  if (hasResult) return reading('ran', ending === 'completed' || (wasCleared(call) && !call.isJoinedByOrder));
  return readWithoutResult(call, run);
}

export function wasApproved({ scans, hold }: JoinedCall): boolean {
  return hold?.decision ? hold.decision.approved : scans.length >= SCANS_OF_APPROVED_CALL;
}

/** Whether the scans show that the call passed authorisation. A scan before a pause does not. */
function wasCleared(call: JoinedCall): boolean {
  const { scans, row, hold, claim } = call;
  const last = scans.at(-1);
  if (!last || call.span?.outcome === 'denied' || (claim?.isResumed && (hold || scans.length > 1))) return false;
  if (scans.length >= SCANS_OF_APPROVED_CALL) return true;
  const precedesPause = hold !== undefined || (claim !== undefined && (last.time ?? 0) < (row?.started ?? 0));
  return last.decision === 'allow' && !precedesPause;
}

const REFUSALS: readonly ErrorClaim['kind'][] = [
  'blocked',
  'unavailable',
  'approval',
  'rejected',
  'negative-ttl',
  'allowlist',
  'withheld-denial',
];

function readError(call: JoinedCall, claim: ErrorClaim): OutcomeReading {
  const { row, hold, audit, scans } = call;
  const { kind } = claim;
  const ending = endingOf(call);
  const isInColumn = row?.error !== undefined;
  if (kind === 'rejected' && (isInColumn || hold?.decision?.approved === false)) return reading('rejected', true);
  if (kind === 'withheld-denial' && isInColumn) return reading(kind, true);
  if (kind === 'withheld-failure' && isInColumn) return reading('failed', true);

  // Cortex can refuse a name on its own after Shield allowed it.
  const isEngines = kind === 'unknown-tool' || (kind === 'allowlist' && call.hasErrorScan);
  if (isEngines && ending !== 'completed') return reading(kind === 'allowlist' ? kind : 'unknown-tool', false);
  if (ending || wasCleared(call)) {
    const isConfirmed = ending !== undefined || !call.isJoinedByOrder;
    const imitates = REFUSALS.includes(kind) || claim.isResumed;
    const hasFailed = ending ? ending === 'failed' : !imitates || call.hasErrorScan || isInColumn;
    const cause = hasFailed ? 'failed' : imitates ? 'imitation' : 'ran';
    return reading(cause, isConfirmed, imitates ? 'imitation' : undefined);
  }

  const isAuditBlock = audit?.scan?.decision === 'block';
  const isAuditFailure = audit?.scan?.error !== undefined;
  const lacksScan = scans.length === 0 && call.scanGap === 'none';
  if (kind === 'blocked') return reading(kind, isAuditBlock, lacksScan ? 'unbacked' : undefined);
  if (kind === 'unavailable') return reading(kind, isAuditFailure);
  if (kind === 'rejected' || kind === 'negative-ttl' || kind === 'allowlist' || kind === 'withheld-denial') {
    return reading(kind, false);
  }
  if (kind === 'withheld-failure') return reading('failed', false);
  if (claim.isResumed) return reading('denied-on-resume', false);
  if (isAuditBlock || isAuditFailure) return reading(isAuditBlock ? 'blocked' : 'unavailable', false);
  if (kind === 'approval' && !row) return reading('waiting', false);
  if (hold) return reading('unclear', false);
  if (scans.length === 1 && stanceOf(scans[0]?.decision) === 'approval') return reading('approval-refused', false);
  return reading(lacksScan ? 'host-denied' : 'unclear', false);
}

function readWithoutResult(call: JoinedCall, run: JoinedRun | undefined): OutcomeReading {
  const { audit, hold, scans, resultScan } = call;
  const isSure = !call.isJoinedByOrder;
  if (resultScan?.source === 'tool_result') return reading('result-blocked', isSure, 'result-blocked');
  if (resultScan && wasCleared(call)) return reading('failed', isSure, 'error-blocked');
  const ending = endingOf(call);
  if (ending) return reading(ending === 'failed' ? 'failed' : 'ran', true);
  if (hold?.decision) return reading(hold.decision.approved ? 'approved' : 'rejected', !hold.decision.isPerCall);
  if (wasApproved(call)) return reading('approved', false);

  const stance = stanceOf(scans.at(-1)?.decision ?? audit?.scan?.decision);
  if (hold || stance === 'approval') return readHeld(call, run);
  if (audit?.scan?.error !== undefined) return reading('unavailable', false);
  if (stance === 'block') return reading('blocked', false);
  if (call.span?.outcome === 'pending') return reading('pending', true);
  if (stance === 'allow') return reading('allowed', scans.length > 0 && isSure);
  return audit?.isFollowed ? reading('unended', false) : reading('attempted', true);
}

/** A held call has no row, so what became of it shows only in what became of the run. */
function readHeld({ hold, step, scans }: JoinedCall, run: JoinedRun | undefined): OutcomeReading {
  if (hold && hold.reason !== 'approval') return reading('paused', true);
  const heldAt = scans.at(-1)?.time ?? hold?.time ?? Infinity;
  const hasMovedOn = (run?.lastStep ?? -1) > (step ?? Infinity) || (run?.lastSpoke ?? -Infinity) > heldAt;
  if (hasMovedOn) return reading('paused', hold !== undefined);
  const error = runErrorOf(run?.record?.error ?? run?.trail?.end?.metadata.error);
  if (error === 'rejected') return reading('rejected', hold !== undefined);
  if (error === 'expired') return reading('expired', hold !== undefined, 'expired');
  const isOver = isFinal(run?.record) || run?.trail?.end || run?.checkpoints.get(hold?.checkpoint ?? '')?.isResolved;
  return reading(isOver ? 'paused' : 'waiting', hold !== undefined);
}
