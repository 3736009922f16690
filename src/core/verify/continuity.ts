// Whether this evidence takes up where an earlier report left off.
import { getOrAdd, groupBy } from '../collections';
import { CAST, type Baseline, type Cast, type KnownChain } from '../model/baseline';
import type { FileCheck, LinkedRecord } from '../model/evidence';
import { note } from '../model/verdict';
import { cite, listOf, plural } from '../text/visible';
import type { Chain } from './chains';
import { followKnownChain, type Followed, type Run } from './followKnownChain';
import type { Judgement } from './judge';
import { castOf, hashesOf, headsOf, thumbprintOf } from './knownChains';

export interface Continuity {
  baseline: Baseline;
  checks: FileCheck[];
  /** What became of each chain that the report knew. */
  chains: Followed[];
  /** The first receipts of the stretches that hold a known head, or link to one. */
  joined: ReadonlySet<LinkedRecord>;
  came: Partial<Cast>;
  went: Partial<Cast>;
}

export function checkContinuity(baseline: Baseline, judgement: Judgement, allowGaps: boolean): Continuity {
  const runs = judgement.chains.flatMap(({ stretches }) => stretches);
  const heads = new Set(baseline.chains.flatMap(headsOf));
  const reaching = new Map<string, LinkedRecord[]>();
  const joined = new Set<LinkedRecord>();
  for (const { first, records } of runs) {
    for (const record of records) {
      for (const hash of [...hashesOf(record), record.summary.link.previous]) {
        if (!hash || !heads.has(hash)) continue;
        getOrAdd(reaching, hash, () => []).push(record);
        joined.add(first);
      }
    }
  }
  const ownRunsOf = matchRuns(baseline, judgement.chains, joined);
  const chains = baseline.chains.map((known) =>
    followKnownChain(known, {
      ...ownRunsOf(known),
      reaching: headsOf(known).flatMap((head) => reaching.get(head) ?? []),
      joined,
      allowGaps,
    }),
  );
  const { came, went } = compareCasts(baseline, judgement);
  const checks = [
    ...chains.map(({ check }) => check),
    ...describeCast('New since the earlier report', came),
    ...describeCast('In the earlier report, but not here', went),
    ...describeBaseline(baseline),
  ];
  return { baseline, checks, chains, joined, came, went };
}

/**
 * Finds the stretches that are a known chain's: by its id or, in a format without ids, by its keys. A report from
 * release 0.1 has neither, so its chains go by name or by any of its keys, which may not tell two of them apart.
 */
function matchRuns({ chains: known, cast }: Baseline, chains: readonly Chain[], joined: ReadonlySet<LinkedRecord>) {
  const keysOf = ({ records }: Run) => new Set(records.map(thumbprintOf));
  const named = chains.filter(({ first }) => first.summary.link.chain);
  const byId = groupBy(named, ({ format, first }) => `${format} ${first.summary.link.chain?.id}`);
  const byName = groupBy(named, ({ name }) => name);
  const unnamed = chains.flatMap(({ first, stretches }) => (first.summary.link.chain ? [] : stretches));
  const continuingKeys = new Set(unnamed.flatMap((run) => (joined.has(run.first) ? [...keysOf(run)] : [])));
  // A key that continues one of its logs may also begin another.
  const isAnotherLog = ({ first }: Run) => !first.summary.link.previous && continuingKeys.has(thumbprintOf(first));
  const byKey = new Map<string | undefined, Run[]>();
  for (const run of unnamed.filter((run) => !isAnotherLog(run)))
    for (const key of keysOf(run)) getOrAdd(byKey, key, () => []).push(run);

  const signedBy = (keys: readonly string[]) => [...new Set(keys.flatMap((key) => byKey.get(key) ?? []))];
  const runsOf = (found: readonly Chain[] = []) => found.flatMap(({ stretches }) => stretches);
  const goesByName = ({ name, lastSeq }: KnownChain) => lastSeq !== undefined || byName.has(name);
  const namesakes = groupBy(known, (chain) => (goesByName(chain) ? chain.name : ''));
  const underAnyKey = signedBy(cast.keys);
  return (chain: KnownChain): { own: Run[]; isSurelyOwn: boolean } => {
    const { format, chainId, keys, name } = chain;
    if (chainId !== undefined) return { own: runsOf(byId.get(`${format} ${chainId}`)), isSurelyOwn: true };
    if (keys) return { own: signedBy(keys), isSurelyOwn: true };
    if (!goesByName(chain)) return { own: underAnyKey, isSurelyOwn: namesakes.get('')?.length === 1 };
    const alike = byName.get(name) ?? [];
    const ids = new Set(alike.map(({ first }) => first.summary.link.chain?.id));
    return { own: runsOf(alike), isSurelyOwn: namesakes.get(name)?.length === 1 && ids.size <= 1 };
  };
}

function compareCasts({ cast, chains: known }: Baseline, { entries, sealers, chains }: Judgement) {
  const now = castOf(
    entries,
    sealers.map(({ key }) => key?.thumbprint),
  );
  // A report from release 0.1 names an agent only as the name of a numbered chain.
  const numbered = known.flatMap(({ name, lastSeq }) => (lastSeq === undefined ? [] : name));
  const before = { ...cast, agents: cast.agents ?? (numbered.length > 0 ? numbered : undefined) };
  if (!cast.agents) now.agents = chains.flatMap(({ name, last }) => (last.summary.link.seq === undefined ? [] : name));
  const onlyIn = (these: Partial<Cast>, those: Partial<Cast>): Partial<Cast> =>
    Object.fromEntries(
      CAST.filter((kind) => before[kind]).map((kind) => {
        const others = new Set(those[kind]);
        return [kind, [...new Set(these[kind])].filter((name) => !others.has(name))];
      }),
    );
  return { came: onlyIn(now, before), went: onlyIn(before, now) };
}

const NOUNS = { agents: 'agent', keys: 'key', policies: 'policy' };

function describeCast(heading: string, cast: Partial<Cast>): FileCheck[] {
  const parts = CAST.flatMap((kind) => {
    const names = cast[kind] ?? [];
    return names.length > 0 ? `${plural(names.length, NOUNS[kind], kind)} (${listOf(names)})` : [];
  });
  return parts.length > 0 ? [note('baseline_change', `${heading}: ${parts.join('; ')}.`)] : [];
}

function describeBaseline({ label, verdict, chains, cast }: Baseline): FileCheck[] {
  return [
    verdict !== 'verified' && `The verdict in ${label} was ${cite(verdict, 20)}.`,
    chains.length === 0 && `${label} knew no chain, so there is none to continue.`,
    !cast.policies && `${label} lists no policies, and agents only by their chains, so only that much is compared.`,
  ].flatMap((message) => (message ? note('baseline', message) : []));
}
