import { getOrAdd } from '../../../collections';
import type { ScanFact } from '../exportFacts';
import { stanceOf, type JoinedRun } from './joined';

/** The tool-call scans of one call: one, or three if it was approved. */
export type Episode = [ScanFact, ...ScanFact[]];

export function isResultScan(scan: ScanFact | undefined): boolean {
  return scan?.source === 'tool_result' || scan?.source === 'tool_error';
}

/** Groups the tool-call scans that no row accounts for, by the pattern that an approval leaves. */
export function findEpisodes({ id, scans }: JoinedRun, taken: ReadonlySet<ScanFact>): Episode[] {
  const showsResults = scans.some(isResultScan);
  const episodes: Episode[] = [];
  let waiting = new Map<string | undefined, { episodes: Episode[]; next: number }>();
  for (let index = 0; index < scans.length; index++) {
    const scan = scans[index] as ScanFact;
    // The model speaks again only once every held call is settled.
    if (scan.source === 'model_output' || scan.source === 'provider_finish') waiting = new Map();
    if (scan.direction !== 'tool_call' || taken.has(scan)) continue;

    const queue = getOrAdd(waiting, scan.tool, () => ({ episodes: [], next: 0 }));
    const held = queue.episodes[queue.next];
    const second = scans[index + 1];
    const isPair = second?.direction === 'tool_call' && second.tool === scan.tool && !taken.has(second);
    if (held && isPair && (!showsResults || scans[index + 2]?.direction !== 'tool_call')) {
      held.push(scan, second);
      queue.next++;
      index++;
      continue;
    }
    const episode: Episode = [scan];
    episodes.push(episode);
    const stance = stanceOf(scan.decision);
    const mayWait = stance === 'approval' || (stance === 'allow' && showsResults && !isResultScan(second));
    if (mayWait && id !== undefined) queue.episodes.push(episode);
  }
  return episodes;
}
