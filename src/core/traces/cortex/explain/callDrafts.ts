import { markText } from '../../../text/marked';
import type { PastedFact } from '../exportFacts';
import { timeOfCall, type JoinedCall, type JoinedRun } from '../join/joined';
import { readClaim, readHeldCalls, runErrorOf, sentinelOf } from '../messages';
import { readOutcome } from '../outcome';
import { answerOf, approverOf, FLAGS, reasonOf } from './answers';
import { adviceOf } from './callAdvice';
import { endingEvent } from './ending';
import { unknownTextEvent, type ActivityDraft } from './events';
import { searchTermsOf } from './shield';
import { stagesOf } from './stages';

export function callEntry(key: string, call: JoinedCall, run?: JoinedRun): ActivityDraft {
  const { row, audit, span } = call;
  const reading = readOutcome(call, run);
  const about = { call, reading, run };
  const elapsed = row ? (row.completed ?? NaN) - (row.started ?? NaN) : (span?.ended ?? NaN) - (span?.started ?? NaN);
  const ids = [row?.id, call.callId ?? span?.callId, call.hold?.checkpoint];
  const { rules, recordIds } = searchTermsOf([...call.scans, call.resultScan], audit?.scan, ids);
  return {
    key,
    source: call.source,
    kind: 'call',
    title: call.tool || 'Unnamed tool',
    time: timeOfCall(call),
    duration: elapsed >= 0 ? elapsed : audit?.elapsed,
    step: call.step,
    outcome: reading.outcome,
    approver: approverOf(about),
    // Scans alone leave out every call that the host denied.
    isPartial: call.source.kind === 'scan' && !span,
    basis: reading.basis,
    reason: reasonOf(about),
    flag: reading.flag && FLAGS[reading.flag],
    arguments: call.arguments,
    result: row?.result,
    rules,
    recordIds,
    explain: () => ({
      answer: answerOf(about),
      stages: stagesOf(about),
      advice: adviceOf(about),
      passages: row?.error ? [{ title: 'Error column', fields: [{ name: '', value: markText(row.error) }] }] : [],
    }),
  };
}

export function pastedEntry(source: PastedFact): ActivityDraft {
  const { text, error } = source;
  if (error === undefined) return unknownTextEvent(source);
  // Inside a payload, a run's error is only something that a tool or a host said.
  const isBare = text === error;
  if (isBare && runErrorOf(error)) return { ...endingEvent({ source, error, isRecorded: false }), result: text };
  const [held] = isBare ? readHeldCalls(error) : [];
  const claim = readClaim(error);
  if (held) Object.assign(claim, { kind: 'approval', detail: held.note ?? '' });
  else if (isBare && sentinelOf(error)) claim.kind = 'unavailable';
  return { ...callEntry('', { tool: held?.tool ?? '', source, claim, scans: [] }), result: text };
}
