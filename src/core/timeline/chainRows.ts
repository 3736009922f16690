// The rows that stand between calls, where a chain has a hole or a fault.
import type { Entry } from '../model/evidence';
import { isProblem, type Check } from '../model/verdict';
import { plural } from '../text/visible';
import type { Hole } from '../verify/holes';
import type { Item } from './items';

export const holeRowOf = (next: Entry): string => `b${next.id}`;

export function chainRowsBefore({ entries, agent, run }: Item, holeBefore: ReadonlyMap<Entry, Hole>): Item[] {
  return entries.flatMap((entry) => {
    const hole = holeBefore.get(entry);
    const check = hole?.check ?? entry.checks.find(isChainFault);
    if (!check) return [];
    const title = !hole
      ? titleOf(check)
      : hole.missing
        ? `${plural(hole.missing, 'receipt')} missing`
        : 'Receipts missing';
    return {
      id: holeRowOf(entry),
      kind: hole ? 'hole' : 'break',
      title,
      entries: [entry],
      agent,
      run,
      reason: check.message,
      check,
    };
  });
}

function isChainFault(check: Check): boolean {
  return check.code === 'chain_start' || ((check.code === 'chain' || check.code === 'seq') && isProblem(check));
}

function titleOf({ code, state }: Check): string {
  if (code === 'chain_start') return 'The chain now starts here';
  return state === 'fail' ? 'The chain breaks here' : 'The chain cannot be followed here';
}
