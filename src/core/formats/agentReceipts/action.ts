// What a credential says of its call.
import { countOf, membersOf, textOf, type Json, type JsonObject } from '../../json/value';
import { UNNAMED_TOOL, type Explanation, type Outcome, type Passage } from '../../model/calls';
import type { Call } from '../../model/receipt';
import { markJson } from '../../text/marked';
import { cite, plural, visible } from '../../text/visible';

const EVENTS = new Map([
  ['agent_receipts.chain_interrupted', 'a shutdown'],
  ['agent_receipts.events_dropped', 'calls that went unrecorded'],
  ['agent.key.rotate', 'a change of key'],
]);

/** How the proxy's refusals begin. A tool could fail with the same words. */
const REFUSALS: [string, Outcome, string][] = [
  ['blocked by policy:', 'denied', 'the policy blocked'],
  ['tool call denied by approval workflow:', 'rejected', 'an approver refused'],
  ['tool call approval timed out', 'denied', 'nobody approved'],
  ['tool call rejected:', 'denied', 'the proxy refused'],
];

const refusalIn = (error: string | undefined) => REFUSALS.find(([start]) => error?.startsWith(start));

export function describeAction(record: JsonObject): Call {
  const [issuer, subject] = [membersOf(record.issuer), membersOf(record.credentialSubject)];
  const [action, { status, error }] = [membersOf(subject.action), membersOf(subject.outcome)];
  const common = {
    agent: textOf(membersOf(issuer.runtime).agent_id) ?? textOf(issuer.name) ?? textOf(issuer.id),
    run: textOf(issuer.session_id),
    reason: textOf(error)?.slice(0, 300),
  };
  const event = EVENTS.get(textOf(action.type) ?? '');
  const dropped = unrecordedIn(action);
  const flag = dropped ? `${plural(dropped, 'call')} went unrecorded` : undefined;
  if (event) return { ...common, role: 'other', title: event, flag };
  const title = textOf(action.tool_name) ?? textOf(action.type) ?? UNNAMED_TOOL;
  const call = { ...common, role: 'decision' as const, title, flag };
  if (status === 'success') return { ...call, outcome: 'ran' };
  if (status !== 'failure')
    return { ...call, outcome: 'observed', flag: flag ?? (status === 'pending' ? 'pending' : undefined) };
  const [, outcome] = refusalIn(common.reason) ?? [];
  return outcome ? { ...call, outcome, isInferred: true } : { ...call, outcome: 'denied-or-failed' };
}

export function unrecordedIn(action: JsonObject): number | undefined {
  return countOf(membersOf(action.emitter_metadata).drop_count);
}

export function isSealed(disclosure: Json | undefined): boolean {
  return 'ct' in membersOf(disclosure) && 'recipients' in membersOf(disclosure);
}

export function explainAction(call: Call, subject: JsonObject): Explanation & { passages: Passage[] } {
  const [action, outcome] = [membersOf(subject.action), membersOf(subject.outcome)];
  const stated = {
    type: action.type,
    risk_level: action.risk_level,
    principal: membersOf(subject.principal).id,
    status: outcome.status,
  };
  const facts = markJson(Object.fromEntries(Object.entries(stated).filter(([, value]) => value != null)));
  const passages = Object.entries({ Arguments: action.parameters_disclosure, Response: outcome.response_disclosure })
    .filter(([, disclosure]) => isSealed(disclosure))
    .map(([title]) => ({
      title,
      caption: 'Sealed. Only the holder of a recipient’s private key can open this.',
      fields: [],
    }));
  const tool = visible(call.title, 100);
  const told = (answer: string, state: 'passed' | 'stopped' | 'unknown', text: string, ...advice: string[]) => ({
    answer,
    stages: [{ title: 'Outcome', state, text, facts }],
    advice,
    passages,
  });
  if (call.role === 'other')
    return {
      answer: `This receipt holds no tool call. It records ${tool}${call.flag ? `: ${call.flag}` : ''}.`,
      stages: [],
      advice: [],
      passages,
    };
  if (call.outcome === 'ran') return told(`${tool} ran and succeeded.`, 'passed', 'The issuer recorded a success.');
  if (call.outcome === 'observed')
    return told(`The issuer recorded ${tool} without an outcome.`, 'unknown', 'It had not ended when this was signed.');
  const error = call.reason ? `: ${cite(call.reason, 300)}` : '';
  const [, , who] = refusalIn(call.reason) ?? [];
  return who
    ? told(
        `It seems that ${who} ${tool}${error}.`,
        'stopped',
        'The signed error begins as the proxy’s refusals do. A tool could return the same words.',
        'The proxy’s own log and policy file can confirm it.',
      )
    : told(
        `${tool} was denied or failed${error}.`,
        'unknown',
        'This format records a denial and a failed call alike, as a failure.',
      );
}
