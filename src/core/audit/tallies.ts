import { groupBy } from '../collections';
import type { Outcome } from '../model/calls';
import { isRefusal } from '../timeline/filter';
import type { Item } from '../timeline/items';
import type { Approval, Standing } from '../timeline/narrowing';
import { TRAITS } from '../timeline/traits';
import { largestFirst } from './words';

/** A row's traits, read once. The overview goes over every row a dozen times, and a row's own data lies scattered. */
export interface Counted {
  isCall: boolean;
  standing: Standing;
  time?: number;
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
  const groups = groupBy(items.filter(({ check }) => !check).map(countedOf), ({ standing }) => standing);
  return ORDER.flatMap((standing) => {
    const rows = groups.get(standing);
    if (!rows) return [];
    const [calls, refusals] = [rows.filter(({ isCall }) => isCall), rows.filter(({ reason }) => reason !== undefined)];
    return { standing, rows, calls, refusals, byReason: largestFirst(groupBy(refusals, ({ reason }) => reason)) };
  });
}

function countedOf(item: Item): Counted {
  const link = item.entries[0]?.summary?.link;
  const approval = TRAITS.approval(item) || undefined;
  return {
    isCall: item.kind === 'call',
    standing: TRAITS.standing(item),
    time: item.time,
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
