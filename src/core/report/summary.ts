// What an inspection comes to, in the words that the editor, the terminal and reports all use.
import { groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { plural } from '../text/visible';
import { findingsOf, TONES } from '../timeline/findings';
import type { ChainSummary, Overview } from '../timeline/view';
import { VERDICTS } from '../model/verdict';
import { conclude } from './conclusion';
import { factsOf, signersOf } from './headerFacts';

export type Summary = Pick<
  Overview,
  'tone' | 'headline' | 'advice' | 'suggested' | 'facts' | 'findings' | 'signers' | 'chains' | 'counts'
>;

export function hasResponseGap({ coverage }: Inspection): boolean {
  return (coverage.tally?.missing ?? 0) > 0;
}

export function summarise(inspection: Inspection): Summary {
  const { verdict, entries, checks, chains } = inspection;
  const byVerdict = groupBy(entries, (entry) => entry.verdict);
  const signers = signersOf(inspection);
  const { headline, advice, suggested } = conclude(inspection, byVerdict.get(verdict) ?? [], signers.length);
  const missing = inspection.coverage.tally?.missing ?? 0;
  const gap = missing > 0 ? ` ${plural(missing, 'response')} ${missing === 1 ? 'is' : 'are'} missing or altered.` : '';
  return {
    tone: verdict === 'verified' && gap ? 'warning' : TONES[verdict],
    headline: headline + gap,
    advice,
    suggested,
    facts: factsOf(inspection, signers),
    findings: findingsOf(checks),
    signers,
    chains: chains.map(({ name, length, first, last }): ChainSummary => ({
      name,
      length,
      firstSeq: first.summary.link.seq,
      lastSeq: last.summary.link.seq,
      head: last.summary.link.hash,
      fromStart: first.summary.link.previous === null,
    })),
    counts: VERDICTS.map((value) => ({ value, count: byVerdict.get(value)?.length ?? 0 })).filter(
      ({ count }) => count > 0,
    ),
  };
}
