import type { ChainLink } from '../model/receipt';
import { fail, note, pass, unchecked, type Check } from '../model/verdict';
import { indexBy, isObscured, nameOf, type Entry, type FileCheck } from '../model/evidence';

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

export function byLinkHash({ summary: a }: Linked, { summary: b }: Linked): number {
  return a.link.hash < b.link.hash ? -1 : Number(a.link.hash > b.link.hash);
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
  if (heads.length === 0) return [];
  const lasts = new Set(chains.map(({ last }) => last.summary.link.hash));
  const byHash = indexBy(entries, (entry) => entry.summary?.link?.hash);
  const mayBeHidden = entries.some((entry) => isObscured(entry) && !entry.summary?.link?.isClaimed);
  return heads.map((head) => {
    const origin = byHash.get(head);
    if (!origin) {
      return mayBeHidden
        ? unchecked('expected_head', `No receipt has the expected head ${head}, but some here cannot be hashed.`)
        : fail('expected_head', `No receipt has the expected head ${head}: the chain was cut short or replaced.`);
    }
    return lasts.has(head)
      ? { ...pass('expected_head', `The chain ends at the expected head, ${nameOf(origin)}.`), origin }
      : { ...note('expected_head', `The expected head is ${nameOf(origin)}, and the chain goes on after it.`), origin };
  });
}
