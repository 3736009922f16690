// The members of the JSON output that give totals, and that let the next run take it as a baseline.
import { talliesOf, type Counted } from '../audit/tallies';
import { totalOf } from '../audit/words';
import { groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import type { Entry } from '../model/evidence';
import type { Item } from '../timeline/items';
import { callIdOf } from '../timeline/randomSample';
import type { ChainSummary } from '../timeline/view';
import { castOf, isLone, knownChainOf } from '../verify/knownChains';

export function auditJson(
  { entries, chains, continuity }: Inspection,
  items: readonly Item[],
  summaries: readonly ChainSummary[],
): object {
  const tallies = talliesOf(items);
  const { agents, policies } = castOf(entries);
  const countsOf = (calls: Counted[]) =>
    Object.fromEntries(
      [...groupBy(calls, ({ outcome }) => outcome)].map(([outcome, rows]) => [outcome, totalOf(rows)]),
    );
  return {
    outcomes: Object.fromEntries(tallies.map(({ standing, calls }) => [standing, countsOf(calls)])),
    denials: tallies.flatMap(({ standing, byReason }) =>
      byReason.map(([reason, rows]) => ({ standing, reason: reason || null, count: totalOf(rows) })),
    ),
    agents,
    policies,
    chains: chains.map((chain, at) => ({ ...summaries[at], ...knownChainOf(chain) })),
    // Carried forward, or a chain that rested for one period would be free to start afresh in the next.
    idleChains: continuity?.chains.flatMap(({ fate, known }) => (fate === 'idle' && !isLone(known) ? known : [])),
    baseline: continuity && {
      file: continuity.baseline.label,
      generatedAt: continuity.baseline.generatedAt,
      chains: continuity.chains.map(({ known: { name, head }, fate }) => ({ name, head, fate })),
      came: continuity.came,
      went: continuity.went,
    },
  };
}

/** For each receipt, the call that it tells of. A decision and its result have one id, as they have one row. */
export function callsOfReceipts(items: readonly Item[]): (entry: Entry) => object {
  const rows = new Map<Entry, Item>();
  for (const item of items) if (!item.check) for (const entry of item.entries) rows.set(entry, item);
  return (entry) => {
    const [row, own] = [rows.get(entry.copyOf ?? entry), entry.summary?.call];
    // An unsigned export that was joined to the row does not speak for the receipt.
    const outcome = row?.basis === 'signed' ? row.outcome : own?.outcome;
    return { id: row ? callIdOf(row) : entry.id, agent: own?.agent ?? null, outcome: outcome ?? null };
  };
}
