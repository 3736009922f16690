// A made-up quarter of evidence: three monthly packs, of which two overlap, with a hole, a key rotation and a policy change.
import { Chain, packEntry, sealPack, signEnvelope } from './asqav';
import { digestOf, microsecondTime, type Members } from './encoding';
import { createSigner, keySet, type Signer } from './keys';
import { packTime, type PackEntry } from './pack';

const HOUR = 3_600_000;
const day = (date: string): number => Date.parse(`2026-${date}T00:00:00Z`);
const signerOf = (agent: string, generation = 1): Signer =>
  createSigner(`quarter ${agent} ${generation}`, { algorithm: 'Ed25519', agent });

/** July's pack runs into August's, and August's stops four days early. */
const WINDOWS = {
  july: [day('07-01'), day('08-04')],
  august: [day('08-01'), day('08-28')],
  september: [day('09-01'), day('10-01')],
} as const;

const POLICY_CHANGE = day('08-17');
const KEY_ROTATION = day('09-10');
const [STRICT, RELAXED] = [1, 2].map((version) => digestOf({ name: 'quarter', version }));

interface Agent {
  name: string;
  from: number;
  to: number;
  hoursApart: number;
  tools: string[];
  rotates?: boolean;
}

/** Only billing is at work in the days that no pack covers. */
const AGENTS: Agent[] = [
  {
    name: 'agt_billing',
    from: day('07-01'),
    to: day('10-01'),
    hoursApart: 17,
    tools: ['read_invoice', 'issue_refund', 'read_invoice', 'export_customers', 'send_reminder'],
    rotates: true,
  },
  {
    name: 'agt_support',
    from: day('07-03'),
    to: day('08-27'),
    hoursApart: 13,
    tools: ['read_ticket', 'send_reply', 'read_ticket', 'close_ticket', 'send_reply', 'read_ticket', 'delete_ticket'],
  },
  { name: 'agt_dispatch', from: day('09-04'), to: day('09-29'), hoursApart: 19, tools: ['track_vessel', 'book_berth'] },
];

function decide(tool: string, time: number, turn: number): Members {
  if (tool === 'delete_ticket') return { decision: 'deny', reason: 'destructive_tool' };
  if (tool === 'export_customers' && time < POLICY_CHANGE) return { decision: 'deny', reason: 'bulk_personal_data' };
  if (tool === 'send_reply' && turn % 4 === 0) return { decision: 'rate_limit', reason: 'reply_quota' };
  if (tool === 'issue_refund') return { approver_id: turn % 3 === 0 ? 'finance-lead' : 'duty-manager' };
  return {};
}

function entriesOf({ name, from, to, hoursApart, tools, rotates }: Agent): { time: number; entry: PackEntry }[] {
  const [first, second] = [signerOf(name), signerOf(name, 2)];
  const chain = new Chain(first);
  return Array.from({ length: Math.floor((to - from) / HOUR / hoursApart) }, (_, turn) => {
    const time = from + (turn * hoursApart + 1.5) * HOUR;
    const tool = tools[turn % tools.length] as string;
    const payload = chain.nextPayload({
      tool_name: tool,
      issued_at: microsecondTime(new Date(time)),
      policy_digest: time < POLICY_CHANGE ? STRICT : RELAXED,
      context: { case: `made-up-${turn}` },
      ...decide(tool, time, turn),
    });
    const signer = rotates && time >= KEY_ROTATION ? second : first;
    return { time, entry: packEntry(signEnvelope(signer, payload), signer) };
  });
}

/** `withheld` are the receipts that fall between two packs. */
export function mintQuarter() {
  const all = AGENTS.flatMap(entriesOf).sort((a, b) => a.time - b.time);
  const between = (from: number, to: number): PackEntry[] =>
    all.filter(({ time }) => time >= from && time < to).map(({ entry }) => entry);
  const signers = AGENTS.flatMap(({ name, rotates }) => [signerOf(name), ...(rotates ? [signerOf(name, 2)] : [])]);
  const packOf = ([from, to]: readonly [number, number]): Members => {
    const entries = between(from, to);
    const idsOf = (has: (payload: Members) => boolean) =>
      entries.filter(({ payload }) => has(payload)).map((entry) => entry.signature_id);
    const regime_mapping = {
      eu_ai_act_article_12: idsOf(() => true),
      dora_article_17: idsOf(({ decision }) => decision === 'deny'),
    };
    const members = { start: packTime(new Date(from)), end: packTime(new Date(to)), regime_mapping };
    return sealPack(entries, signerOf('agt_billing', to > KEY_ROTATION ? 2 : 1), { keys: signers, members });
  };
  return {
    packs: { july: packOf(WINDOWS.july), august: packOf(WINDOWS.august), september: packOf(WINDOWS.september) },
    withheld: between(WINDOWS.august[1], WINDOWS.september[0]),
    keys: keySet(...signers),
  };
}
