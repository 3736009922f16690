import type { Activity, Passage, Stage } from '../../../model/calls';
import { cite, listOf } from '../../../text/visible';
import type {
  CheckpointFact,
  CortexFact,
  PastedFact,
  RunFact,
  ScanFact,
  StreamEndFact,
  UnreadFact,
} from '../exportFacts';
import type { ToolSpanFact } from '../spanFacts';
import { stanceOf, type AuditScan, type JoinedCall, type Hold } from '../join/joined';
import { askerOf, sentence } from './answers';
import type { AdviceLine } from './exportAdvice';
import { fieldsOf, ruleAdvice, scanFailure, scanFields, searchTermsOf, underRule } from './shield';

/** Its advice may still wish for an export that is open. */
interface DraftExplanation {
  answer: string;
  stages: Stage[];
  advice: AdviceLine[];
  passages: Passage[];
}

/** An activity that does not yet know its run. `key` is unique within the run. */
export type ActivityDraft = Omit<Activity<never>, 'id' | 'origin' | 'explain'> & {
  key: string;
  source: CortexFact;
  explain(): DraftExplanation;
};

type EventHeading = Pick<
  ActivityDraft,
  'key' | 'source' | 'title' | 'time' | 'step' | 'isStop' | 'isPartial' | 'result' | 'rules' | 'recordIds'
> &
  Partial<Pick<ActivityDraft, 'basis'>> & { clause: string };

export function runEvent(
  { clause, basis = 'confirmed', ...heading }: EventHeading,
  detail: () => Partial<DraftExplanation>,
): ActivityDraft {
  const answer = sentence(clause);
  const explain = () => ({ answer, stages: [], advice: [], passages: [], ...detail() });
  return { ...heading, kind: 'event', basis, reason: answer.slice(0, -1), explain };
}

const PAUSES = new Map([
  ['approval', 'approval'],
  ['external_tool', 'an external tool'],
  ['agent_reply', 'another agent’s reply'],
]);

export function pauseEvent(
  key: string,
  { reason, source, time, decision, checkpoint }: Hold,
  calls: JoinedCall[],
): ActivityDraft {
  const awaited = PAUSES.get(reason);
  const tools = listOf(calls.map((call) => call.tool || 'an unnamed tool'));
  const clause = `the run paused for ${awaited ?? cite(reason)}, holding ${tools}`;
  const title = awaited ? `Paused for ${awaited}` : 'Paused';
  return runEvent({ key, source, title, time, step: calls[0]?.step, clause }, () => {
    const stages = calls.slice(0, 20).map((call): Stage => {
      const facts = fieldsOf({
        'Asked by': reason === 'approval' ? askerOf(call) : undefined,
        Reason: call.hold?.note,
      });
      return { title: 'Held call', state: 'held', basis: 'confirmed', text: `${cite(call.tool)} had to wait.`, facts };
    });
    if (decision) {
      const text = `${decision.by ? cite(decision.by) : 'A reviewer'} ${decision.approved ? 'approved' : 'rejected'} the checkpoint.`;
      const state = decision.approved ? 'passed' : 'stopped';
      stages.push({ title: 'Decision', state, basis: 'confirmed', text, facts: fieldsOf({ Reason: decision.reason }) });
    }
    return { stages, advice: reason === 'approval' && !decision?.by ? [{ wants: 'checkpoint', checkpoint }] : [] };
  });
}

export function checkpointEvent(source: CheckpointFact): ActivityDraft {
  const { id: key, time, step } = source;
  const clause = 'the run paused at a checkpoint that names no tool';
  return runEvent({ key, source, title: 'Paused', time, step, clause }, () => ({ advice: [{ wants: 'detail' }] }));
}

export function stateEvent(source: RunFact): ActivityDraft {
  const clause = `the run was in state ${cite(source.state)} when it was exported`;
  return runEvent({ key: 'end', source, title: 'Run not finished', clause }, () => ({ advice: [{ wants: 'detail' }] }));
}

export function withheldEvent(source: RunFact): ActivityDraft {
  const clause = 'the run is protected, so Cortex exports none of its text, steps or calls';
  const advice: AdviceLine[] = [{ wants: 'scans', because: 'The scans still show each call’s decision.' }];
  return runEvent({ key: 'withheld', source, title: 'Content withheld', isPartial: true, clause }, () => ({ advice }));
}

