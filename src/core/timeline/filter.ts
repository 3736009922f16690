import { getOrAdd } from '../collections';
import { isDenial } from '../model/calls';
import { visible } from '../text/visible';
import type { Item } from './items';
import { NAME_LENGTH } from './rows';
import { searchFor } from './search';
import type { Query } from './view';

/** The items that a query leaves, in their order. The editor and the command line both filter with this. */
export function filterItems(items: readonly Item[], query: Query): Item[] {
  const { deniedOnly, outcome, verdict, tool, agent, response, range, search } = query;
  const [isTool, isAgent, isFound] = [nameTest(tool), nameTest(agent), searchFor(search)];
  return items.filter(
    (item) =>
      (!deniedOnly || isRefusal(item)) &&
      (!outcome || item.outcome === outcome) &&
      (!verdict || item.verdict === verdict) &&
      (!response || item.response === response) &&
      isTool(item.title) &&
      isAgent(item.agent) &&
      (!range || (item.time !== undefined && item.time >= range.from && item.time <= range.to)) &&
      isFound(item),
  );
}

/** A denied call, or a block that ended a whole run. */
export function isRefusal({ outcome, activity }: Item): boolean {
  return isDenial(outcome) || Boolean(activity?.isStop);
}

/** A name may be given as the evidence has it, or as a row shows it: shortened, with hidden characters escaped. */
function nameTest(wanted: string | undefined): (name: string | undefined) => boolean {
  if (!wanted) return () => true;
  const known = new Map<string, boolean>();
  return (name) =>
    name !== undefined && getOrAdd(known, name, () => name === wanted || visible(name, NAME_LENGTH) === wanted);
}
