import type { Passage, Stage } from '../../../model/calls';
import { markText } from '../../../text/marked';
import { cite, plural } from '../../../text/visible';
import type { Ending } from '../join/runEnding';
import { RUN_ERRORS, runErrorOf } from '../messages';
import { runEvent, type ActivityDraft } from './events';
import type { AdviceLine } from './exportAdvice';
import { fieldsOf, ruleAdvice, scanFailure, scanFields, searchTermsOf, underRule } from './shield';

interface EndingStory {
  title: string;
  clause: string;
  advice: AdviceLine[];
  /** What the stop leaves out of the records. */
  effect?: string;
}

const BLOCKED_TEXTS = new Map(
  Object.entries({
    model_output: [
      'Answer blocked',
      'the model’s answer',
      'That step has no row, and the run no output. Text already sent stays sent.',
    ],
    tool_call: [
      'Arguments blocked',
      'a proposed call’s arguments',
      'This check comes before any authoriser. The call has no row, and no export names its tool.',
    ],
    tool_result: ['Result blocked', 'a tool’s result', 'The call has no row. If the tool ran, its effects remain.'],
    tool_error: ['Error text blocked', 'a call’s error text', 'The call has no row.'],
    user_input: ['Input blocked', 'the user’s input', 'Cortex creates no run for blocked input.'],
  }),
);

const WISH_FOR_RULE: AdviceLine = {
  wants: 'scans',
  because: 'The run’s last scan names the rule; if none does, the model provider’s own guard may have refused.',
};

function blockStory({ scan, refusal, auditScan, stream, lacksLastStep }: Ending): EndingStory {
  const [title = 'Content blocked', what = 'some of the run’s text', effect] =
    BLOCKED_TEXTS.get((scan ?? refusal)?.source ?? '') ?? [];
  if (scan) {
    const isChange = scan.decision !== 'block';
    const clause = isChange
      ? `the run ended because Shield would have redacted ${what}${underRule(scan)}, and Cortex never runs a changed call`
      : `the run ended because Shield blocked ${what}${underRule(scan)}`;
    const advice = isChange ? ['Keep such values out of tool arguments: pass an id that the tool can look up.'] : [];
    return { title, clause, effect, advice: [...advice, ...ruleAdvice(scan)] };
  }
  if (refusal) {
    const clause = `the run ended because the publication policy refused ${what}`;
    return { title, clause, effect, advice: [WISH_FOR_RULE] };
  }
  const inCalls = stream?.step === undefined ? lacksLastStep === false : stream.hasCalls;
  const isPlaced = stream?.step !== undefined || lacksLastStep !== undefined;
  const suspect = inCalls
    ? 'a tool’s result or the next step’s input'
    : 'the model’s answer or a proposed call’s arguments';
  const logged = auditScan?.reason ? ` (the audit log says ${cite(auditScan.reason)})` : '';
  return {
    title: 'Content blocked',
    clause: `the run ended because the publication policy refused some content${isPlaced ? `, probably ${suspect}` : ''}${logged}`,
    effect: 'The refused text is in no export. A call whose arguments or result were refused has no row.',
    advice: [WISH_FOR_RULE],
  };
}

const STOP_REASONS = new Map(
  Object.entries({
    step_limit: 'it reached its step limit',
    tool_limit: 'it reached its limit of tool calls',
    token_limit: 'it reached its token limit',
    cost_limit: 'it reached its cost limit',
    deadline: 'it reached its deadline',
    cancelled: 'it was cancelled',
    verification_failed: 'its answer failed verification',
  }),
);

