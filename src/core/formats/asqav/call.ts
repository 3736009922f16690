import { UNNAMED_TOOL, type Explanation, type Outcome } from '../../model/calls';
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

/** The SDK's framework integrations sign a step of a call as the action, and put the tool's name in the context. */
const INTEGRATION_STEP = /^tool:(call|start|end|error)$/;

const OPAQUE_POLICY = 'The receipt names the policy by its digest alone. Its rules are with whoever runs it.';

export function readCall(values: JsonObject): Call {
  const type = textOf(values.type)?.replace(/^protectmcp:/, '');
  const [metadata, context] = [membersOf(values.metadata), membersOf(values.context)];
  const action = textOf(values.action_type) ?? textOf(metadata.action_type);
  const step = INTEGRATION_STEP.exec(action ?? '')?.[1];
  const named = step ? (textOf(context.tool) ?? UNNAMED_TOOL) : action?.replace(/^tool:/, '');
  const tool = textOf(values.tool_name) ?? textOf(metadata.tool_name) ?? named;
  const decided = OUTCOMES.get(values.decision ?? values.policy_decision);
  const isRefusal = decided !== undefined && decided !== 'allowed';
  const hasFailed = step === 'error' && !isRefusal;
  const outcome = hasFailed ? 'failed' : (decided ?? 'observed');
  const isEvent = /^(lifecycle|acknowledgment)/.test(type ?? '');
  const isCall = !isEvent || outcome === 'denied' || (type === 'lifecycle' && tool !== undefined);
  const isAfterwards = step === 'end' || type?.startsWith('observation') || values.result_digest != null;
  const denyReason = isRefusal ? (values.deny_reason ?? metadata.deny_reason ?? context.deny_reason) : undefined;
  const error = hasFailed ? [context.error_type, context.error].map(textOf).filter(Boolean).join(': ') : undefined;
  return {
    role: !isCall ? 'other' : hasFailed || (outcome === 'observed' && isAfterwards) ? 'result' : 'decision',
    title: isCall ? (tool ?? UNNAMED_TOOL) : metadata.heartbeat_description ? 'heartbeat' : (type ?? ''),
    outcome: isCall ? outcome : undefined,
    reason: (textOf(values.reason) ?? textOf(denyReason) ?? textOf(error))?.slice(0, 300),
    agent: textOf(values.agent_id),
    run: textOf(values.session_id) ?? textOf(values.iteration_id),
    invocation: textOf(values.invocation_ref),
    action: textOf(values.action_ref),
    policyDigest: textOf(values.policy_digest),
    approver: textOf(values.approver_id),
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
  const policy = { reason, policy_digest, risk_class, sandbox_state, ...Object.fromEntries(controls) };
  return explainCall(call, policy, { advice: call.policyDigest && OPAQUE_POLICY });
}
