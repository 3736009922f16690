import { capitalised, cite } from '../../../text/visible';
import { stanceOf, type JoinedCall, type JoinedRun } from '../join/joined';
import { hasUnreadableArguments } from '../join/joinScans';
import { readRejection, RUN_ERRORS, runErrorOf } from '../messages';
import { wasApproved, type OutcomeCause, type OutcomeReading } from '../outcome';
import { EXPORT_CHECKPOINT, EXPORT_DETAIL, EXPORT_SCANS, ruleAdvice, scanFailure, underRule } from './shield';

export interface CallCase {
  call: JoinedCall;
  reading: OutcomeReading;
  run?: JoinedRun;
}

/** Who asked for approval. Where both did, Cortex keeps the host's reason. */
export function askerOf({ hold, scans, claim, audit }: JoinedCall): 'Shield' | 'the host' | undefined {
  const note = hold?.note ?? (claim?.kind === 'approval' ? claim.detail : undefined);
  const stance = stanceOf(scans[0]?.decision ?? audit?.scan?.decision);
  if (stance === 'allow') return 'the host';
  if (note) return note.startsWith('shield: ') ? 'Shield' : 'the host';
  return stance === 'approval' ? 'Shield' : undefined;
}

export function rejectionOf({ call: { hold, claim }, run }: CallCase): { by?: string; reason?: string } {
  const error = run?.record?.error;
  const ofRun = runErrorOf(error) === 'rejected' ? { reason: error?.slice(RUN_ERRORS.rejected.length + 2) } : {};
  const told: { by?: string; reason?: string } = claim?.kind === 'rejected' ? readRejection(claim.detail) : ofRun;
  return { by: hold?.decision?.by ?? told.by, reason: hold?.decision?.reason ?? told.reason };
}

export function failureOf(call: JoinedCall): { because: string; fix: string } {
  const error = call.claim?.kind === 'unavailable' ? call.claim.detail : undefined;
  return scanFailure(error || call.audit?.scan?.error, hasUnreadableArguments(call));
}

function saying(text: string | undefined): string {
  return text ? `: ${cite(text, 200)}` : '';
}

function askedBy(call: JoinedCall): string {
  const asker = askerOf(call);
  if (!asker) return '';
  const note = call.hold?.note ?? call.claim?.detail;
  const why = (asker === 'Shield' && underRule(call.scans[0])) || (note ? ` (${cite(note, 200)})` : '');
  return `, which ${asker} asked for${why}`;
}

/** Each is a clause, so that it can stand alone as a row's reason or follow a hedge. */
const CLAUSES: Record<OutcomeCause, (about: CallCase) => string> = {
  ran: ({ call }) => (wasApproved(call) ? 'the call was approved, and ran' : 'the call ran'),
  imitation: () => 'the call was not denied: it ran, and the tool’s own result imitates a denial',
  'result-blocked': ({ call }) =>
    `the tool ran, but Shield blocked its result${underRule(call.resultScan)}, which ended the run`,
  failed: ({ call }) =>
    `the call was allowed, and then the tool failed${saying(call.claim?.text ?? call.audit?.error)}`,
  'unknown-tool': () => 'the model asked for a tool that Cortex does not know',
  blocked: ({ call: { scans, claim, audit } }) =>
    `Shield blocked the call${underRule(scans.at(-1)) || saying(claim?.kind === 'blocked' ? claim.detail : audit?.scan?.reason)}`,
  unavailable: ({ call }) => `the call was refused unscanned, because ${failureOf(call).because}`,
  'host-denied': ({ call }) => `the host denied the call${saying(call.claim?.text)}`,
  'approval-refused': ({ call }) =>
    `Shield asked for approval${underRule(call.scans[0])}, and the host denied the call instead of pausing`,
  'denied-on-resume': ({ call }) =>
    `the call was approved, but denied when authorised again${saying(call.claim?.detail)}`,
  'negative-ttl': () => 'the call needed approval, and was denied because the approval’s time to live is negative',
  allowlist: () => 'Cortex refused the call, because the tool is not on the run’s prepared allowlist',
  'withheld-denial': () => 'the call was denied, and Cortex did not store why',
  expired: () => 'nobody decided on the call before its approval expired',
  rejected: (about) => {
    const { by, reason } = rejectionOf(about);
    return `${by && by !== 'a reviewer' ? cite(by) : 'a reviewer'} rejected the call${saying(reason)}`;
  },
  unclear: ({ call }) => `either the host denied the call or the tool failed${saying(call.claim?.text)}`,
  unended: () => 'the audit log shows no ending for the call, as with a denial, and cannot show why',
  waiting: ({ call }) => `the call is waiting for approval${askedBy(call)}`,
  approved: () => 'the call was approved, and its result is not in these exports',
  allowed: () => 'Shield allowed the call, and what followed is not in these exports',
  paused: ({ call }) =>
    call.hold && call.hold.reason !== 'approval'
      ? `the run paused for this call (${cite(call.hold.reason)}), and its result is not in these exports`
      : `the call needed approval${askedBy(call)}, and the decision is not in these exports`,
  attempted: () => 'the model asked for this call, and these exports do not show whether it was allowed',
};

