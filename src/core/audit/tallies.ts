import { getOrAdd, groupBy } from '../collections';
import type { Outcome } from '../model/calls';
import { isRefusal } from '../timeline/filter';
import type { Item } from '../timeline/items';
import type { Approval, Standing } from '../timeline/narrowing';
import { TRAITS } from '../timeline/traits';
import { largestFirst } from './words';

/** Rows that are alike in every trait. The overview goes over these a dozen times, and over the rows only once. */
export interface Counted {
  count: number;
  isCall: boolean;
  standing: Standing;
  /** Those of the first row and the last. */
  time?: number;
  until?: number;
  outcome?: Outcome;
  format: string;
  agent: string;
  tool: string;
  policy: string;
  key: string;
  signer: string;
  /** Set for a denial alone. */
  reason?: string;
  approval?: Approval;
  approver: string;
  isChained: boolean;
  /** It is in a chain that is its agent's own, or it names no agent apart from its chain. */
  isOnChainLane: boolean;
}

/** The rows of one standing, in time order. */
export interface Tally {
  standing: Standing;
  rows: Counted[];
  calls: Counted[];
  refusals: Counted[];
  byReason: [string, Counted[]][];
}

const ORDER: Standing[] = ['doubtful', 'signed', 'unsigned'];

export function talliesOf(items: readonly Item[]): Tally[] {
  const groups = groupBy(merged(items), ({ standing }) => standing);
  return ORDER.flatMap((standing) => {
    const rows = groups.get(standing);
    if (!rows) return [];
    const [calls, refusals] = [rows.filter(({ isCall }) => isCall), rows.filter(({ reason }) => reason !== undefined)];
    return { standing, rows, calls, refusals, byReason: largestFirst(groupBy(refusals, ({ reason }) => reason)) };
  });
}

/** An agent's calls since its policy or key last changed, by tool. */
interface Spell {
  first: Counted;
  byTool: Map<string, Counted[]>;
}

/** Calls merge only within a spell, so the order of the result still shows each change. */
function merged(items: readonly Item[]): Counted[] {
  const spells = new Map<Standing, Map<string, Map<string, Spell>>>();
  const rows: Counted[] = [];
  for (const item of items) {
    if (item.check) continue;
    const row = countedOf(item);
    let alike: Counted[] = [];
    if (row.isCall) {
      const byAgent = getOrAdd(
        getOrAdd(spells, row.standing, () => new Map()),
        row.format,
        () => new Map(),
      );
      let spell: Spell | undefined = byAgent.get(row.agent);
      if (spell?.first.policy !== row.policy || spell.first.key !== row.key)
        byAgent.set(row.agent, (spell = { first: row, byTool: new Map() }));
      if (row.reason === undefined && !row.approval && row.time !== undefined)
        alike = getOrAdd(spell.byTool, row.tool, () => []);
    }
    const same = alike.find((other) => isSameCall(other, row));
    if (same) [same.count, same.until] = [same.count + 1, row.time];
    else {
      alike.push(row);
      rows.push(row);
    }
  }
  return rows;
}

const isSameCall = (a: Counted, b: Counted): boolean =>
  a.outcome === b.outcome &&
  a.signer === b.signer &&
  a.isChained === b.isChained &&
  a.isOnChainLane === b.isOnChainLane;

export function lastTimeOf(rows: readonly Counted[]): number | undefined {
  const last = rows.reduce((latest, { until = -Infinity }) => Math.max(latest, until), -Infinity);
  return last > -Infinity ? last : undefined;
}

function countedOf(item: Item): Counted {
  const link = item.entries[0]?.summary?.link;
  const approval = TRAITS.approval(item) || undefined;
  return {
    count: 1,
    isCall: item.kind === 'call',
    standing: TRAITS.standing(item),
    time: item.time,
    until: item.time,
    outcome: item.outcome,
    format: TRAITS.format(item),
    agent: TRAITS.agent(item),
    tool: TRAITS.tool(item),
    policy: TRAITS.policy(item),
    key: TRAITS.key(item),
    signer: TRAITS.signer(item),
    reason: isRefusal(item) ? TRAITS.reason(item) : undefined,
    approval,
    approver: approval ? TRAITS.approver(item) : '',
    isChained: link?.isChained === true,
    isOnChainLane: link !== undefined && link.isChained && (link.chain !== undefined || !item.agent),
  };
}
