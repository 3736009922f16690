import type { Explanation, Outcome, Stage } from '../../model/calls';
import type { JsonObject } from '../../json/value';
import { markJson } from '../../text/marked';
import { cite, visible } from '../../text/visible';
import type { Call } from '../../model/receipt';

/** What a format knows of the reason that a receipt gives. */
export interface Cause {
  /** Absent where the policy decided. `failure`: the gate closed because no decision could be reached. */
  by?: 'person' | 'failure';
  /** A clause, free of hidden characters. Without one, the reason is quoted. */
  words?: string;
  advice?: string;
}

const VERBS: Partial<Record<Outcome, [string, Stage['state']]>> = {
  allowed: ['allowed', 'passed'],
  denied: ['denied', 'stopped'],
  rejected: ['refused', 'stopped'],
  'rate-limited': ['rate-limited', 'stopped'],
  'awaiting-approval': ['asked for approval of', 'held'],
};

/** What any receipt can say about its call. `policy` holds the members that tell how the decision was made. */
export function explainCall(call: Call, policy: JsonObject, cause: Cause = {}): Explanation {
  const tool = visible(call.title, 100);
  const because = cause.words ?? (call.reason && cite(call.reason, 300));
  const [verb, state] = (call.role === 'decision' && call.outcome && VERBS[call.outcome]) || [];
  if (!verb || !state) return { answer: withoutDecision(call, tool, because), stages: [], advice: [] };

  const [answer, stage] = ((): [string, Pick<Stage, 'title' | 'text'>] => {
    if (cause.by === 'person') {
      const who = call.approver ? `A person, ${cite(call.approver)},` : 'A person';
      return [`${who} ${verb} ${tool}.`, { title: 'Approval', text: `A person, not a rule, ${verb} the call.` }];
    }
    if (cause.by === 'failure' && state === 'stopped') {
      const text = 'It reached no sound decision, so the gateway refused the call.';
      return [`${tool} was refused because ${because}. No rule decided.`, { title: 'Policy engine', text }];
    }
    const ending = because ? `: ${because}` : state === 'stopped' ? ', and the receipt gives no reason' : '';
    return [`The policy ${verb} ${tool}${ending}.`, { title: 'Policy', text: `It ${verb} the call.` }];
  })();
  // With no facts but the reason, the stage would only repeat the answer.
  const stated = Object.entries(policy).filter(([, value]) => value != null);
  const saysMore = stated.some(([name]) => name !== 'reason');
  return {
    answer,
    stages: saysMore ? [{ ...stage, state, facts: markJson(Object.fromEntries(stated)) }] : [],
    advice: cause.advice && state === 'stopped' ? [cause.advice] : [],
  };
}

function withoutDecision({ role, outcome }: Call, tool: string, because: string | undefined): string {
  const ending = because ? `: ${because}.` : '.';
  if (role === 'other') return `This receipt holds no tool call. It records ${tool}${ending}`;
  if (outcome === 'failed') return `The issuer recorded that ${tool} failed${ending}`;
  return role === 'result'
    ? `The issuer recorded a call of ${tool}.`
    : `The issuer recorded ${tool} without deciding on it.`;
}
