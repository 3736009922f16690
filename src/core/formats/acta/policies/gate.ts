import { membersOf, textOf, type JsonObject } from '../../../json/value';
import type { RecordedCall } from '../../../model/policy';

/** How a call reached the policy. It is kept for every decision, so that a replay need not read the receipts again. */
export interface Gate {
  engine?: string;
  hook?: string;
  /** The proxy shows the policy no arguments. */
  isProxy: boolean;
  tier?: string;
  agent?: string;
}

export function readGate(body: JsonObject): Gate {
  const hook = textOf(body.hook_event);
  return {
    engine: textOf(body.policy_engine),
    hook,
    isProxy: !hook && body.action_readback != null,
    tier: textOf(body.tier),
    agent: textOf(body.agent_id) ?? textOf(membersOf(body.swarm).agent_id),
  };
}

export function gateOf({ extra }: RecordedCall): Gate {
  return (extra as Gate | undefined) ?? { isProxy: false };
}