function storyOf(ending: Ending): EndingStory {
  const { state, stopReason, error, scan, auditScan, refusal, checkpoint } = ending;
  const kind = runErrorOf(error);
  if (kind === 'limit' || refusal?.status === 'limit') {
    const clause = 'the run ended because its text passed the publication byte limit';
    return {
      title: 'Size limit reached',
      clause,
      advice: ['Shorten the text or raise the limit, which is 1 MiB by default.'],
    };
  }
  if (kind === 'unavailable' || stopReason === 'policy_unavailable' || refusal?.status === 'unavailable') {
    const { because, fix } = scanFailure(auditScan?.error);
    const clause = `the run ended because its content could not be scanned${auditScan?.error ? `, because ${because}` : ''}`;
    const check =
      'Check the agent’s guardrails.shield_profile and the run’s tenant. Cortex drops the cause from this error.';
    return { title: 'Content scan unavailable', clause, advice: [check, fix] };
  }
  if (kind === 'blocked' || scan || refusal || stopReason === 'safety_block') return blockStory(ending);
  if (kind === 'rejected') {
    const reason = error?.slice(RUN_ERRORS.rejected.length + 2);
    const clause = `the run failed because a reviewer rejected a call${reason ? `: ${cite(reason, 200)}` : ''}`;
    return {
      title: 'Approval rejected',
      clause,
      effect: 'The rejected call has no row.',
      advice: [{ wants: 'checkpoint', checkpoint }],
    };
  }
  if (kind === 'expired') {
    const advice = ['Decide sooner, or raise the time to live, which is 24 hours by default.'];
    const clause = 'the run failed because its pause expired before anyone answered';
    return { title: 'Pause expired', clause, effect: 'The waiting call has no row.', advice };
  }
  if (state === 'completed') return { title: 'Run completed', clause: 'the run completed', advice: [] };
  const why = STOP_REASONS.get(stopReason ?? state ?? '');
  const told = error ?? stopReason;
  const clause = why ? `the run ended because ${why}` : `the run ended early${told ? `: ${cite(told, 200)}` : ''}`;
  return { title: state === 'failed' ? 'Run failed' : 'Run stopped', clause, advice: [] };
}

const SEGMENT_RULE =
  'In checked_segments mode, Cortex releases text up to a line break or the space after “.”, “!” or “?”, or after ' +
  '2,048 bytes by default, and scans each segment alone. Text that it was still holding is in no export.';

export function endingEvent(ending: Ending): ActivityDraft {
  const { source, time, state, stopReason, error, scan, auditScan, stream, output } = ending;
  const { title, clause, advice, effect } = storyOf(ending);
  const isStop = state !== 'completed';
  const basis = ending.isRecorded ? 'confirmed' : 'inferred';
  const sent = isStop && stream && !stream.hasCalls ? stream.segments : [];
  const heading = { key: 'end', source, title, time, step: stream?.step, isStop, basis, clause } as const;
  return runEvent({ ...heading, ...searchTermsOf([scan], isStop ? auditScan : undefined) }, () => {
    const stages: Stage[] = [];
    const passages: Passage[] = output ? [{ title: 'Output', fields: [{ name: '', value: markText(output) }] }] : [];
    if (sent.length > 0) {
      const text = `${plural(sent.length, 'segment')} of this step had been sent. ${SEGMENT_RULE}`;
      stages.push({ title: 'Already published', state: 'passed', basis: 'confirmed', text });
      const caption = 'Only the stream holds this text. Each segment numbers its redactions afresh.';
      passages.push({
        title: 'Published before the stop',
        caption,
        fields: [{ name: '', value: markText(sent.join('')) }],
      });
    }
    if (scan) {
      const text = `Shield’s decision was ${cite(scan.decision)}${underRule(scan)}.`;
      stages.push({ title: 'Content scan', state: 'stopped', basis: 'confirmed', text, facts: scanFields(scan) });
    } else if (auditScan && isStop) {
      const facts = fieldsOf({
        Rule: auditScan.rule,
        Finding: auditScan.reason,
        Error: auditScan.error,
        Scan: auditScan.id,
      });
      const text = 'This scan comes before the run’s end in the audit log, but names no run.';
      stages.push({ title: 'Content scan', state: 'stopped', basis: 'inferred', text, facts });
    }
    const facts = fieldsOf({ State: state, 'Stop reason': stopReason, Error: error });
    const text = effect ?? 'Cortex records these facts about the end.';
    if (isStop && (effect || facts.length > 0)) stages.push({ title: 'Run', state: 'stopped', basis, text, facts });
    const published: AdviceLine = { wants: 'stream', because: 'It would show what had already been published.' };
    return { stages, advice: scan?.source === 'model_output' ? [...advice, published] : advice, passages };
  });
}
