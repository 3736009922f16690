// Which receipts belong together. Pipelock signs no name for a chain, and many logs call their session "proxy".
import { getOrAdd } from '../../collections';
import { rankOf } from '../../model/witnesses';
import type { ChainNode } from '../../verify/chainLinks';
import { trailOf } from './trail';

/** How many chains are searched for the one that a stretch continues. */
export const RECENT_CHAINS = 16;

const kindOf = ({ record }: ChainNode): string => trailOf(record).kind;
const runOf = ({ record }: ChainNode): string | undefined => trailOf(record).run;
const seqOf = (node: ChainNode | undefined): number => node?.link.seq ?? 0;

/** The key and the version, which no unsigned member can change. */
function writerOf({ record }: ChainNode): string {
  const { attempt } = record.summary;
  return `${trailOf(record).kind} ${attempt?.heldBy ?? attempt?.claim.fingerprint}`;
}

/**
 * Linked receipts are one chain, up to a change of key. A stretch whose start is absent continues the chain that has
 * its signed run, or else an earlier one of its key. An entry's session is unsigned, so it can choose among those
 * chains, but only signed sessions can keep a stretch apart from them all.
 */
export function tellChainsApart(nodes: readonly ChainNode[]): ChainNode[][] {
  const isFirst = (node: ChainNode): boolean =>
    !node.predecessor || node.link.restartsCount === true || kindOf(node.predecessor) !== kindOf(node);
  const chains: ChainNode[][] = [];
  const byRun = new Map<string, ChainNode[]>();
  const bySession = new Map<string, ChainNode[][]>();
  const byWriter = new Map<string, { chain: ChainNode[]; signed?: string }[]>();
  for (const first of nodes.filter(isFirst).sort((a, b) => seqOf(a) - seqOf(b))) {
    const stretch = [first];
    for (const { successors } of stretch) for (const next of successors) if (!isFirst(next)) stretch.push(next);
    const writer = writerOf(first);
    const ofSessions = sessionsOf(stretch).map((session) => getOrAdd(bySession, `${writer} ${session}`, () => []));
    const startsLate = first.link.previous && !first.predecessor && !first.link.restartsCount;
    const candidates = ofSessions.flatMap((earlier) => earlier.slice(-RECENT_CHAINS));
    const { signed } = sessionNamedBy(stretch);
    const ofWriter = getOrAdd(byWriter, writer, () => []);
    const others = ofWriter
      .slice(-RECENT_CHAINS)
      .flatMap((other) => (mayBeOneSession(signed, other.signed) ? [other.chain] : []));
    const continued =
      startsLate &&
      (byRun.get(`${writer} ${runOf(first)}`) ?? nearestBefore(first, candidates) ?? nearestBefore(first, others));
    const chain = continued || [];
    if (!continued) for (const list of [chains, ...ofSessions]) list.push(chain);
    if (!continued && !isPerRun(signed)) ofWriter.push({ chain, signed });
    for (const node of stretch) chain.push(node);
    for (const run of new Set(stretch.map(runOf))) if (run) byRun.set(`${writer} ${run}`, chain);
  }
  return chains;
}

export function mayBeOneSession(signed: string | undefined, other: string | undefined): boolean {
  return !isPerRun(signed) && (!signed || !other || signed === other);
}

/** Receipts outside any log count as one session, unless they signed that theirs holds a single run. */
function sessionsOf(stretch: readonly ChainNode[]): string[] {
  const { signed } = sessionNamedBy(stretch);
  const stated = stretch[0] && trailOf(stretch[0].record).entry?.session;
  return [...new Set([signed, stated ?? (isPerRun(signed) ? undefined : '')])].filter((name) => name !== undefined);
}

/** Among the chains that stop below its counter: the nearest above it in its file, or else the one that got furthest. */
function nearestBefore(first: ChainNode, chains: ChainNode[][]): ChainNode[] | undefined {
  const { file, position } = first.record;
  const placeOf = (chain: ChainNode[]): number => {
    const last = chain.at(-1)?.record;
    return last?.file === file && last.position < position ? last.position : -1;
  };
  return chains
    .filter((chain) => seqOf(chain.at(-1)) < seqOf(first))
    .sort((a, b) => placeOf(a) - placeOf(b) || seqOf(a.at(-1)) - seqOf(b.at(-1)))
    .at(-1);
}

export function isPerRun(session = ''): boolean {
  return /\.run\.[0-9a-f]+$/.test(session);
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
