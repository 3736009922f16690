import { getOrAdd } from '../collections';
import { isDenial } from '../model/calls';
import { visible } from '../text/visible';
import type { Item } from './items';
import { Ration } from './ration';
import { bodiesOf, hasBodies, marksOfItem } from './rowContent';
import { NAME_LENGTH } from './rows';
import { searchWords } from './search';
import type { Query } from './view';

/** The items that a query leaves, in their order. The editor and the command line both filter with this. */
export function filterItems(items: readonly Item[], query: Query, ration = new Ration()): Item[] {
  const { deniedOnly, outcome, verdict, tool, agent, response, range } = query;
  const [isTool, isAgent, hasContent] = [nameTest(tool), nameTest(agent), contentTest(query, ration)];
  return items.filter(
    (item) =>
      (!deniedOnly || isRefusal(item)) &&
      (!outcome || item.outcome === outcome) &&
      (!verdict || item.verdict === verdict) &&
      (!response || item.response === response) &&
      (!query.rule || item.rules?.some(({ id }) => id === query.rule?.id)) &&
      isTool(item.title) &&
      isAgent(item.agent) &&
      (!range || (item.time !== undefined && item.time >= range.from && item.time <= range.to)) &&
      hasContent(item),
  );
}

/** A denied call, or a stop that ended a whole run. */
export function isRefusal({ outcome, activity }: Item): boolean {
  return isDenial(outcome) || Boolean(activity?.isStop);
}

/** Comes last among the tests, since it may have to read a row's response. */
function contentTest({ search, marks }: Query, ration: Ration): (item: Item) => boolean {
  const words = searchWords(search);
  const hasMarks = (item: Item): boolean => {
    const found = marks && marksOfItem(item);
    return !marks || (found !== undefined && (marks === 'any' || found[marks] > 0));
  };
  const holdsAll = (item: Item): boolean => {
    const rest = words.filter((word) => !word.isInRow(item));
    const bodies = rest.length > 0 ? bodiesOf(item) : [];
    return rest.every((word) => bodies.some(word.isInText)) && hasMarks(item);
  };
  return (item) => {
    const isInRow = words.every((word) => word.isInRow(item));
    if (!hasBodies(item)) return isInRow && hasMarks(item);
    return (isInRow && !marks) || ration.passes(item, holdsAll);
  };
}

/** A name may be given as the evidence has it, or as a row shows it: shortened, with hidden characters escaped. */
function nameTest(wanted: string | undefined): (name: string | undefined) => boolean {
  if (!wanted) return () => true;
  const known = new Map<string, boolean>();
  return (name) =>
    name !== undefined && getOrAdd(known, name, () => name === wanted || visible(name, NAME_LENGTH) === wanted);
}
