// What an inspection comes to, in the words that the editor, the terminal and reports all use.
import { groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { countUnlisted } from '../intake/repeatedFindings';
import { findingsOf, TONES } from '../timeline/findings';
import type { ChainSummary, Overview } from '../timeline/view';
import { VERDICTS, type Verdict } from '../model/verdict';
import { describeAbsences, describeLimits } from './caveats';
import { conclude } from './conclusion';
import { factsOf, signersOf } from './headerFacts';

export type Synopsis = Pick<
  Overview,
  'tone' | 'headline' | 'advice' | 'limits' | 'suggested' | 'facts' | 'findings' | 'signers' | 'chains' | 'counts'
>;

export function summarise(inspection: Inspection): Synopsis {
  const { verdict, entries, checks, chains } = inspection;
  const receipts = entries.filter(({ copyOf }) => !copyOf);
  const byVerdict = groupBy(receipts, (entry) => entry.verdict);
  const countOf = (value: Verdict): number =>
    (byVerdict.get(value)?.length ?? 0) + (value === 'unverifiable' ? countUnlisted(inspection.unlisted) : 0);
  const signers = signersOf(inspection);
  const { headline, advice, suggested } = conclude(inspection, receipts, signers.length);
  const absences = describeAbsences(inspection, receipts);
  return {
    tone: TONES[verdict],
    // Where something is missing and nothing else is wrong, that is the news.
    headline: (verdict === 'incomplete' ? [...absences, headline] : [headline, ...absences]).join(' '),
    advice,
    limits: describeLimits(inspection),
    suggested,
    facts: factsOf(inspection, signers),
    findings: findingsOf(checks),
    signers,
    chains: chains.map(({ name, length, first, last, isEndProved }): ChainSummary => ({
      name,
      length,
      firstSeq: first.summary.link.seq,
      lastSeq: last.summary.link.seq,
      head: last.summary.link.hash,
      isEndProved,
      fromStart: first.summary.link.previous === null,
    })),
    counts: VERDICTS.map((value) => ({ value, count: countOf(value) })).filter(({ count }) => count > 0),
  };
}
