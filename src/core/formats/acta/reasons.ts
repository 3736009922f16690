// What protect-mcp means by the reason that it signs: a code, and after a colon sometimes a detail.
import { tryParseJson } from '../../json/parse';
import { itemsOf, membersOf, textsOf } from '../../json/value';
import { listOf, plural, visible } from '../../text/visible';
import type { Cause } from '../common/policyStory';

export const NO_PERMIT = 'no permit matched (default deny)';
const NOTHING_PERMITS = 'no Cedar policy permits it';

const failure = (words: string, advice: string): Cause => ({ by: 'failure', words, advice });
const SEE_OUTPUT = 'The gateway’s standard error from that time may tell more.';

const CAUSES = new Map<string, Cause>([
  ['cedar_allow', { words: 'a Cedar policy permits it' }],
  ['cedar_deny', { words: 'the Cedar policies do not permit it' }],
  ['policy_block', { words: 'the tool is blocked' }],
  ['tier_insufficient', { words: 'the agent’s trust tier is too low' }],
  ['requires_human_approval', { words: 'a person has to approve it' }],
  ['rate_limit_exceeded', { words: 'its rate limit was exceeded' }],
  ['person_denied', { by: 'person' }],
  ['cedar_policy_errored', { by: 'failure', words: 'a Cedar rule failed to evaluate' }],
  [
    'cedar_wasm_not_available',
    failure('the Cedar engine did not load', 'Install @cedar-policy/cedar-wasm beside protect-mcp.'),
  ],
  ['cedar_eval_error', failure('the Cedar policies could not be evaluated', SEE_OUTPUT)],
  ['cedar_unparseable_result', failure('the Cedar engine’s answer could not be read', SEE_OUTPUT)],
  [
    'external_pdp_error',
    failure('asking the outside policy engine failed', 'Check that the gateway can reach that engine.'),
  ],
  [
    'rate_limit_invalid',
    failure('the policy’s rate limit could not be read', 'Write the rate limit in the form 10/minute.'),
  ],
]);

export function splitReason(reason: string): { code: string; detail?: string } {
  const [, code = '', detail] = /^(\w+)(?:: ?(.*))?$/s.exec(reason) ?? [];
  return { code, detail };
}

/** Before 0.31, the detail of a Cedar denial is JSON that lists the forbidding rules by number. */
export function listedRules(detail: string | undefined): { ids: string[]; errors: number } | undefined {
  const { reason, errors } = membersOf(tryParseJson(detail)?.value);
  return Array.isArray(reason) ? { ids: textsOf(reason), errors: itemsOf(errors).length } : undefined;
}

/** Undefined for a reason that is not one of protect-mcp's. */
export function causeIn(reason: string): Cause | undefined {
  const { code, detail } = splitReason(reason);
  if (code === 'cedar_deny' && detail) return { words: cedarDenial(detail) };
  const cause = CAUSES.get(code);
  return cause?.words && detail ? { ...cause, words: `${cause.words} (${visible(detail, 200)})` } : cause;
}

function cedarDenial(detail: string): string {
  if (detail === NO_PERMIT) return NOTHING_PERMITS;
  const listed = listedRules(detail);
  if (!listed) return `a Cedar rule forbids it (${visible(detail, 200)})`;
  const { ids, errors } = listed;
  const words = ids.length > 0 ? `Cedar ${listOf(ids)} ${ids.length > 1 ? 'forbid' : 'forbids'} it` : NOTHING_PERMITS;
  return errors > 0 ? `${words}, and evaluation gave ${plural(errors, 'error')}` : words;
}
