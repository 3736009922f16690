// A row's arguments and results, which can be long and may have to be read from a file.
import { readRange, unlessUnreadable } from '../sources/source';
import { addMarks, marksInBody, type Marks } from '../text/markCounts';
import type { Item } from './items';

/** A larger response is neither searched nor counted, since reading it would hold up every other question. */
const LARGEST_READ = 16 * 1024 * 1024;

export function hasBodies({ activity, entries, responseFile, check }: Item): boolean {
  if (check) return false;
  return Boolean(activity ?? responseFile) || entries.some(({ disclosures }) => disclosures?.length);
}

export function bodiesOf({ activity, entries, responseFile: file }: Item): string[] {
  const response = file && file.size <= LARGEST_READ && unlessUnreadable('', () => readRange(file).toString());
  const disclosed = entries.flatMap(({ disclosures = [] }) => disclosures.map(({ value }) => value));
  return [activity?.arguments, activity?.result, ...disclosed, response].filter((text) => typeof text === 'string');
}

const counted = new WeakMap<Item, Marks | undefined>();

export function marksOfItem(item: Item): Marks | undefined {
  if (item.check) return undefined;
  // A run's export repeats the arguments of the receipt that it is joined to, and so does a receipt that continues it.
  const ofReceipts = item.activity
    ? undefined
    : item.entries
        .map(({ summary }, at) => (at > 0 && summary?.call.continues ? undefined : summary?.marks))
        .reduce(addMarks, undefined);
  if (!hasBodies(item)) return ofReceipts;
  if (!counted.has(item)) counted.set(item, bodiesOf(item).map(marksInBody).reduce(addMarks, ofReceipts));
  return counted.get(item);
}