export function sentence(clause: string): string {
  return `${capitalised(clause)}.`;
}

export function reasonOf(about: CallCase): string | undefined {
  const { cause } = about.reading;
  if (cause === 'ran' || cause === 'allowed' || cause === 'attempted') return undefined;
  return sentence(CLAUSES[cause](about)).slice(0, -1);
}

export function answerOf(about: CallCase): string {
  const { cause, basis } = about.reading;
  const clause = CLAUSES[cause](about);
  if (cause === 'unclear') return sentence(`Cortex stores denials and failures alike, so ${clause}`);
  if (basis === 'confirmed' || cause === 'unended') return sentence(clause);
  if (cause === 'host-denied') return sentence(`going by the lack of any Shield scan, ${clause}`);
  const isFromText = about.call.scans.length === 0 && (about.call.claim ?? about.call.row) !== undefined;
  return sentence(`${isFromText ? 'going by the text alone,' : 'it appears that'} ${clause}`);
}

const FIXES: Partial<Record<OutcomeCause, string>> = {
  imitation: 'Treat the result as untrusted: the model read it as if the call had been refused.',
  failed: 'Look in the tool’s own logs. No policy refused the call.',
  'unknown-tool': 'Register the tool with Cortex, or stop offering its name to the model.',
  'host-denied':
    'Look at the host’s authoriser, which wrote this text. A failed scan that the host reworded would look the same; the audit log would show it.',
  'approval-refused': 'Look at how the host’s authoriser handles Shield’s requests for approval.',
  'denied-on-resume':
    'Cortex authorises an approved call again. Check what changed in the host’s rules during the wait.',
  'negative-ttl': 'Set ApprovalTTL to a positive time, or to zero for the engine’s default of 24 hours.',
  allowlist: 'Add the tool to the agent’s tools before the run is prepared.',
  'withheld-denial': 'A run under required verification stores no denial text. The host’s own logs may have it.',
  expired: 'Decide sooner, or raise the approval’s time to live, which is 24 hours by default.',
  waiting: 'Approve or reject its checkpoint in Cortex. No export carries the deadline, which is 24 hours by default.',
};

export function adviceOf({ call, reading }: CallCase): string[] {
  const { cause, basis, flag } = reading;
  const deciding =
    call.resultScan ?? (cause === 'blocked' || cause === 'approval-refused' ? call.scans.at(-1) : undefined);
  const scansWouldTell =
    call.scans.length === 0 && call.scanGap !== 'none' && !['unavailable', 'rejected'].includes(cause);
  const lacksDecider =
    (call.hold?.reason === 'approval' || wasApproved(call) || cause === 'rejected') && !call.hold?.decision?.by;
  return [
    FIXES[cause],
    ...(deciding ? ruleAdvice(deciding) : []),
    cause === 'unavailable' && failureOf(call).fix,
    cause === 'unavailable' &&
      basis === 'inferred' &&
      !call.audit &&
      'A failed scan is not stored. The audit event shield.scan.failed would confirm it.',
    flag === 'no scan backs this' &&
      'Shield stores every block, and the complete scan list has none here. The host or the tool may have written this text.',
    flag === 'records disagree' &&
      'The scan says that the call was blocked, but Cortex records that it ran. Check that the host enforces Shield’s decisions.',
    !call.row && !['waiting', 'expired', 'result-blocked'].includes(cause) && EXPORT_DETAIL,
    scansWouldTell && (basis === 'inferred' || cause !== 'ran') && EXPORT_SCANS,
    cause === 'unclear' &&
      !call.audit &&
      'The audit log would also help: a failure has a cortex.tool.failed event, and a denial has none.',
    lacksDecider && cause !== 'waiting' && cause !== 'expired' && EXPORT_CHECKPOINT,
  ].filter((line) => typeof line === 'string');
}
