import { getOrAdd } from '../collections';
import { anyOf, unescapeOnce } from '../text/logLines';
import { rulePlace } from '../policies/ruleText';
import type { Item } from './items';

const MOST_WORDS = 16;
/** A shorter word would turn up by chance in every digest and id. */
const SHORTEST_ID = 8;

export interface SearchWord {
  /** Looks at what is known of a row without reading its arguments or results. */
  isInRow(item: Item): boolean;
  isInText(text: string): boolean;
}

export function searchWords(search: string | undefined): SearchWord[] {
  return (search?.match(/\S+/g) ?? []).slice(0, MOST_WORDS).map((word) => {
    const pattern = anyOf([word], 'i');
    const has = (text: string | undefined): boolean => text !== undefined && pattern.test(text);
    const known = new Map<string | undefined, boolean>();
    const hasCode = (code: string | undefined): boolean => getOrAdd(known, code, () => has(code));
    const hasId = word.length >= SHORTEST_ID ? has : undefined;
    return {
      isInRow: (item) => mentions(item, has, hasCode) || (hasId !== undefined && mentionsId(item, hasId)),
      // The user searches for what the view shows, and JSON can spell any character as an escape.
      isInText: (text) => has(text) || (text.includes('\\') && has(unescapeOnce(text))),
    };
  });
}

type TextTest = (text: string | undefined) => boolean;

function mentions(item: Item, has: TextTest, hasCode: TextTest): boolean {
  const { title, agent, reason, flag, outcome, basis, verdict, activity, entries } = item;
  return (
    has(title) ||
    has(agent) ||
    has(reason) ||
    has(flag) ||
    hasCode(outcome) ||
    hasCode(basis) ||
    hasCode(verdict) ||
    (activity?.isStop === true && hasCode('stopped')) ||
    activity?.rules?.some(has) === true ||
    item.rules?.some((rule) => hasCode(rule.name) || hasCode(rulePlace(rule)) || hasCode(rule.text)) === true ||
    entries.some(({ summary }, index) => has(summary?.glimpse) || (index > 0 && has(summary?.call.reason)))
  );
}

function mentionsId({ id, run, activity, entries }: Item, has: TextTest): boolean {
  return (
    has(id) ||
    has(run) ||
    activity?.recordIds?.some(has) === true ||
    entries.some(({ summary }) => has(summary?.receiptId) || has(summary?.resultDigest))
  );
}