export function cutEvent(source: StreamEndFact): ActivityDraft {
  const clause = 'the capture stops before any final frame, so it does not show how the run ended';
  return runEvent({ key: 'end', source, title: 'Capture ends', isPartial: true, step: source.step, clause }, () => ({
    advice: [{ wants: 'detail' }],
  }));
}

/** A decision that matters, but that cannot be tied to one call or to a run's end. */
export function scanEvent(scan: ScanFact): ActivityDraft {
  const isBlock = scan.direction !== 'tool_call' || stanceOf(scan.decision) === 'block';
  const subject = scan.direction === 'tool_call' ? `a call to ${cite(scan.tool ?? '')}` : 'some text';
  const clause = `Shield ${isBlock ? 'blocked' : 'asked for approval of'} ${subject}${underRule(scan)}`;
  const title = isBlock ? 'Shield block' : 'Shield asked for approval';
  return runEvent(
    { key: scan.id, source: scan, title, time: scan.time, isStop: isBlock, clause, ...searchTermsOf([scan]) },
    () => {
      const text = 'These exports do not show which call or text this scan was of.';
      const state = isBlock ? 'stopped' : 'held';
      return {
        stages: [{ title: 'Shield scan', state, basis: 'confirmed', text, facts: scanFields(scan) }],
        advice: [...ruleAdvice(scan), ...(scan.run ? [{ wants: 'detail' } as const] : [])],
      };
    },
  );
}

export function auditScanEvent({ id, source, rule, reason, error }: AuditScan): ActivityDraft {
  const failure = error === undefined ? undefined : scanFailure(error);
  const clause = failure
    ? `a Shield scan failed because ${failure.because}`
    : `Shield blocked a call or some text${reason ? `: ${cite(reason, 200)}` : ''}`;
  const title = failure ? 'Scan failed' : 'Shield block';
  return runEvent({ key: id, source, title, isStop: true, clause, ...searchTermsOf([], { id, rule }) }, () => {
    const facts = fieldsOf({ Rule: rule, Finding: reason, Error: error, Scan: id });
    const text = 'Shield’s audit events name no run and no call.';
    return {
      stages: [{ title: 'Shield scan', state: 'stopped', basis: 'confirmed', text, facts }],
      advice: [failure?.fix ?? { wants: 'scans' }],
    };
  });
}

export function unknownTextEvent(source: PastedFact): ActivityDraft {
  const clause = source.isQuoted
    ? 'this is quoted text with no denial in it: Shield quotes what tools return, even when it is harmless'
    : 'no denial by protect-mcp, Cortex or Shield was found in this text, though a host can deny a call in any words';
  const title = source.isQuoted ? 'Quoted text' : 'Unrecognised text';
  const heading = { key: 'text', source, title, clause, result: source.text, basis: 'inferred' } as const;
  return runEvent(heading, () => ({ advice: [{ wants: 'detail' }, { wants: 'scans' }] }));
}

/** A denial that cannot be tied to one of several like calls. */
export function spanEvent(source: ToolSpanFact): ActivityDraft {
  const clause = `a call to ${cite(source.tool)} was denied, and these exports do not show which`;
  const heading = { key: source.span, source, title: 'Call denied', time: source.started, isStop: true, clause };
  return runEvent(heading, () => ({ advice: [{ wants: 'detail' }] }));
}

const UNREAD: Record<UnreadFact['where'], string> = {
  row: 'a row among the run’s tool calls',
  item: 'an item of a list',
  frame: 'a frame of the stream',
  span: 'the span of a call',
};

export function unreadEvent(source: UnreadFact, index: number): ActivityDraft {
  const clause = `${UNREAD[source.where]} could not be read, so a call or a decision may be missing`;
  const heading = {
    key: `unread/${index}`,
    source,
    title: 'Unreadable record',
    isPartial: true,
    clause,
    basis: 'inferred',
  } as const;
  return { ...runEvent(heading, () => ({ advice: ['Export it again, and save it unchanged.'] })), flag: 'not read' };
}
