import { isDenial, UNNAMED_TOOL, type Explanation, type Outcome, type Passage } from '../../model/calls';
import { membersOf, omit, textOf, type JsonObject } from '../../json/value';
import { markJson } from '../../text/marked';
import { explainCall } from '../common/policyStory';
import type { Call } from '../../model/receipt';
import { causeIn, splitReason } from './reasons';

const OUTCOMES = new Map<unknown, Outcome>([
  ['allow', 'allowed'],
  ['permit', 'allowed'],
  ['deny', 'denied'],
  ['require_approval', 'awaiting-approval'],
  ['rate_limit', 'rate-limited'],
]);

/** These are signed as `deny`, and only the reason tells them apart. */
const DENIALS = new Map<string, Outcome>([
  ['rate_limit_exceeded', 'rate-limited'],
  ['person_denied', 'rejected'],
]);

/** The hook server signs these as decisions on made-up tools, such as `session` and `config`. */
const LIFECYCLE_HOOK = /^(Session|Subagent|Task|Teammate|Config|Stop)/;
const LIFECYCLE_TOOL = /^(subagent|session|task|teammate|config):/;

const LONGEST_REASON = 10_000;
const SHADOW = 'shadow mode: not enforced';

function rawReason(body: JsonObject): string | undefined {
  const stated = textOf(body.reason) ?? textOf(body.reason_code) ?? textOf(body.deny_reason);
  return stated ?? textOf(membersOf(body.result).reason);
}

/** The reason in plain words, where it is one of protect-mcp's. */
export function unpackReason(reason: string): string | undefined {
  return causeIn(reason)?.words;
}

/** Only the proxy lets a refused call run in shadow mode. The hook server enforces its refusals in either mode. */
function isUnenforced(body: JsonObject): boolean {
  return body.mode === 'shadow' && body.hook_event == null;
}

function policyDigestOf(body: JsonObject): string | undefined {
  return body.policy_digest === 'none' ? undefined : textOf(body.policy_digest);
}

/** `body` is the signed payload, or the whole record where there is none. */
export function readCall(body: JsonObject, type: string | undefined): Call {
  const action = membersOf(body.action);
  const tool = textOf(body.tool_name) ?? textOf(body.tool) ?? textOf(action.tool);
  const isDenied = membersOf(body.result).denied === true;
  const decided = isDenied ? 'denied' : OUTCOMES.get(body.decision ?? action.decision ?? body.verdict);
  const reason = rawReason(body);
  const isResult = reason === 'post_execution_receipt';
  const hook = textOf(body.hook_event);
  const isLifecycle = hook ? LIFECYCLE_HOOK.test(hook) : decided === 'allowed' && LIFECYCLE_TOOL.test(tool ?? '');
  const isCall = !isLifecycle && (tool !== undefined || decided !== undefined);
  const isRefusal = isCall && decided !== undefined && decided !== 'allowed';
  const code = reason && isRefusal ? splitReason(reason).code : '';
  const outcome = (decided === 'denied' && DENIALS.get(code)) || decided;
  const unpacked = reason && isRefusal ? unpackReason(reason) : undefined;
  return {
    role: !isCall ? 'other' : isResult ? 'result' : 'decision',
    title: tool ?? (isCall ? UNNAMED_TOOL : (type ?? textOf(body.receipt_type) ?? 'a statement')),
    outcome: !isCall ? undefined : isResult ? 'observed' : (outcome ?? 'observed'),
    reason: (unpacked ? `${unpacked} (${code})` : reason)?.slice(0, 300),
    signedReason: isRefusal ? reason?.slice(0, LONGEST_REASON) : undefined,
    flag: isLifecycle && decided === 'denied' ? 'alert' : isRefusal && isUnenforced(body) ? SHADOW : undefined,
    agent: textOf(body.agent_id) ?? textOf(body.agentId),
    run: textOf(body.session_id),
    invocation: textOf(body.request_id) && `${tool} ${textOf(body.request_id)}`,
    policyDigest: policyDigestOf(body),
    approver: textOf(body.approver_id) ?? textOf(body.approver) ?? textOf(body.approved_by),
  };
}

export function explain(call: Call, body: JsonObject): Explanation & { passages: Passage[] } {
  const reason = rawReason(body);
  const { policy_digest, policy_id, policy_engine, mode, tier, hook_event } = body;
  const policy = { reason, mode, policy_digest, policy_id, policy_engine, tier, hook_event };
  const story = explainCall(call, policy, reason ? causeIn(reason) : undefined);
  if (mode === 'shadow' && (isDenial(call.outcome) || call.outcome === 'awaiting-approval')) {
    story.answer += isUnenforced(body)
      ? ' It was in shadow mode, where the proxy records a refusal and still runs the call.'
      : ' The hook server enforces this even in shadow mode.';
  }
  const readback = omit(membersOf(body.action_readback), ['payload_preview', 'disclosed_fields', 'redacted_fields']);
  const caption = 'The agent chose this text. A signature shows that it was recorded, not that it is true.';
  const passages = body.action_readback ? [{ title: 'Readback', caption, fields: markJson(readback) }] : [];
  return { ...story, passages };
}
