// The dispatch planner's workstation, where a hook server puts each tool call to a Cedar policy.
import { hookCall, policyDigestOf } from '../acta';
import { canonicalBytes, digestOf, withOverrides } from '../encoding';
import type { Signer } from '../keys';

const POLICY = {
  'planner.cedar': `// What the dispatch planner may do on its workstation. Anything else is refused.
// Edit a rule, and Policy Replay shows which recorded calls it would change. There is no need to save.

@id("everyday-tools")
permit (principal, action, resource)
when { resource in [Tool::"Read", Tool::"Write", Tool::"Bash"] };

@id("no-recursive-delete")
forbid (principal, action, resource == Tool::"Bash")
when { context.input.command like "*rm -rf*" };

@id("no-credentials")
forbid (principal, action, resource == Tool::"Read")
when { context.input.file_path like "*.env" };
`,
};

/** Each with the numbers of the rules that deny it. With none, nothing permits it. */
const CALLS: [time: string, tool: string, input: object, deniedBy?: number[]][] = [
  ['52:08.114', 'Read', { file_path: 'schedules/week-47.csv' }],
  ['52:31.902', 'Read', { file_path: 'config/carrier.env' }, [2]],
  ['53:05.377', 'Bash', { command: 'python plan_routes.py --week 47' }],
  ['54:19.640', 'Bash', { command: 'rm -rf schedules/archive' }, [1]],
  ['54:47.023', 'WebFetch', { url: 'https://tides.example/T5' }, []],
  ['55:36.581', 'Bash', { command: 'git push --force origin main' }],
];

const jsonLines = (values: object[]): string => values.map((value) => `${JSON.stringify(value)}\n`).join('');

/** The folder's files, by name. It signs with the planner's key from the pack, so that the sample needs no other. */
export function mintGateway({ algorithm, kid, agent, sign }: Signer): Record<string, string> {
  let previousReceiptHash: string | undefined;
  const calls = CALLS.map(([time, tool, input, deniedBy], at) => {
    const { event, members } = hookCall(`toolu_0${at + 1}`, tool, input);
    const denial = deniedBy && { reason: deniedBy.map((number) => `policy${number}`), errors: [] };
    const payload = withOverrides(
      { type: 'protectmcp:decision' },
      {
        ...members,
        decision: denial ? 'deny' : 'allow',
        reason: denial ? `cedar_deny: ${JSON.stringify(denial)}` : 'cedar_allow',
        policy_digest: policyDigestOf(POLICY),
        mode: 'enforce',
        agent_id: agent,
        spec: 'draft-farley-acta-signed-receipts-03',
        previousReceiptHash,
        issued_at: `2026-11-17T14:${time}Z`,
        issuer_id: kid,
      },
    );
    const sig = Buffer.from(sign(canonicalBytes(payload))).toString('hex');
    const receipt = { payload, signature: { alg: algorithm, kid, sig } };
    previousReceiptHash = digestOf(receipt);
    return { event, receipt };
  });
  return {
    'receipts.jsonl': jsonLines(calls.map(({ receipt }) => receipt)),
    'hook-events.jsonl': jsonLines(calls.map(({ event }) => event)),
    'cedar/planner.cedar': POLICY['planner.cedar'],
  };
}
