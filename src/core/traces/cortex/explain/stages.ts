import type { Stage } from '../../../model/calls';
import { cite, plural } from '../../../text/visible';
import { formatTime } from '../../../time';
import { stanceOf } from '../join/joined';
import { endingOf, wasApproved, type OutcomeCause } from '../outcome';
import { askerOf, failureOf, rejectionOf, type CallCase } from './answers';
import { fieldsOf, GAPS, scanFields, underRule } from './shield';

type StageBody = Omit<Stage, 'title'>;

const EXECUTED: readonly OutcomeCause[] = ['ran', 'imitation', 'result-blocked', 'failed'];
const UNDECIDED: readonly OutcomeCause[] = ['unclear', 'unended', 'denied', 'withheld-denial'];

/**
 * The call's way through Cortex: the host answers first, then Shield, and the stricter answer stands.
 * A stage is left out where it would only repeat the answer or another stage.
 */
export function stagesOf(about: CallCase): Stage[] {
  const bodies = {
    'Host authoriser': hostStep(about),
    'Shield scan': shieldStep(about),
    Authorisation: refusalStep(about),
    Approval: approvalStep(about),
    Execution: executionStep(about),
  };
  return Object.entries(bodies).flatMap(([title, body]) => (body ? { title, ...body } : []));
}

function neededApproval({ call, reading: { cause } }: CallCase): boolean {
  if (call.hold) return call.hold.reason === 'approval';
  const followsApproval = call.claim?.isResumed === true && !EXECUTED.includes(cause);
  return followsApproval || wasApproved(call) || ['waiting', 'paused', 'rejected', 'expired'].includes(cause);
}

function hostStep(about: CallCase): StageBody | undefined {
  const { call, reading } = about;
  const { cause, basis } = reading;
  const facts = fieldsOf({ Error: call.claim?.text });
  if (cause === 'host-denied')
    return { state: 'stopped', basis: 'inferred', facts, text: 'The host refused the call in its own words.' };
  if (cause === 'denied-on-resume')
    return { state: 'stopped', basis, facts, text: 'Asked again after the approval, it refused.' };
  if (neededApproval(about) && askerOf(call) === 'the host') {
    const isRecorded = call.hold !== undefined;
    const note = fieldsOf({ Reason: call.hold?.note });
    return {
      state: 'held',
      basis: isRecorded ? 'confirmed' : 'inferred',
      facts: note,
      text: 'The host asked for approval.',
    };
  }
  // Where the call ran, it goes without saying that the host let it through.
  if (call.scans.length > 0 && !EXECUTED.includes(cause)) {
    const text = 'The host did not deny the call, or Shield would not have scanned it.';
    return { state: 'passed', basis: call.isJoinedByOrder ? 'inferred' : 'confirmed', text };
  }
  if (UNDECIDED.includes(cause)) return { state: 'unknown', facts, text: 'No export records the host’s answer.' };
  if (neededApproval(about) && !askerOf(call)) {
    return { state: 'unknown', text: 'The host or Shield asked for approval. These exports do not say which.' };
  }
  return undefined;
}

const STANCES = {
  allow: { state: 'passed', verb: 'allowed the call' },
  approval: { state: 'held', verb: 'asked for approval' },
  block: { state: 'stopped', verb: 'blocked the call' },
} as const;

function shieldStep({ call, reading: { cause, basis } }: CallCase): StageBody | undefined {
  const scan = call.scans.at(-1);
  const audited = call.audit?.scan;
  const stance = stanceOf(scan?.decision ?? audited?.decision);
  if (cause === 'unavailable') {
    const text = `Shield could not scan the call, because ${failureOf(call).because}. A failed scan is not stored.`;
    return { state: 'stopped', basis, text, facts: fieldsOf({ Error: audited?.error ?? call.claim?.text }) };
  }
  if (scan && stance) {
    const repeats =
      call.scans.length > 1
        ? ` The call has ${plural(call.scans.length, 'scan')}: Cortex asks again after an approval.`
        : '';
    const doubt = call.isJoinedByOrder ? ' Only its tool and its order tie the scan to this call.' : '';
    const text = `Shield ${STANCES[stance].verb}${underRule(scan)}.${repeats}${doubt}`;
    return { state: STANCES[stance].state, basis: doubt ? 'inferred' : 'confirmed', text, facts: scanFields(scan) };
  }
  if (audited && stance) {
    const text = `Shield ${STANCES[stance].verb}, going by the scan that follows it in the audit log.`;
    const facts = fieldsOf({
      Decision: audited.decision,
      Rule: audited.rule,
      Finding: audited.reason,
      Scan: audited.id,
    });
    return { state: STANCES[stance].state, basis: 'inferred', text, facts };
  }
  const gap = GAPS[call.scanGap ?? 'no-scans'];
  if (cause === 'blocked') {
    const doubt =
      basis === 'confirmed' ? 'and the tool did not run to write it' : 'but a tool can return the same words';
    const text = `The text is that of a Shield block, ${doubt}. ${gap}`;
    return { state: 'stopped', basis: 'inferred', text, facts: fieldsOf({ Finding: call.claim?.detail }) };
  }
  if (cause === 'host-denied')
    return { state: 'skipped', basis: 'inferred', text: `${gap} After a host’s denial, Shield is not asked.` };
  if (askerOf(call) === 'Shield') {
    return {
      state: 'held',
      basis: 'inferred',
      text: `The reason given for the approval is worded as Shield’s. ${gap}`,
    };
  }
  return UNDECIDED.includes(cause) ? { state: 'unknown', text: gap } : undefined;
}

