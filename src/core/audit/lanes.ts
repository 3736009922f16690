// Coverage as a picture: a lane over time for the packs, for each agent and for the policies.
import { groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import type { EvidenceRecord } from '../model/evidence';
import { plural } from '../text/visible';
import { holeRowOf } from '../timeline/chainRows';
import { endsOf } from './chainEnds';
import type { Period } from './periods';
import type { CoveragePicture, Lane, LaneMark, MarkKind } from './sheet';
import { lastTimeOf, type Tally } from './tallies';
import { seamsBetween, windowsOf } from './windows';
import { shortDigest } from './words';

const LEGEND: Record<MarkKind, string> = {
  window: 'Sealed window',
  unsealed: 'Window without a sound seal',
  overlap: 'Packs overlap',
  uncovered: 'No pack',
  stretch: 'Unbroken chain',
  activity: 'Calls, with no chain of their own',
  hole: 'Hole or break',
  open: 'End that nothing pins',
  pinned: 'Pinned end',
  period: 'Policy in use',
};

const MOST_LANES = 100;
const MOST_STACKED = 4;
/** Marks of one kind that start within the same share of the picture's width are drawn as one. */
const STEPS = 400;

export function pictureOf(inspection: Inspection, tallies: readonly Tally[], policies: readonly Period[]) {
  const agents = [...chainLanes(inspection), ...activityLanes(tallies)].filter(({ marks }) => marks.length);
  const hasHole = ({ marks }: Lane) => Number(marks.some(({ kind }) => kind === 'hole'));
  agents.sort((a, b) => hasHole(b) - hasHole(a));
  const lanes = [...packLanes(inspection), ...policyLanes(policies), ...agents.slice(0, MOST_LANES)];
  const marks = lanes.flatMap((lane) => lane.marks);
  const from = marks.reduce((earliest, mark) => Math.min(earliest, mark.from), Infinity);
  const to = marks.reduce((latest, mark) => Math.max(latest, mark.to), -Infinity);
  if (!(from < to)) return undefined;
  const kinds = new Set(marks.map(({ kind }) => kind));
  return {
    from,
    to,
    lanes: lanes.map(({ name, marks }) => ({ name, marks: thinned(marks, (to - from) / STEPS) })),
    omitted: Math.max(0, agents.length - MOST_LANES),
    legend: (Object.keys(LEGEND) as MarkKind[]).flatMap((kind) =>
      kinds.has(kind) ? { kind, text: LEGEND[kind] } : [],
    ),
  } satisfies CoveragePicture;
}

function thinned(marks: readonly LaneMark[], step: number): LaneMark[] {
  if (marks.length <= STEPS) return [...marks];
  return [...groupBy(marks, ({ kind, from }) => `${kind} ${Math.floor(from / step)}`).values()].map((group) => {
    const first = group[0] as LaneMark;
    const range = { from: first.from, to: group.reduce((latest, { to }) => Math.max(latest, to), first.to) };
    const title = `${LEGEND[first.kind]}, ${plural(group.length, 'time')}`;
    return group.length === 1 ? first : { kind: first.kind, ...range, title, rows: { range } };
  });
}

/** Puts marks that overlap on lanes of their own, as far as a few lanes allow. `marks` are earliest first. */
function stacked(name: string, marks: readonly LaneMark[]): Lane[] {
  const lanes: Lane[] = [];
  for (const mark of marks) {
    const free = lanes.find(({ marks }) => (marks.at(-1)?.to ?? -Infinity) <= mark.from);
    if (free || lanes.length === MOST_STACKED) (free ?? lanes.at(-1))?.marks.push(mark);
    else lanes.push({ name: lanes.length === 0 ? name : '', marks: [mark] });
  }
  return lanes;
}

function packLanes(inspection: Inspection): Lane[] {
  const windows = windowsOf(inspection);
  const spanned = (kind: MarkKind, { from, to }: { from: number; to: number }, label?: string): LaneMark => {
    const title = label ? `${label}: ${LEGEND[kind].toLowerCase()}` : LEGEND[kind];
    // A window leaves out its end.
    return { kind, from, to, label, title, rows: { range: { from, to: to - 0.001 } } };
  };
  const marks = windows.map((pack) => spanned(pack.isSealed ? 'window' : 'unsealed', pack, pack.label));
  const lanes = stacked('Packs', marks);
  for (const seam of seamsBetween(windows)) lanes[0]?.marks.push(spanned(seam.kind, seam));
  return lanes;
}

function policyLanes(policies: readonly Period[]): Lane[] {
  const marks = policies.flatMap(({ value, from, to, rows }): LaneMark | [] =>
    from === undefined || to === undefined
      ? []
      : { kind: 'period', from, to, label: shortDigest(value), title: `Policy ${value}`, rows },
  );
  return policies.length > 1 ? stacked('Policies', marks) : [];
}

function chainLanes(inspection: Inspection): Lane[] {
  const { chains, holes, entries } = inspection;
  const holeBefore = new Map(holes.map((hole) => [hole.next.position, hole]));
  const pinsOf = endsOf(inspection);
  const between = (kind: MarkKind, title: string, first: EvidenceRecord, last = first, row?: string): LaneMark[] => {
    const [a, b] = [first.summary?.issuedAt, last.summary?.issuedAt];
    if (a === undefined || b === undefined) return [];
    return [{ kind, title, from: Math.min(a, b), to: Math.max(a, b), row: row ?? entries[last.position]?.id }];
  };
  return chains.map((chain) => {
    const { name, first, last, stretches } = chain;
    const { start, end } = pinsOf(chain);
    const runs = stretches.flatMap((run) => {
      const title = `${plural(run.records.length, 'linked receipt')} of ${name}`;
      return between('stretch', title, run.first, run.last, entries[run.first.position]?.id);
    });
    const gaps = stretches.slice(1).flatMap(({ first: next }, at) => {
      const hole = holeBefore.get(next.position);
      const title = hole?.check.message ?? 'The chain cannot be followed here.';
      return between('hole', title, (stretches[at] ?? chain).last, next, hole && holeRowOf(hole.next));
    });
    const ends = [
      ...between(
        start ? 'pinned' : 'open',
        `The chain ${start ?? 'starts from a receipt that was not supplied'}.`,
        first,
      ),
      ...between(end ? 'pinned' : 'open', end ? `The chain ${end}.` : 'Nothing pins the end of the chain.', last),
    ];
    return { name, marks: [...runs, ...gaps, ...ends] };
  });
}

/** For agents whose calls are unsigned, unlinked, or in a chain that they share. */
function activityLanes(tallies: readonly Tally[]): Lane[] {
  return tallies.flatMap(({ standing, calls }) => {
    const loose = calls.filter(({ time, isOnChainLane }) => time !== undefined && !isOnChainLane);
    return [...groupBy(loose, (row) => row.agent)].map(([agent, members]): Lane => {
      const range = { from: members[0]?.time as number, to: lastTimeOf(members) as number };
      const name = `${{ signed: 'Calls', unsigned: 'Unsigned', doubtful: 'In doubt' }[standing]}: ${agent || 'no agent named'}`;
      const rows = { where: { kind: 'call', standing, agent }, range } as const;
      return { name, marks: [{ kind: 'activity', ...range, title: name, rows }] };
    });
  });
}
