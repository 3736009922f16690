import { getOrAdd, groupBy } from '../../../collections';
import type { ScanPageFact, ScanFact } from '../exportFacts';

/** What a whole `scans.list`, with no page missing, shows of one run. */
export interface ListedScans {
  /** The run's oldest scan in it. Older ones may have been purged. */
  from: number;
  /** When the list was read. */
  until: number;
  /** Replies do not echo their filter. Only variety shows that there was none. */
  hasSeveralDirections: boolean;
  hasSeveralDecisions: boolean;
  hasToolCallScans: boolean;
}

/** Scan ids by their position from the oldest, which new scans do not shift. */
interface ScanListing {
  ids: Map<number, string>;
  pages: ScanPageFact[];
}

/** By run, the best of the complete listings that hold any of its scans. */
export function findListedScans(pages: ScanPageFact[], scans: Map<string, ScanFact>): Map<string, ListedScans> {
  const best = new Map<string, ListedScans>();
  for (const { ids, pages: parts } of mergeListings(pages)) {
    const listed: ScanFact[] = [];
    for (let scan; (scan = scans.get(ids.get(listed.length) ?? ''));) listed.push(scan);
    const newest = parts.findLast(({ offset, total }) => offset === 0 && total <= listed.length);
    if (!newest || new Set(listed).size < listed.length) continue;
    const shown = {
      until: newest.refreshed ?? listed.at(-1)?.time ?? -Infinity,
      hasSeveralDirections: listed.some((scan) => scan.direction !== listed[0]?.direction),
      hasSeveralDecisions: listed.some((scan) => scan.decision !== listed[0]?.decision),
      hasToolCallScans: listed.some((scan) => scan.direction === 'tool_call'),
    };
    // A longer listing is a later or a less filtered one, and comes later.
    for (const [run, ofRun] of groupBy(listed, (scan) => scan.run)) {
      best.set(run, { ...shown, from: ofRun.reduce((from, { time }) => Math.min(from, time ?? from), Infinity) });
    }
  }
  return best;
}

/** Pages belong together if they state one total, or if the list grew between them and they agree where they overlap. */
function mergeListings(pages: ScanPageFact[]): ScanListing[] {
  const listings: ScanListing[] = [];
  const byTotal = groupBy(
    pages.toSorted((a, b) => a.total - b.total),
    (page) => page.total,
  );
  for (const alike of byTotal.values()) {
    const ids = positionsOf(alike);
    if (!ids) continue;
    const previous = listings.at(-1);
    const shared = previous ? [...ids].filter(([position]) => previous.ids.has(position)) : [];
    if (previous && shared.length > 0 && shared.every(([position, id]) => previous.ids.get(position) === id)) {
      for (const [position, id] of ids) previous.ids.set(position, id);
      for (const page of alike) previous.pages.push(page);
    } else listings.push({ ids, pages: alike });
  }
  return listings;
}

/** Undefined where the pages contradict each other. */
function positionsOf(pages: ScanPageFact[]): Map<number, string> | undefined {
  const positions = new Map<number, string>();
  const agree = pages.every(({ total, offset, ids }) =>
    ids.every((id, index) => getOrAdd(positions, total - offset - index - 1, () => id) === id),
  );
  return agree ? positions : undefined;
}
