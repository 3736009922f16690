import type { ChainLink } from '../formats/receipt';
import { fail, note, pass, type Check } from '../verdict';
import { isAuthentic, nameOf, type Entry, type FileCheck } from './evidence';

export type Linked = Entry & { summary: { link: ChainLink } };

export interface Chain {
  name: string;
  length: number;
  first: Linked;
  last: Linked;
}

export function isLinked(entry: Entry): entry is Linked {
  return entry.summary?.link !== undefined;
}

export const LINK_HOLDS = pass('chain', 'It links to the receipt before it.');
export const STARTS_CHAIN = pass('chain', 'It starts a chain.');

export function startsEarlier({ summary }: Linked): Check {
  return note('chain', 'Its predecessor was not supplied, so the chain is checked from here on.', summary.link.at);
}

export function followsAltered(entry: Linked, before: Entry): Check {
  return note(
    'chain',
    `Its link does not match ${nameOf(before, entry)}, which is itself invalid.`,
    entry.summary.link.at,
  );
}

/** Nothing inside a chain reveals a removed tail. Only a head that was kept elsewhere does. */
export function checkHeads(heads: readonly string[], entries: readonly Entry[], chains: readonly Chain[]): FileCheck[] {
  const lasts = new Set(chains.map(({ last }) => last.summary.link.hash));
  return heads.map((head) => {
    const found =
      entries.find((entry) => entry.summary?.link?.hash === head && isAuthentic(entry)) ??
      entries.find((entry) => entry.summary?.link?.hash === head);
    if (!found)
      return fail('expected_head', `No receipt has the expected head ${head}: the chain was cut short or replaced.`);
    const origin = found;
    return lasts.has(head)
      ? { ...pass('expected_head', `The chain ends at the expected head, ${nameOf(found)}.`), origin }
      : { ...note('expected_head', `The expected head is ${nameOf(found)}, and the chain goes on after it.`), origin };
  });
}
