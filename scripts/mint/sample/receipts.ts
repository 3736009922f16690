import { Chain, commitmentOf, payloadDigest, type Envelope } from '../asqav';
import { digestOf, microsecondTime, tokenFrom } from '../encoding';
import { createSigner, keySet } from '../keys';
import { packEntry, sealPack } from '../pack';
import { createAuthority, pendingProof } from '../timestamps';
import type { Action, Agent } from './story';

const EXAMPLE_NOTE =
  'This pack is made up: the company, its agents and the timestamp authority do not exist. ' +
  'Its signing keys are public, so its signatures prove nothing.';

/** The newest receipts are still waiting for a timestamp when the pack is exported. */
const STAMPED_UNTIL = Date.parse('2026-11-17T14:50:00Z');
const STAMP_DELAY_MS = 2000;

const chainFor = (agent: string) => new Chain(createSigner(`sample ${agent}`, { agent: `agt_${agent}` }));

/** The decision, and the receipt of the result if the call went ahead. */
function receiptsFor(action: Action, chain: Chain): Envelope[] {
  const { time, agent, tool, outcome } = action;
  const callId = tokenFrom(`${agent} ${time.toISOString()}`, 12);
  const shared = {
    tool_name: tool,
    action_ref: digestOf(callId),
    invocation_ref: `call_${callId}`,
    policy_digest: digestOf({ policy: agent, version: 3 }),
  };
  const decision = {
    ...shared,
    issued_at: microsecondTime(time),
    context: action.digestOnly ? undefined : action.arguments,
    payload_digest: payloadDigest(action.arguments),
  };
  if ('reason' in outcome) return [chain.next({ ...decision, ...outcome })];
  return [
    chain.next(decision),
    chain.next({
      ...shared,
      type: 'protectmcp:observation:result_bound',
      decision: 'observation',
      issued_at: microsecondTime(new Date(time.getTime() + outcome.durationMs)),
      context: { duration_ms: outcome.durationMs },
      controls_evaluated: undefined,
      result_digest: outcome.response.digest,
    }),
  ];
}

export function mintPack(actions: Action[]) {
  const authority = createAuthority('Made-up Timestamp Authority');
  const chains: Record<Agent, Chain> = {
    support: chainFor('support_triage'),
    billing: chainFor('billing_assistant'),
    dispatch: chainFor('dispatch_planner'),
  };

  function anchored(envelope: Envelope): Envelope {
    const issued = Date.parse(String(envelope.payload.issued_at));
    const commitment = commitmentOf(envelope);
    const anchor =
      issued < STAMPED_UNTIL
        ? { type: 'rfc3161', value: authority.stamp(commitment, new Date(issued + STAMP_DELAY_MS)) }
        : { type: 'opentimestamps', value: pendingProof(commitment), status: 'pending' };
    return { ...envelope, anchors: [anchor] };
  }

  const entries = actions.flatMap((action) => {
    const chain = chains[action.agent];
    return receiptsFor(action, chain).map((envelope) => packEntry(anchored(envelope), chain.signer));
  });
  const keys = Object.values(chains).map(({ signer }) => signer);
  const members = { example: true, example_note: EXAMPLE_NOTE };
  return {
    pack: sealPack(entries, chains.support.signer, { keys, members }),
    keys: keySet(...keys),
    planner: chains.dispatch.signer,
    authorityPem: authority.pem,
  };
}
