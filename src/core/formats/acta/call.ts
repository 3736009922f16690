import type { Explanation, Outcome, Passage } from '../../model/calls';
import { tryParseJson } from '../../json/parse';
import { itemsOf, membersOf, omit, textOf, textsOf, type JsonObject } from '../../json/value';
import { markJson } from '../../text/marked';
import { listOf, plural, visible } from '../../text/visible';
import { explainCall } from '../common/policyStory';
import type { Call } from '../../model/receipt';

const OUTCOMES = new Map<unknown, Outcome>([
  ['allow', 'allowed'],
  ['permit', 'allowed'],
  ['deny', 'denied'],
  ['require_approval', 'awaiting-approval'],
  ['rate_limit', 'rate-limited'],
]);

const REASONS = new Map([
  ['cedar_allow', 'a Cedar policy permits it'],
  ['cedar_deny', 'the Cedar policies do not permit it'],
  ['cedar_eval_error', 'the Cedar policies could not be evaluated, so no rule refused it'],
  ['tier_insufficient', 'the agent’s trust tier is too low'],
  ['requires_human_approval', 'a person has to approve it'],
  ['rate_limit_exceeded', 'its rate limit was exceeded'],
]);

const SHADOW = 'shadow mode: not enforced';

function rawReason(body: JsonObject): string | undefined {
  return textOf(body.reason) ?? textOf(body.reason_code) ?? textOf(membersOf(body.result).reason);
}

/** A Cedar denial packs the forbidding policies into its reason, as JSON. */
export function unpackReason(reason: string): string | undefined {
  const [, code = '', detail] = /^(\w+)(?:: ?(.*))?$/s.exec(reason) ?? [];
  const cedar = membersOf(code === 'cedar_deny' ? tryParseJson(detail)?.value : undefined);
  if (!Array.isArray(cedar.reason)) {
    const words = REASONS.get(code);
    return words && (detail ? `${words} (${visible(detail, 200)})` : words);
  }
  const [policies, errors] = [textsOf(cedar.reason), itemsOf(cedar.errors).length];
  const cause = policies.length > 0 ? `Cedar ${listOf(policies)} forbids it` : 'no Cedar policy permits it';
  return errors > 0 ? `${cause}, and evaluation gave ${plural(errors, 'error')}` : cause;
}

/** `body` is the signed payload, or the whole record where there is none. */
export function readCall(body: JsonObject, type: string | undefined): Call {
  const action = membersOf(body.action);
  const tool = textOf(body.tool_name) ?? textOf(body.tool) ?? textOf(action.tool);
  const isDenied = membersOf(body.result).denied === true;
  const decided = isDenied ? 'denied' : OUTCOMES.get(body.decision ?? action.decision ?? body.verdict);
  const reason = rawReason(body);
  const isResult = reason === 'post_execution_receipt';
  const isLifecycle = decided === 'allowed' && /^(subagent|session|task|teammate|config):/.test(tool ?? '');
  const isCall = !isLifecycle && (tool !== undefined || decided !== undefined);
  const outcome = decided === 'denied' && reason === 'rate_limit_exceeded' ? 'rate-limited' : decided;
  const isRefusal = outcome !== undefined && outcome !== 'allowed';
  const unpacked = reason && isRefusal ? unpackReason(reason) : undefined;
  return {
    role: !isCall ? 'other' : isResult ? 'result' : 'decision',
    title: tool ?? (isCall ? 'unnamed tool' : (type ?? textOf(body.receipt_type) ?? 'a statement')),
    outcome: !isCall ? undefined : isResult ? 'observed' : (outcome ?? 'observed'),
    reason: (unpacked ? `${unpacked} (${/^\w+/.exec(reason ?? '')?.[0]})` : reason)?.slice(0, 300),
    flag: isRefusal && body.mode === 'shadow' ? SHADOW : undefined,
    agent: textOf(body.agent_id) ?? textOf(body.agentId),
    run: textOf(body.session_id),
    invocation: textOf(body.request_id) && `${tool} ${textOf(body.request_id)}`,
  };
}

export function explain(call: Call, body: JsonObject): Explanation & { passages: Passage[] } {
  const reason = rawReason(body);
  const { policy_digest, policy_id, policy_engine, mode, tier, hook_event } = body;
  const policy = { reason, mode, policy_digest, policy_id, policy_engine, tier, hook_event };
  const story = explainCall(call, policy, reason && unpackReason(reason));
  if (call.flag === SHADOW) {
    story.answer += ' It was in shadow mode, where the proxy records a refusal and still runs the call.';
    const text = 'In shadow mode the proxy lets the call run. The hook server refuses it in either mode.';
    story.stages.push({ title: 'Enforcement', state: 'skipped', text });
  }
  const readback = omit(membersOf(body.action_readback), ['payload_preview', 'disclosed_fields', 'redacted_fields']);
  const caption = 'The agent chose this text. A signature shows that it was recorded, not that it is true.';
  const passages = body.action_readback ? [{ title: 'Readback', caption, fields: markJson(readback) }] : [];
  return { ...story, passages };
}
