// Follows links across all the evidence. Links are signed and the order of records is not, so order plays no part.
import { groupBy } from '../collections';
import { isLinked, type EvidenceRecord, type LinkedRecord } from '../model/evidence';
import type { ChainLink } from '../model/receipt';
import type { Check } from '../model/verdict';
import { rankOf } from '../model/witnesses';

/** One receipt, however many times it was supplied. */
export interface ChainNode {
  /** The copy with the best standing, which speaks for the rest. */
  record: LinkedRecord;
  link: ChainLink;
  copies: LinkedRecord[];
  predecessor?: ChainNode;
  /** The format's finding, where the link is to one of the predecessor's aliases. */
  aliasCheck?: Check;
  successors: ChainNode[];
}

/** Receipts that are joined by links, in an order in which each follows its predecessor. */
export interface Stretch {
  nodes: ChainNode[];
  first: ChainNode;
  last: ChainNode;
  /** Where it begins and ends among the chain's other stretches: by counter, or else by signed time. */
  from: number;
  to: number;
}

/** `records` are of one format. */
export function linkRecords(records: readonly EvidenceRecord[]): ChainNode[] {
  const receiptOf = ({ summary: { link, identity } }: LinkedRecord): string => (link.isClaimed ? link.hash : identity);
  const nodes = [...groupBy(records.filter(isLinked), receiptOf).values()].map((copies): ChainNode => {
    const record = copies.reduce((best, copy) => (weightOf(copy) > weightOf(best) ? copy : best));
    return { record, link: record.summary.link, copies, predecessor: undefined, successors: [] };
  });
  const byHash = new Map<string, ChainNode>();
  for (const node of nodes) for (const { summary } of node.copies) byHash.set(summary.link.hash, node);
  for (const node of nodes) node.predecessor = byHash.get(node.link.previous ?? '');
  const byAlias = aliasesAmong(new Set(nodes.filter(dangles).map(({ link }) => link.previous)), nodes);
  for (const node of nodes) {
    const alias = node.predecessor ? undefined : byAlias.get(node.link.previous ?? '');
    if (alias) [node.predecessor, node.aliasCheck] = [alias.node, alias.check];
    // A first push would reserve room for sixteen more, and nearly every node has just one.
    if (node.predecessor?.successors.length === 0) node.predecessor.successors = [node];
    else node.predecessor?.successors.push(node);
  }
  return nodes;
}

function weightOf(record: LinkedRecord): number {
  return rankOf(record) * 2 + Number(!record.summary.link.isClaimed);
}

function aliasesAmong(wanted: ReadonlySet<ChainLink['previous']>, nodes: readonly ChainNode[]) {
  const found = new Map<string, { node: ChainNode; check: Check }>();
  for (const node of wanted.size > 0 ? nodes : []) {
    for (const { hash, check } of node.copies.flatMap(({ summary }) => summary.link.aliases ?? [])) {
      if (wanted.has(hash)) found.set(hash, { node, check });
    }
  }
  return found;
}

/** The nodes of each chain. In a format without chain ids, that is all of them together. */
export function byChain(nodes: readonly ChainNode[]): ChainNode[][] {
  return [...groupBy(nodes, ({ link }) => link.chain?.id ?? '').values()];
}

export function orderIn(chain: readonly ChainNode[]): (node: ChainNode) => number {
  const isNumbered = chain.every(({ link }) => link.seq !== undefined);
  return ({ link, record }) => (isNumbered ? link.seq : record.summary.issuedAt) ?? 0;
}

/** Oldest first. Ties go to a stretch whose start is here, and then by hash, so that no file's order decides. */
export function stretchesOf(chain: readonly ChainNode[]): Stretch[] {
  const orderOf = orderIn(chain);
  const id = chain[0]?.link.chain?.id;
  const isHere = (node: ChainNode | undefined): boolean => node !== undefined && node.link.chain?.id === id;
  // Where a stretch forks, its end is that of the branch with the best standing.
  const isLater = (a: ChainNode, b: ChainNode): boolean =>
    (rankOf(a.record) - rankOf(b.record) || orderOf(a) - orderOf(b) || (a.link.hash > b.link.hash ? 1 : -1)) > 0;
  const stretches = chain
    .filter(({ predecessor }) => !isHere(predecessor))
    .map((first): Stretch => {
      const nodes = [first];
      for (const { successors } of nodes) for (const next of successors) if (isHere(next)) nodes.push(next);
      const last = nodes.filter(({ successors }) => !successors.some(isHere)).reduce((a, b) => (isLater(b, a) ? b : a));
      return { nodes, first, last, from: orderOf(first), to: orderOf(last) };
    });
  const rank = ({ first }: Stretch): string => `${Number(dangles(first))}${first.link.hash}`;
  return stretches.sort((a, b) => a.from - b.from || (rank(a) < rank(b) ? -1 : 1));
}

/** Whether it links to a receipt that is not here. */
export function dangles({ link, predecessor }: ChainNode): boolean {
  return Boolean(link.previous) && !predecessor;
}
