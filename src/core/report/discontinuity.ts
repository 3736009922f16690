import type { Inspection } from '../inspection/inspector';
import { cite, formatCount, listOf, plural } from '../text/visible';
import type { Fact } from '../timeline/view';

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
      `${plural(idle.length, 'chain')} of the earlier report ${isOne ? 'has' : 'have'} no receipts here, and may be idle: ${listOf([...new Set(idle)])}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export function continuityFact({ continuity }: Inspection): Fact | undefined {
  if (!continuity) return undefined;
  const fates = continuity.chains.map(({ fate }) => fate);
  const [continued, idle] = ['continued', 'idle'].map((wanted) => fates.filter((fate) => fate === wanted).length) as [
    number,
    number,
  ];
  const { label, verdict } = continuity.baseline;
  // What was wrong then is not checked again, so a report that failed must not pass for a clean start.
  const doubt = verdict === 'verified' ? '' : `, whose own verdict was ${cite(verdict, 20)}`;
  return {
    label: 'Continues',
    text: `${formatCount(continued)} of ${plural(fates.length, 'chain')} in ${label}${doubt}`,
    tone: fates.includes('other') ? 'bad' : doubt || continued + idle < fates.length ? 'warning' : 'neutral',
  };
}
