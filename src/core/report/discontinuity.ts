import type { Inspection } from '../inspection/inspector';
import { listOf, plural } from '../text/visible';

const NAMED = 2;

/** For the headline: where the evidence does not take up the earlier report. */
export function describeDiscontinuity({ continuity }: Inspection): string[] {
  const chains = continuity?.chains ?? [];
  const lacking = chains.filter(({ fate }) => fate === 'hole' || fate === 'short');
  const idle = chains.filter(({ fate }) => fate === 'idle').map(({ known }) => known.name);
  const [more, isOne] = [lacking.length - NAMED, idle.length === 1];
  return [
    ...lacking.slice(0, NAMED).map(({ check }) => check.message),
    more > 0 && `${plural(more, 'more chain')} ${more === 1 ? 'does' : 'do'} not continue the earlier report.`,
    idle.length > 0 &&
      `${plural(idle.length, 'chain')} of the earlier report ${isOne ? 'has' : 'have'} no receipts here, and may be idle: ${listOf(idle)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}
