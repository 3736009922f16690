// Which stretches here are those of a chain that an earlier report knew.
import { getOrAdd, groupBy } from '../collections';
import { formatNamed } from '../formats';
import type { Baseline, KnownChain } from '../model/baseline';
import type { LinkedRecord } from '../model/evidence';
import { visible } from '../text/visible';
import type { Chain } from './chains';
import type { Candidates, Run } from './followKnownChain';
import { isLone, thumbprintOf } from './knownChains';

/** One stretch that nothing explains already lowers the verdict, so a few are enough to look at. */
const MOST_RUNS = 32;

const runsOf = (chains: readonly Chain[] = []): Run[] => chains.flatMap(({ stretches }) => stretches);
const keysOf = ({ records }: Run) => [...new Set(records.map(thumbprintOf))];
const isStart = ({ first }: Run): boolean => !first.summary.link.previous || first.summary.link.restartsCount === true;

/** `joined` are the first receipts of the stretches that reach a known head. */
export function matchRuns(baseline: Baseline, chains: readonly Chain[], joined: ReadonlySet<LinkedRecord>) {
  const isLoose = ({ first }: Run): boolean => !joined.has(first);
  const kinds = groupBy(chains, ({ format, first }) =>
    formatNamed(format).chains.startsWithEveryRun
      ? 'many to a key'
      : first.summary.link.chain
        ? 'named'
        : 'one to a key',
  );
  const [named, crowded] = [kinds.get('named') ?? [], kinds.get('many to a key') ?? []];
  const byId = groupBy(runsOf(named), ({ first: { summary } }) => `${summary.format} ${summary.link.chain?.id}`);
  const byName = groupBy(runsOf(named), ({ first }) => visible(first.summary.link.chain?.name ?? '', 80));
  const byFirstHash = groupBy(runsOf(crowded), ({ first }) => first.summary.link.hash);
  const crowdedFormats = new Set(crowded.map(({ format }) => format));
  const resumedUnder = indexByKey(runsOf(crowded).filter((run) => isLoose(run) && !isStart(run)));

  const unnamed = runsOf(kinds.get('one to a key'));
  // A key that continues one of its logs may also begin another.
  const continuing = new Set(unnamed.flatMap((run) => (isLoose(run) ? [] : keysOf(run))));
  const logs = unnamed.filter((run) => isLoose(run) && !(isStart(run) && continuing.has(thumbprintOf(run.first))));
  const logsUnder = indexByKey(logs);
  const linkedUnder = indexByKey(logs.filter((run) => !isStart(run) || run.records.length > 1));

  // A report from release 0.1 gives a chain's name alone, so it goes by that or else by any of the report's keys.
  const goesByName = ({ keys, name, lastSeq }: KnownChain) => !keys && (lastSeq !== undefined || byName.has(name));
  const ownerOf = (known: KnownChain): string =>
    goesByName(known) ? known.name : `${known.format} ${known.chainId ?? known.keys?.join()}`;
  const byOwner = groupBy(baseline.chains, ownerOf);

  const keysIn = new Map<Run, (string | undefined)[]>();
  /** Installations can share a chain's name. Where some of its runs have the report's keys, the rest are another's. */
  const preferringKeys = (runs: Run[], keys: readonly string[]): Run[] => {
    const known = new Set<string | undefined>(keys);
    const own = runs.filter((run) => getOrAdd(keysIn, run, () => keysOf(run)).some((key) => known.has(key)));
    return own.length > 0 ? own : runs;
  };

  return (known: KnownChain): Candidates => {
    const { format = '', name, chainId, keys = baseline.cast.keys, firstHash = '' } = known;
    if (crowdedFormats.has(format)) {
      // Where a key starts a chain with every run, only its first receipt tells a chain from the others.
      const sure = byFirstHash.get(firstHash) ?? [];
      return { own: [...new Set([...sure, ...resumedUnder(keys)])], sure };
    }
    const namedRuns = goesByName(known) ? byName.get(name) : byId.get(ownerOf(known));
    const isNamed = goesByName(known) || chainId !== undefined;
    const own = isNamed ? preferringKeys(namedRuns ?? [], keys) : (isLone(known) ? linkedUnder : logsUnder)(keys);
    // Whoever had several chains may have begun one more, and namesakes cannot be told apart.
    const isAlone = byOwner.get(ownerOf(known))?.length === 1;
    const isSure = isAlone && (!isNamed || new Set(own.map(({ first }) => first.summary.link.chain?.id)).size <= 1);
    return isSure ? { own, sure: own } : { own: isNamed ? own.slice(-MOST_RUNS) : own, sure: [] };
  };
}

function indexByKey(runs: readonly Run[]): (keys: readonly string[]) => Run[] {
  const byKey = new Map<string | undefined, Run[]>();
  for (const run of runs) for (const key of keysOf(run)) getOrAdd(byKey, key, () => []).push(run);
  const found = new WeakMap<readonly string[], Run[]>();
  return (keys) => {
    const under = found.get(keys) ?? [...new Set(keys.flatMap((key) => byKey.get(key)?.slice(0, MOST_RUNS) ?? []))];
    found.set(keys, under.slice(0, MOST_RUNS));
    return found.get(keys) as Run[];
  };
}
