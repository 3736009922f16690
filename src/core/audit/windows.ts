// The periods that packs say they cover, and how those fit together.
import { uniqueBy } from '../collections';
import type { Inspection } from '../inspection/inspector';

export interface PackWindow {
  label: string;
  from: number;
  to: number;
  isSealed: boolean;
}

export interface Seam {
  kind: 'overlap' | 'uncovered';
  from: number;
  to: number;
}

/** Earliest first. */
export function windowsOf({ containers }: Inspection): PackWindow[] {
  const windows = containers.flatMap(({ file: { label }, window: { from, to } = {}, seal }) =>
    from !== undefined && to !== undefined && from < to ? { label, from, to, isSealed: seal === 'holds' } : [],
  );
  return windows.sort((a, b) => a.from - b.from || b.to - a.to);
}

/** Where sealed windows overlap, and where there is time between them. A window whose seal fails covers nothing. */
export function seamsBetween(windows: readonly PackWindow[]): Seam[] {
  const seams: Seam[] = [];
  let reached: number | undefined;
  for (const { from, to } of windows.filter(({ isSealed }) => isSealed)) {
    if (reached !== undefined && from > reached) seams.push({ kind: 'uncovered', from: reached, to: from });
    if (reached !== undefined && from < reached) seams.push({ kind: 'overlap', from, to: Math.min(to, reached) });
    reached = Math.max(reached ?? to, to);
  }
  return uniqueBy(seams, ({ from, to }) => `${from} ${to}`);
}
