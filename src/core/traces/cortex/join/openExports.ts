import { getOrAdd } from '../../../collections';
import { isFinal, type FactsByRun } from './sortByRun';
import type { JoinedRun } from './joined';

/** Which exports of a run the user has, so that advice asks only for what would add something. */
export interface OpenExports {
  run?: string;
  /** `rows`: the table's rows only. `stale`: saved before the run ended. */
  detail: 'absent' | 'rows' | 'stale' | 'open';
  /** `rows`: scans of the run, in no page of a list. */
  scans: 'absent' | 'other-runs' | 'rows' | 'incomplete' | 'filtered' | 'open';
  /** Where the first page that is missing from the scan list starts. */
  scanOffset: number;
  /** The checkpoints whose stored decision is open. */
  decided: ReadonlySet<string>;
  hasAudit: boolean;
  hasSpans: boolean;
  hasStream: boolean;
}

/** Works out each run's when it is first asked for. Without a run, it speaks of the records that name none. */
export function openExportsIn(facts: FactsByRun): (run: JoinedRun | undefined) => OpenExports {
  const known = new Map<JoinedRun | undefined, OpenExports>();
  const scanOffset = firstMissingOffset(facts);
  return (run) => getOrAdd(known, run, () => openExportsOf(run, facts, scanOffset));
}

function openExportsOf(run: JoinedRun | undefined, facts: FactsByRun, scanOffset: number): OpenExports {
  const checkpoints = [...(run?.checkpoints.values() ?? [])];
  return {
    run: run?.id,
    detail: run ? detailState(run) : 'absent',
    scans: scanState(run, facts),
    scanOffset,
    decided: new Set(checkpoints.filter(({ decision }) => decision?.isStored).map(({ id }) => id)),
    hasAudit: run?.trail !== undefined,
    hasSpans: (run?.spans.length ?? 0) > 0,
    hasStream: run?.streamEnd !== undefined,
  };
}

function detailState({ detail, rows, record, lastStep }: JoinedRun): OpenExports['detail'] {
  if (!detail) return rows.size > 0 ? 'rows' : 'absent';
  const hasMovedOn = isFinal(record) || lastStep >= (detail.stepCount ?? Infinity);
  return !isFinal(detail) && hasMovedOn ? 'stale' : 'open';
}

function scanState(run: JoinedRun | undefined, { scans, pages }: FactsByRun): OpenExports['scans'] {
  if (scans.size === 0 && pages.length === 0) return 'absent';
  if (!run?.scans.length) return 'other-runs';
  if (pages.length === 0) return 'rows';
  return run.scanGap === 'incomplete' || run.scanGap === 'filtered' ? run.scanGap : 'open';
}

/** In the newest listing. Zero where it lacks no page, since it then needs fetching afresh. */
function firstMissingOffset({ pages }: FactsByRun): number {
  const total = pages.reduce((most, page) => Math.max(most, page.total), 0);
  let reached = 0;
  for (const { offset, ids } of pages.filter((page) => page.total === total).sort((a, b) => a.offset - b.offset)) {
    if (offset <= reached) reached = Math.max(reached, offset + ids.length);
  }
  return reached < total ? reached : 0;
}
