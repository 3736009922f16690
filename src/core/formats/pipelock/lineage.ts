// Which receipts belong together. Pipelock signs no name for a chain, and many logs call their session "proxy".
import { getOrAdd } from '../../collections';
import { rankOf } from '../../model/witnesses';
import type { ChainNode } from '../../verify/chainLinks';
import { trailOf } from './trail';

/** How many chains are searched for the one that a stretch continues. */
const RECENT_CHAINS = 16;

const kindOf = ({ record }: ChainNode): string => trailOf(record).kind;
const seqOf = (node: ChainNode | undefined): number => node?.link.seq ?? 0;

/** The key and the version, which no unsigned member can change. */
function writerOf({ record }: ChainNode): string {
  const { attempt } = record.summary;
  return `${trailOf(record).kind} ${attempt?.heldBy ?? attempt?.claim.fingerprint}`;
}

/**
 * Linked receipts are one chain, up to a change of key. A stretch whose start is absent continues the chain that has
 * its signed run, or else an earlier one of its key and session, preferably in its own file.
 */
export function tellChainsApart(nodes: readonly ChainNode[]): ChainNode[][] {
  const isFirst = (node: ChainNode): boolean =>
    !node.predecessor || node.link.restartsCount === true || kindOf(node.predecessor) !== kindOf(node);
  const chains: ChainNode[][] = [];
  const byRun = new Map<string, ChainNode[]>();
  const bySession = new Map<string, ChainNode[][]>();
  const runOf = (node: ChainNode): string | undefined =>
    trailOf(node.record).run && `${writerOf(node)} ${trailOf(node.record).run}`;
  const sessionOf = (node: ChainNode): ChainNode[][] =>
    getOrAdd(bySession, `${writerOf(node)} ${trailOf(node.record).entry?.session}`, () => []);
  const continued = (first: ChainNode): ChainNode[] | undefined => {
    const earlier = sessionOf(first)
      .slice(-RECENT_CHAINS)
      .filter((chain) => seqOf(chain.at(-1)) < seqOf(first));
    const { file, position } = first.record;
    const isAbove = (chain: ChainNode[]): boolean =>
      chain.at(-1)?.record.file === file && (chain.at(-1)?.record.position ?? 0) < position;
    const nearest = earlier
      .filter(isAbove)
      .sort((a, b) => (a.at(-1)?.record.position ?? 0) - (b.at(-1)?.record.position ?? 0));
    return (
      byRun.get(runOf(first) ?? '') ??
      nearest.at(-1) ??
      earlier.sort((a, b) => seqOf(a.at(-1)) - seqOf(b.at(-1))).at(-1)
    );
  };
  for (const first of nodes.filter(isFirst).sort((a, b) => seqOf(a) - seqOf(b))) {
    const stretch = [first];
    for (const { successors } of stretch) for (const next of successors) if (!isFirst(next)) stretch.push(next);
    const chain = (first.link.previous && !first.predecessor && !first.link.restartsCount && continued(first)) || [];
    if (chain.length === 0) {
      chains.push(chain);
      sessionOf(first).push(chain);
    }
    for (const node of stretch) {
      const previous = chain[chain.push(node) - 2];
      const { run } = trailOf(node.record);
      if (run && run !== (previous && trailOf(previous.record).run)) byRun.set(runOf(node) ?? '', chain);
    }
  }
  return chains;
}

/** Paths along the v1 links, through any change of key. At a fork, the branch of best standing keeps the path. */
export function pathsThrough(nodes: readonly ChainNode[]): ChainNode[][] {
  const isV1 = (node: ChainNode | undefined): boolean => node !== undefined && kindOf(node) === 'v1';
  const paths = nodes.filter((node) => isV1(node) && !isV1(node.predecessor)).map((first) => [first]);
  for (const path of paths) {
    for (const { successors } of path) {
      const [next, ...others] = successors.filter(isV1).sort((a, b) => rankOf(b.record) - rankOf(a.record));
      if (next) path.push(next);
      for (const other of others) paths.push([other]);
    }
  }
  return paths;
}

/** The recorder session that a path's opens signed, or else the one that its last entry states. */
export function sessionNamedBy(path: readonly ChainNode[]): { signed?: string; stated?: string } {
  const open = path.findLast(({ record }) => trailOf(record).control?.session && rankOf(record) > 0);
  const last = path.at(-1);
  return { signed: open && trailOf(open.record).control?.session, stated: last && trailOf(last.record).entry?.session };
}
