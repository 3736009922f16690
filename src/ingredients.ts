// What a timeline is made of. The extension host edits and stores it, and the engine verifies and describes it.
import { sha256Hex } from './core/bytes';
import { uniqueBy } from './core/collections';
import type { Request } from './core/intake/collectInputs';
import type { Input } from './core/intake/inputs';

export interface Evidence extends Request {
  /** The fingerprints of the sample's keys and authorities that the user trusts for this timeline alone. */
  sampleTrust?: string[];
  /** What was stored of this timeline could not be read, so there is no verdict until the user accepts that. */
  isLost?: boolean;
}

type Member = keyof Evidence;

/** An input can be megabytes of text, and is named again for every report of progress. */
const inputHashes = new WeakMap<Input, string>();

/** Names one item of a list, or with no item the whole member. Views pass it back to remove the ingredient. */
export function ingredientId(member: Member, item?: Input | string): string {
  if (typeof item !== 'object') return item === undefined ? member : `${member} ${item}`;
  if (!inputHashes.has(item)) inputHashes.set(item, sha256Hex(JSON.stringify(item)));
  return `${member} ${inputHashes.get(item)}`;
}

/** Lists are joined, and of anything else the later value stands. */
export function merged(evidence: Evidence, more: Partial<Evidence>): Evidence {
  const joined = membersOf(more).map(([member, value]) => {
    if (!Array.isArray(value)) return [member, value];
    const items = [...((evidence[member] ?? []) as (Input | string)[]), ...value];
    return [member, uniqueBy(items, (item) => JSON.stringify(item))];
  });
  return tidied({ ...evidence, ...Object.fromEntries(joined) });
}

export function without(evidence: Evidence, id: string): Evidence {
  const left = membersOf(evidence)
    .filter(([member]) => ingredientId(member) !== id)
    .map(([member, value]) => [
      member,
      Array.isArray(value) ? value.filter((item) => ingredientId(member, item) !== id) : value,
    ]);
  return tidied(Object.fromEntries(left));
}

/** Without empty lists, since an empty list of responses would say that responses were supplied. */
function tidied(evidence: Partial<Evidence>): Evidence {
  const filled = membersOf(evidence).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return { inputs: [], ...Object.fromEntries(filled) };
}

function membersOf(evidence: Partial<Evidence>) {
  return Object.entries(evidence).filter(([, value]) => value !== undefined) as [Member, Evidence[Member]][];
}
