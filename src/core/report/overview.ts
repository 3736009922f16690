import { isRefusal } from '../timeline/filter';
import { describeNoDenials } from '../timeline/noDenials';
import type { Timeline } from '../timeline/timeline';
import type { EvidenceOverview } from '../timeline/view';
import { summarise } from './summary';

/** A header is sent whole on every change. A report has the full lists. */
const SHOWN = 200;

export function overviewOf(timeline: Timeline): EvidenceOverview {
  const { inspection, items } = timeline;
  const { findings, signers, chains, ...summary } = summarise(inspection);
  const unclaimed = inspection.coverage.tally ? inspection.coverage.unclaimed : [];
  const denials = items.filter(isRefusal).length;
  return {
    ...summary,
    verdict: inspection.verdict,
    findings: findings.slice(0, SHOWN),
    signers: signers.slice(0, SHOWN),
    chains: chains.slice(0, SHOWN),
    unclaimed:
      unclaimed.length > 0
        ? { count: unclaimed.length, names: unclaimed.slice(0, SHOWN).map(({ label }) => label) }
        : undefined,
    denials,
    noDenials: denials === 0 ? describeNoDenials(items, inspection) : undefined,
    facets: timeline.facets(),
    hasRuns: items.some(({ run }) => run !== undefined),
    strip: timeline.strip(),
  };
}
