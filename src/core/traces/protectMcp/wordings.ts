import type { Outcome } from '../../model/calls';
import { cite } from '../../text/visible';

/** What one of protect-mcp's messages says of a call. Its strings are raw and untrusted. */
export interface Refusal {
  wording: Wording;
  tool?: string;
  /** The limit, the tier or the reason that the message names. */
  detail?: string;
  text: string;
}

export type Wording = keyof typeof MEANINGS;

export interface Meaning {
  outcome: Outcome;
  /** Why the call was stopped, as a clause. */
  because(detail?: string): string;
  /** What the message leaves open. */
  caveat?: string;
  fix?: string;
}

const JSON_ENTRY = 'the tool’s entry in the JSON policy, or in "*" if it has none';

export const MEANINGS = {
  forbid: {
    outcome: 'denied',
    because: () => 'either a forbid rule matched or the policy could not be evaluated',
    caveat: 'protect-mcp says “forbid” of every denial but a default one, even when no rule ran.',
  },
  'default-deny': {
    outcome: 'denied',
    because: () => 'no Cedar policy permits it',
    fix: 'If the call should run, add a permit rule that covers it.',
  },
  cedar: {
    outcome: 'denied',
    because: () => 'Cedar did not allow it',
    caveat: 'The message does not say whether a rule forbade the call, none permitted it, or evaluation failed.',
  },
  external: {
    outcome: 'denied',
    because: () => 'an external policy engine did not allow it',
    fix: 'Look in the logs of the engine that the JSON policy names under "external".',
  },
  block: { outcome: 'denied', because: () => 'the policy blocks this tool', fix: `Look for "block" in ${JSON_ENTRY}.` },
  'rate-limit': {
    outcome: 'rate-limited',
    because: (limit) => `its rate limit of ${cite(limit)} was exceeded`,
    fix: `Look for "rate_limit" in ${JSON_ENTRY}.`,
  },
  tier: {
    outcome: 'denied',
    because: (tier) => `the tool requires the trust tier ${cite(tier)}`,
    fix: `Look for "min_tier" in ${JSON_ENTRY}.`,
  },
  unidentified: { outcome: 'denied', because: () => 'the agent did not identify itself' },
  approval: {
    outcome: 'awaiting-approval',
    because: () => 'a person has to approve it',
    fix: `Look for "require_approval" in ${JSON_ENTRY}.`,
  },
  stated: { outcome: 'denied', because: (reason) => `the reason given is ${cite(reason, 300)}` },
  unexplained: { outcome: 'denied', because: () => 'the message gives no reason that is known here' },
  'cut-denial': {
    outcome: 'denied',
    because: () => 'its decision line is cut short, so the reason was not read',
    fix: 'Explain the whole line.',
  },
} satisfies Record<string, Meaning>;
