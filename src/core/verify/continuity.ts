// Whether this evidence takes up where an earlier report left off.
import { getOrAdd } from '../collections';
import { CAST, type Baseline, type Cast } from '../model/baseline';
import type { FileCheck, LinkedRecord } from '../model/evidence';
import { note } from '../model/verdict';
import { cite, listOf, plural } from '../text/visible';
import { followKnownChain, type Followed } from './followKnownChain';
import type { Judgement } from './judge';
import { castOf, hashesOf, headsOf } from './knownChains';
import { matchRuns } from './matchKnownChains';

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
