import type { Activity, Outcome } from '../../model/calls';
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
  attempted: 'observed',
} as const satisfies Record<string, Outcome>;

export type OutcomeCause = keyof typeof OUTCOME_OF;

export interface OutcomeReading {
  cause: OutcomeCause;
  outcome: Outcome;
  basis: Activity<unknown>['basis'];
  flag?: string;
}

function reading(cause: OutcomeCause, isConfirmed: boolean, flag?: string): OutcomeReading {
  return { cause, outcome: OUTCOME_OF[cause], basis: isConfirmed ? 'confirmed' : 'inferred', flag };
}

/** Records that a tool could not have written are weighed first, and the text of the result last. */
export function readOutcome(call: JoinedCall, run?: JoinedRun): OutcomeReading {
  const { row, claim, audit } = call;
  const decision = call.scans.at(-1)?.decision;
  const hasResult = row?.result !== undefined || row?.completed !== undefined;
  if (stanceOf(decision) === 'block') {
    const isContradicted = (hasResult && !claim) || audit?.ending !== undefined;
    if (isContradicted) return reading('blocked', false, 'records disagree');
    return reading('blocked', decision === 'block' && !call.isJoinedByOrder);
  }
  if (claim) return readError(call, claim);
  if (hasResult) return reading('ran', audit?.ending === 'completed' || (wasCleared(call) && !call.isJoinedByOrder));
  return readWithoutResult(call, run);
}

export function wasApproved({ scans, hold }: JoinedCall): boolean {
  return hold?.decision ? hold.decision.approved : scans.length >= SCANS_OF_APPROVED_CALL;
}

/** Whether the scans show that the call passed authorisation. A scan before a pause does not. */
function wasCleared(call: JoinedCall): boolean {
  const { scans, row, hold, claim } = call;
  const last = scans.at(-1);
  if (!last || (claim?.isResumed && (hold || scans.length > 1))) return false;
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
  const isInColumn = row?.error !== undefined;
  if (kind === 'rejected' && (isInColumn || hold?.decision?.approved === false)) return reading('rejected', true);
  if (kind === 'withheld-denial' && isInColumn) return reading(kind, true);
  if (kind === 'withheld-failure' && isInColumn) return reading('failed', true);

  // Cortex can refuse a name on its own after Shield allowed it.
  const isEngines = kind === 'unknown-tool' || (kind === 'allowlist' && call.hasErrorScan);
  if (isEngines && audit?.ending !== 'completed') return reading(kind === 'allowlist' ? kind : 'unknown-tool', false);
  if (audit?.ending || wasCleared(call)) {
    const isConfirmed = audit?.ending !== undefined || !call.isJoinedByOrder;
    const imitates = REFUSALS.includes(kind) || claim.isResumed;
    const hasFailed = audit?.ending ? audit.ending === 'failed' : !imitates || call.hasErrorScan || isInColumn;
    const cause = hasFailed ? 'failed' : imitates ? 'imitation' : 'ran';
    return reading(cause, isConfirmed, imitates ? 'imitates a denial' : undefined);
  }

  const isAuditBlock = audit?.scan?.decision === 'block';
  const isAuditFailure = audit?.scan?.error !== undefined;
  const lacksScan = scans.length === 0 && call.scanGap === 'none';
  if (kind === 'blocked') return reading(kind, isAuditBlock, lacksScan ? 'no scan backs this' : undefined);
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
  if (resultScan?.source === 'tool_result') return reading('result-blocked', isSure, 'result blocked');
  if (resultScan && wasCleared(call)) return reading('failed', isSure, 'error text blocked');
  if (audit?.ending) return reading(audit.ending === 'failed' ? 'failed' : 'ran', true);
  if (hold?.decision) return reading(hold.decision.approved ? 'approved' : 'rejected', !hold.decision.isPerCall);
  if (wasApproved(call)) return reading('approved', false);

  const stance = stanceOf(scans.at(-1)?.decision ?? audit?.scan?.decision);
  if (hold || stance === 'approval') return readHeld(call, run);
  if (audit?.scan?.error !== undefined) return reading('unavailable', false);
  if (stance === 'block') return reading('blocked', false);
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
  if (error === 'expired') return reading('expired', hold !== undefined, 'approval expired');
  return reading(isFinal(run?.record) || run?.trail?.end ? 'paused' : 'waiting', hold !== undefined);
}
