import type { Explanation, Outcome, Stage } from '../../model/calls';
import type { JsonObject } from '../../json/value';
import { markJson } from '../../text/marked';
import { cite, visible } from '../../text/visible';
import type { Call } from '../../model/receipt';

const VERBS: Partial<Record<Outcome, [string, Stage['state']]>> = {
  allowed: ['allowed', 'passed'],
  denied: ['denied', 'stopped'],
  'rate-limited': ['rate-limited', 'stopped'],
  'awaiting-approval': ['asked for approval of', 'held'],
};

/** What any receipt can say about its call. `policy` holds the members that tell how the decision was made. */
export function explainCall(
  call: Call,
  policy: JsonObject,
  because = call.reason && cite(call.reason, 300),
): Explanation {
  const tool = visible(call.title, 100);
  const stated = Object.fromEntries(Object.entries(policy).filter(([, value]) => value != null));
  const facts = Object.keys(stated).length > 0 ? markJson(stated) : undefined;
  const [verb, state] = (call.outcome && VERBS[call.outcome]) ?? [];
  if (call.role === 'result') {
    const text = 'A receipt was issued after the call.';
    return {
      answer: `The issuer recorded a call of ${tool}.`,
      stages: [{ title: 'Result', state: 'passed', text }],
      advice: [],
    };
  }
  if (!verb || !state) {
    const answer =
      call.role === 'other'
        ? `This receipt holds no tool call. It records ${tool}.`
        : `The issuer recorded ${tool} without deciding on it.`;
    const stages: Stage[] = facts ? [{ title: 'Policy', state: 'skipped', text: 'No decision was made.', facts }] : [];
    return { answer, stages, advice: [] };
  }
  const isRefusal = state === 'stopped';
  return {
    answer: `The policy ${verb} ${tool}${because ? `: ${because}` : isRefusal ? ', and the receipt gives no reason' : ''}.`,
    stages: [{ title: 'Policy', state, text: `It ${verb} the call.`, facts }],
    advice: isRefusal ? ['The receipt names the policy by its digest alone. Its rules are with whoever runs it.'] : [],
  };
}
