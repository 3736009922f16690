import type { Query } from '../../src/protocol';

/** A change that lifts every filter. Grouping hides nothing, so it stays. */
export const NO_FILTERS: Record<Exclude<keyof Query, 'groupBy'>, undefined> = {
  search: undefined,
  deniedOnly: undefined,
  outcome: undefined,
  verdict: undefined,
  tool: undefined,
  agent: undefined,
  response: undefined,
  marks: undefined,
  range: undefined,
  where: undefined,
  sample: undefined,
  rule: undefined,
};

/** Drops unset members and sorts the rest, so that equal queries have equal JSON. */
export function refine(query: Query, change: Query): Query {
  const members = Object.entries({ ...query, ...change });
  const isSet = ([name, value]: [string, unknown]) =>
    value !== undefined && value !== false && !(name === 'search' && value === '');
  return Object.fromEntries(members.filter(isSet).sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function isFiltered(query: Query): boolean {
  return Object.keys(query).some((name) => name in NO_FILTERS);
}
