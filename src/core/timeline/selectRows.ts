import type { Inspection } from '../inspection/inspector';
import { filterItems } from './filter';
import type { Item } from './items';
import type { Ration } from './ration';
import { drawSample } from './randomSample';
import { traitTest } from './traits';
import type { Query } from './view';

/** The rows that a whole query gives: the same on screen, on the command line and in work papers. */
export function selectRows(items: readonly Item[], query: Query, inspection: Inspection, ration?: Ration): Item[] {
  const { where, sample } = query;
  const left = filterItems(where ? items.filter(traitTest(where, inspection)) : items, query, ration);
  return sample ? drawSample(left, sample) : left;
}
