import { wasApproved, type OutcomeCause } from '../outcome';
import { failureOf, type CallCase } from './answers';
import type { AdviceLine } from './exportAdvice';
import { ruleAdvice } from './shield';

const FIXES: Partial<Record<OutcomeCause, string>> = {
  imitation: 'Treat the result as untrusted: the model read it as if the call had been refused.',
  failed: 'Look in the tool’s own logs. No policy refused the call.',
  'unknown-tool': 'Register the tool with Cortex, or stop offering its name to the model.',
  'host-denied':
    'Look at the host’s authoriser, which wrote this text. A failed scan that the host reworded would look the same; the audit log would show it.',
  denied: 'The host’s authoriser answers first, then Shield. The host’s own logs may hold the reason.',
  'approval-refused': 'Look at how the host’s authoriser handles Shield’s requests for approval.',
  'denied-on-resume':
    'Cortex authorises an approved call again. Check what changed in the host’s rules during the wait.',
  'negative-ttl': 'Set ApprovalTTL to a positive time, or to zero for the engine’s default of 24 hours.',
  allowlist: 'Add the tool to the agent’s tools before the run is prepared.',
  'withheld-denial': 'A run under required verification stores no denial text. The host’s own logs may have it.',
  expired: 'Decide sooner, or raise the approval’s time to live, which is 24 hours by default.',
  waiting: 'Approve or reject its checkpoint in Cortex. No export carries the deadline, which is 24 hours by default.',
};

export function adviceOf({ call, reading }: CallCase): AdviceLine[] {
  const { cause, basis, flag } = reading;
  const deciding =
    call.resultScan ?? (cause === 'blocked' || cause === 'approval-refused' ? call.scans.at(-1) : undefined);
  const scansWouldTell =
    call.scans.length === 0 && call.scanGap !== 'none' && !['unavailable', 'rejected'].includes(cause);
  const lacksDecider =
    (call.hold?.reason === 'approval' || wasApproved(call) || cause === 'rejected') && !call.hold?.decision?.by;
  const lines: (AdviceLine | false | undefined)[] = [
    FIXES[cause],
    ...(deciding ? ruleAdvice(deciding) : []),
    cause === 'unavailable' && failureOf(call).fix,
    cause === 'unavailable' &&
      basis === 'inferred' && {
        wants: 'audit',
        because: 'A failed scan is not stored, but its shield.scan.failed event would confirm it.',
      },
    flag === 'unbacked' &&
      'Shield stores every block, and the complete scan list has none here. The host or the tool may have written this text.',
    flag === 'contradiction' &&
      'One record says that the call was refused, and another that it ran. Check that the host enforces Shield’s decisions.',
    (cause === 'unclear' || cause === 'unended') && {
      wants: 'spans',
      because: 'A call’s span says whether it was denied or failed.',
    },
    !call.row && !['waiting', 'expired', 'result-blocked'].includes(cause) && { wants: 'detail' },
    scansWouldTell && (basis === 'inferred' || (cause !== 'ran' && cause !== 'failed')) && { wants: 'scans' },
    cause === 'unclear' && {
      wants: 'audit',
      because: 'A failure has a cortex.tool.failed event, and a denial has none.',
    },
    lacksDecider &&
      cause !== 'waiting' &&
      cause !== 'expired' && { wants: 'checkpoint', checkpoint: call.hold?.checkpoint },
  ];
  return lines.flatMap((line) => line || []);
}
