import type { Explanation, Outcome } from '../../model/calls';
import { isObject, membersOf, textOf, type Json, type JsonObject } from '../../json/value';
import { inOneLine } from '../../text/glimpse';
import { explainCall } from '../common/policyStory';
import type { Call } from '../../model/receipt';

const OUTCOMES = new Map<unknown, Outcome>([
  ['allow', 'allowed'],
  ['permit', 'allowed'],
  ['deny', 'denied'],
  ['rate_limit', 'rate-limited'],
]);

export function readCall(values: JsonObject): Call {
  const type = textOf(values.type)?.replace(/^protectmcp:/, '');
  const metadata = membersOf(values.metadata);
  const action = textOf(values.action_type) ?? textOf(metadata.action_type);
  const tool = textOf(values.tool_name) ?? textOf(metadata.tool_name) ?? action?.replace(/^tool:/, '');
  const outcome = OUTCOMES.get(values.decision ?? values.policy_decision) ?? 'observed';
  const isEvent = /^(lifecycle|acknowledgment)/.test(type ?? '');
  const isCall = !isEvent || outcome === 'denied' || (type === 'lifecycle' && tool !== undefined);
  const isResult = outcome === 'observed' && (type?.startsWith('observation') || values.result_digest != null);
  return {
    role: !isCall ? 'other' : isResult ? 'result' : 'decision',
    title: isCall ? (tool ?? 'unnamed action') : metadata.heartbeat_description ? 'heartbeat' : (type ?? ''),
    outcome: isCall ? outcome : undefined,
    reason: textOf(values.reason)?.slice(0, 300),
    agent: textOf(values.agent_id),
    run: textOf(values.session_id) ?? textOf(values.iteration_id),
    invocation: textOf(values.invocation_ref),
    action: textOf(values.action_ref),
  };
}

export function explain(call: Call, values: JsonObject): Explanation {
  const { reason, policy_digest, risk_class, sandbox_state } = values;
  const controls = Object.entries(membersOf(values.controls_evaluated)).map(
    ([name, control]): [string, Json | undefined] => [
      `control: ${name}`,
      isObject(control) ? inOneLine(control) : control,
    ],
  );
  return explainCall(call, { reason, policy_digest, risk_class, sandbox_state, ...Object.fromEntries(controls) });
}
