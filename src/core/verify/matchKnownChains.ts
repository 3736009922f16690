// Which stretches here are those of a chain that an earlier report knew.
import { getOrAdd, groupBy } from '../collections';
import { formatNamed } from '../formats';
import type { Baseline, KnownChain } from '../model/baseline';
import type { LinkedRecord } from '../model/evidence';
import type { Chain } from './chains';
import type { Run } from './followKnownChain';
import { hashesOf, thumbprintOf } from './knownChains';

const runsOf = (chains: readonly Chain[] = []): Run[] => chains.flatMap(({ stretches }) => stretches);
const keysOf = ({ records }: Run) => [...new Set(records.map(thumbprintOf))];
const isStart = ({ first }: Run): boolean => !first.summary.link.previous || first.summary.link.restartsCount === true;

/** `joined` are the first receipts of the stretches that reach a known head. */
export function matchRuns(baseline: Baseline, chains: readonly Chain[], joined: ReadonlySet<LinkedRecord>) {
  const kinds = groupBy(chains, ({ format, first }) =>
    formatNamed(format).chains.tellApart ? 'many to a key' : first.summary.link.chain ? 'named' : 'one to a key',
  );
  const named = kinds.get('named') ?? [];
  const byId = groupBy(named, ({ format, first }) => `${format} ${first.summary.link.chain?.id}`);
  const crowded = groupBy(kinds.get('many to a key') ?? [], ({ format }) => format);
  const crowdedBy = new Map([...crowded].map(([format, own]) => [format, indexByKey(runsOf(own))]));
  const unnamed = runsOf(kinds.get('one to a key'));
  // A key that continues one of its logs may also begin another.
  const continuing = new Set(unnamed.flatMap((run) => (joined.has(run.first) ? keysOf(run) : [])));
  const signedBy = indexByKey(unnamed.filter((run) => !isStart(run) || !continuing.has(thumbprintOf(run.first))));
  const matchOld = matchWithoutIds(baseline, named, signedBy(baseline.cast.keys));

  return (known: KnownChain): { own: Run[]; sure: Run[] } => {
    const { format = '', chainId, keys, firstHash = '' } = known;
    if (!keys) return matchOld(known);
    const underKeys = crowdedBy.get(format)?.(keys);
    if (underKeys) {
      // Where a key starts a chain with every run, only its first receipt tells a chain from the others.
      const sure = underKeys.filter(({ first }) => hashesOf(first).includes(firstHash));
      return { own: underKeys.filter((run) => !isStart(run) || sure.includes(run)), sure };
    }
    const own = chainId === undefined ? signedBy(keys) : runsOf(byId.get(`${format} ${chainId}`));
    return { own, sure: own };
  };
}

function indexByKey(runs: readonly Run[]): (keys: readonly string[]) => Run[] {
  const byKey = new Map<string | undefined, Run[]>();
  for (const run of runs) for (const key of keysOf(run)) getOrAdd(byKey, key, () => []).push(run);
  return (keys) => [...new Set(keys.flatMap((key) => byKey.get(key) ?? []))];
}

/** A report from release 0.1 gives a chain's name alone, so it goes by that or else by any of the report's keys. */
function matchWithoutIds({ chains: all }: Baseline, named: readonly Chain[], underAnyKey: Run[]) {
  const byName = groupBy(named, ({ name }) => name);
  const goesByName = ({ name, lastSeq }: KnownChain) => lastSeq !== undefined || byName.has(name);
  const namesakes = groupBy(all, (known) => (goesByName(known) ? known.name : ''));
  return (known: KnownChain): { own: Run[]; sure: Run[] } => {
    const alike = goesByName(known) ? (byName.get(known.name) ?? []) : undefined;
    const own = alike ? runsOf(alike) : underAnyKey;
    const ids = new Set(alike?.map(({ first }) => first.summary.link.chain?.id));
    const isSure = namesakes.get(alike ? known.name : '')?.length === 1 && ids.size <= 1;
    return { own, sure: isSure ? own : [] };
  };
}
