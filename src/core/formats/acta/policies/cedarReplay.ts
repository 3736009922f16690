// What protect-mcp would decide on a recorded call under a Cedar policy.
import { getOrAdd } from '../../../collections';
import type { Policy, RecordedCall, ReplayedDecision, Replayer } from '../../../model/policy';
import {
  CedarEvaluator,
  rememberAnswers,
  type CedarAnswers,
  type CedarVerdict,
} from '../../../policies/cedarEvaluator';
import { CedarError } from '../../../policies/cedarLibrary';
import type { CedarRule } from '../../../policies/cedarRules';
import { rulePlace } from '../../../policies/ruleText';
import { listOf, visible } from '../../../text/visible';
import { splitReason } from '../reasons';
import { GATEWAY_CONTEXT, rebuildRequest, type RebuiltRequest } from './cedarRequest';
import { gateOf } from './gate';

const unknown = (why: string): ReplayedDecision => ({ decision: 'unknown', rules: [], failures: [], why });
const ALLOWED: ReplayedDecision = { decision: 'allow', rules: [], failures: [] };
const NOT_REPRODUCED = unknown(
  'the recorded policy does not reproduce the recorded decision, so the gateway asked it something else',
);
const TOOL_AS_ACTION = unknown('the policy names the tool as an action, which gateways treat in different ways');
const BEYOND_CEDAR = unknown('the policy permits it, but it was not Cedar that refused it');
const MAY_FAIL_AGAIN = unknown('its arguments hold values on which the gateway’s engine may fail again');

export function cedarReplayer(policy: Policy): Replayer {
  const answers = rememberAnswers();
  const deciders = new Map<Policy, (rebuilt: RebuiltRequest, tool: string) => ReplayedDecision>();
  const deciderFor = (by: Policy) => getOrAdd(deciders, by, () => deciderOf(by.parse().rules as CedarRule[], answers));

  return (recorded, inForce) => {
    const { title, signedReason, outcome } = recorded.call;
    const { code } = splitReason(signedReason ?? '');
    const rebuilt = rebuildRequest(recorded);
    const isCedars = outcome === 'allowed' || code === 'cedar_deny' || code === 'cedar_policy_errored';
    if (isCedars && inForce?.kind === policy.kind && !inForce.parse().problem) {
      if (contradicts(deciderFor(inForce)(rebuilt, title), recorded, inForce)) return NOT_REPRODUCED;
    }
    const replayed = deciderFor(policy)(rebuilt, title);
    if (isCedars || replayed.decision !== 'allow') return replayed;
    if (code.startsWith('cedar_')) return rebuilt.wasCleaned ? MAY_FAIL_AGAIN : replayed;
    return code === 'person_denied' || gateOf(recorded).engine === 'cedar' ? BEYOND_CEDAR : replayed;
  };
}

/** Whether the policy that was in force answers the rebuilt request otherwise than the receipt says it did. */
function contradicts(replayed: ReplayedDecision, recorded: RecordedCall, inForce: Policy): boolean {
  const { decision, rules, failures } = replayed;
  if (decision === 'unknown') return replayed === TOOL_AS_ACTION;
  if ((decision === 'allow') !== (recorded.call.outcome === 'allowed')) return true;
  if (decision === 'allow' || splitReason(recorded.call.signedReason ?? '').code !== 'cedar_deny') return false;
  const named = new Set(inForce.rulesNamedBy(recorded).map(({ id }) => id));
  return failures.length === 0 && rules.some(({ id }) => !named.has(id));
}

function deciderOf(rules: readonly CedarRule[], answers: CedarAnswers) {
  const evaluator = new CedarEvaluator(rules, GATEWAY_CONTEXT, answers);
  const written = rules.map(({ json }) => JSON.stringify([json.action, json.conditions])).join();
  const actions = new Set([...written.matchAll(/"type":"Action","id":("(?:[^"\\]|\\.)*")/g)].map(([, id]) => id));
  return (rebuilt: RebuiltRequest, tool: string): ReplayedDecision => {
    if (actions.has(JSON.stringify(tool))) return TOOL_AS_ACTION;
    try {
      return decisionFrom(evaluator.evaluate(rebuilt));
    } catch (error) {
      if (error instanceof CedarError) return unknown(`Cedar could not evaluate it: ${error.message}`);
      throw error;
    }
  };
}

/** protect-mcp refuses a call if any rule fails, even where Cedar itself would allow it. */
function decisionFrom({ isAllowed, forbidding, failed, open }: CedarVerdict): ReplayedDecision {
  const failures = failed.map(({ rule, message }) => ({ rule, message: visible(message, 300) }));
  const denied = (why: string): ReplayedDecision => {
    return { decision: 'deny', rules: [...forbidding, ...failed.map(({ rule }) => rule)], failures, why };
  };
  const [failure] = failures;
  if (failure) return denied(`${rulePlace(failure.rule)} fails: ${failure.message}`);
  if (forbidding.length > 0) return denied(`forbidden by ${listOf(forbidding.map(rulePlace))}`);
  if (!isAllowed && open.every(({ canStop }) => canStop)) return denied('no rule permits it');
  if (open.length === 0) return ALLOWED;
  return { ...unknown(`its arguments are needed by ${listOf(open.map(rulePlace))}`), lacksArguments: true };
}
