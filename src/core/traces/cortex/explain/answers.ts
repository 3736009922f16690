import { capitalised, cite } from '../../../text/visible';
import { stanceOf, type JoinedCall, type JoinedRun } from '../join/joined';
import { hasUnreadableArguments } from '../join/joinScans';
import { readRejection, RUN_ERRORS, runErrorOf } from '../messages';
import { wasApproved, type OutcomeCause, type OutcomeFlag, type OutcomeReading } from '../outcome';
import { scanFailure, underRule } from './shield';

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

/** Who approved or rejected it. Empty if it was approved by someone whom the exports do not name. */
export function approverOf(about: CallCase): string | undefined {
  const { call, reading } = about;
  if (reading.outcome !== 'rejected') return wasApproved(call) ? (call.hold?.decision?.by ?? '') : undefined;
  const { by } = rejectionOf(about);
  return by === 'a reviewer' ? undefined : by;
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
  // A span confirms the denial, but not who made it.
  'host-denied': ({ call }) =>
    `${call.span ? 'the call was denied, apparently by the host' : 'the host denied the call'}${saying(call.claim?.text)}`,
  denied: ({ call }) => `the call was denied${saying(call.claim?.text) || ', and its span does not say why'}`,
  'approval-refused': ({ call }) =>
    `Shield asked for approval${underRule(call.scans[0])}, and the host denied the call instead of pausing`,
  'denied-on-resume': ({ call }) =>
    `the call was approved, but denied when authorised again${saying(call.claim?.detail)}`,
  'negative-ttl': () => 'the call needed approval, and was denied because the approval’s time to live is negative',
  allowlist: () => 'Cortex refused the call, because the tool is not on the run’s prepared allowlist',
  'withheld-denial': () => 'the call was denied, and Cortex did not store why',
  expired: () => 'nobody decided on the call before its approval expired',
  rejected: (about) => {
    const by = approverOf(about);
    return `${by ? cite(by) : 'a reviewer'} rejected the call${saying(rejectionOf(about).reason)}`;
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
  pending: () => 'the call was held for an approval or an outside answer, and what followed is not in these exports',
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
  if (cause === 'host-denied' && !about.call.span) return sentence(`going by the lack of any Shield scan, ${clause}`);
  if (basis === 'confirmed' || cause === 'unended') return sentence(clause);
  const isFromText =
    about.call.scans.length === 0 && !about.call.span && (about.call.claim ?? about.call.row) !== undefined;
  return sentence(`${isFromText ? 'going by the text alone,' : 'it appears that'} ${clause}`);
}

export const FLAGS: Record<OutcomeFlag, string> = {
  contradiction: 'records disagree',
  imitation: 'imitates a denial',
  unbacked: 'no scan backs this',
  'result-blocked': 'result blocked',
  'error-blocked': 'error text blocked',
  expired: 'approval expired',
};
