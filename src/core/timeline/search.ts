import type { Item } from './items';

/** A test for the items that hold every word of a search. */
export function searchFor(search: string | undefined): (item: Item) => boolean {
  const words = (search?.match(/\S+/g) ?? [])
    .slice(0, 16)
    .map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i'));
  return (item) => words.every((word) => mentions(item, word));
}

function mentions({ title, agent, run, reason, flag, outcome, activity, entries }: Item, word: RegExp): boolean {
  const has = (text: string | undefined): boolean => text !== undefined && word.test(text);
  // Short words would turn up by chance in every digest and id.
  const mayBeId = word.source.length >= 8;
  return (
    has(title) ||
    has(agent) ||
    has(reason) ||
    has(flag) ||
    has(outcome) ||
    has(activity?.arguments) ||
    has(activity?.result) ||
    (mayBeId && has(run)) ||
    entries.some(
      ({ summary, disclosures }) =>
        has(summary?.glimpse) ||
        disclosures?.some(({ value }) => has(value)) ||
        (mayBeId && (has(summary?.receiptId) || has(summary?.resultDigest))),
    )
  );
}