/** The refusals that neither the host's first answer nor Shield's accounts for. */
const REFUSALS: Partial<Record<OutcomeCause, string>> = {
  denied: 'The call’s span has the outcome “denied”, which a tool cannot write. It does not say who refused.',
  'approval-refused': 'The host turned the request for approval into a denial.',
  'negative-ttl': 'An approval with a negative time to live becomes a denial.',
  allowlist: 'Cortex itself refuses a tool outside the allowlist.',
  'withheld-denial': 'The call was denied. The row does not say by whom.',
};

function refusalStep({ reading: { cause, basis } }: CallCase): StageBody | undefined {
  const text = REFUSALS[cause];
  return text ? { state: 'stopped', basis, text } : undefined;
}

function approvalStep(about: CallCase): StageBody | undefined {
  if (!neededApproval(about)) return undefined;
  const { call, reading } = about;
  const { cause, basis } = reading;
  const { decision, note, checkpoint } = call.hold ?? {};
  const { by, reason } = cause === 'rejected' ? rejectionOf(about) : (decision ?? {});
  const facts = fieldsOf({
    'Asked by': askerOf(call),
    'Asked because': note,
    'Decided by': by,
    'Decided at': decision?.time === undefined ? undefined : formatTime(decision.time),
    Reason: reason,
    Checkpoint: checkpoint,
  });
  const who = by ? cite(by) : 'A reviewer';
  const caveat = decision?.isPerCall ? ' The checkpoint was decided call by call.' : '';
  if (cause === 'rejected') return { state: 'stopped', basis, facts, text: `${who} rejected the call.${caveat}` };
  if (cause === 'expired')
    return { state: 'stopped', basis, facts, text: 'The approval expired, which failed the run.' };
  if (cause === 'waiting') return { state: 'held', basis, facts, text: 'Nobody had decided when this was exported.' };
  if (decision?.approved) {
    const amended = decision.isAmended ? ', with amended arguments' : '';
    return { state: 'passed', basis: 'confirmed', facts, text: `${who} approved the call${amended}.${caveat}` };
  }
  if (wasApproved(call) || EXECUTED.includes(cause) || call.claim?.isResumed) {
    return {
      state: 'passed',
      basis: 'inferred',
      facts,
      text: 'The call went on, so it was approved. Its row does not say by whom.',
    };
  }
  return { state: 'unknown', facts, text: 'The decision is not in these exports.' };
}

function executionStep({ call, reading: { cause, basis, flag } }: CallCase): StageBody | undefined {
  const facts = fieldsOf({ Error: call.claim?.text ?? call.audit?.error });
  if (flag === 'contradiction')
    return { state: 'unknown', text: 'Cortex records that the tool ran, despite the refusal.' };
  const ending = endingOf(call);
  const record =
    ending && `${call.audit?.ending ? 'The audit log' : 'The call’s span'} records that the tool ${ending}.`;
  if (cause === 'ran') {
    const wait = call.row && (call.hold || wasApproved(call)) && 'The call’s duration includes the wait.';
    const text = [record, wait].filter(Boolean).join(' ');
    return text ? { state: 'passed', basis, text } : undefined;
  }
  if (cause === 'imitation') {
    const proof = record ?? 'Shield let the call through, and no scan of an error follows.';
    return { state: 'passed', basis, facts, text: `${proof} The words of refusal are the tool’s own result.` };
  }
  if (call.resultScan) {
    const text = 'Shield blocked what the call returned, so Cortex wrote no row and ended the run. Any effects remain.';
    return { state: 'stopped', basis, text, facts: scanFields(call.resultScan) };
  }
  if (cause === 'failed') {
    const imitation = flag === 'imitation' ? ' Its words imitate a denial.' : '';
    return { state: 'stopped', basis, facts, text: `${record ?? 'The tool’s handler returned an error.'}${imitation}` };
  }
  if (cause === 'unknown-tool') return { state: 'stopped', basis, facts, text: 'No handler has this name.' };
  // The span is what rules out a failure, unless a scan or the stage above has already said so.
  const isSettledBySpan = call.span?.outcome === 'denied' && cause !== 'denied' && call.scans.length === 0;
  const text = 'The call’s span has the outcome “denied”, so the tool did not run.';
  return isSettledBySpan ? { state: 'skipped', basis, text } : undefined;
}
