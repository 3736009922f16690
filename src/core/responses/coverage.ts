// Which of the supplied files each receipt binds.
import type { ClassifiedFile } from '../intake/classify';
import type { Entry } from '../model/evidence';
import type { Source } from '../sources/source';
import { bestFirst, type Candidate } from './candidates';
import { claimsOf, DigestIndex } from './digestIndex';

export interface Digested {
  file: ClassifiedFile;
  candidates: Candidate[];
}

export interface FileBinding {
  source: Source;
  /** Tells the file from the others. */
  label: string;
  candidate: Candidate;
}

export interface Coverage {
  /** The best file for each receipt's result digest, and for its arguments digest. */
  results: Map<Entry, FileBinding>;
  arguments: Map<Entry, FileBinding>;
  /** The files that are no evidence, and that no digest matches. */
  unclaimed: ClassifiedFile[];
  /**
   * Present when responses were supplied. Only then is a missing one a gap. `missing` counts every digest without a
   * whole match, and `partial` those among them that some file matches in part.
   */
  tally?: { matched: number; missing: number; partial?: number };
}

/** An invalid receipt binds nothing: its digest may be the very thing that was changed. */
export function signedResultDigest({ summary, verdict }: Entry): string | undefined {
  return summary?.signing === 'signed' && verdict !== 'invalid' ? summary.resultDigest : undefined;
}

/** Undefined where the receipt has no signed result digest, or nothing matches it and no responses were supplied. */
export function responseResultOf(
  entry: Entry,
  { results, tally }: Coverage,
): Candidate['result'] | 'missing' | undefined {
  return results.get(entry)?.candidate.result ?? (tally && signedResultDigest(entry) ? 'missing' : undefined);
}

/** Pairs files with receipts by digest alone, in time linear in both. `areNamed`: the user supplied responses. */
export function coverResponses(entries: readonly Entry[], files: readonly Digested[], areNamed: boolean): Coverage {
  const binders = files.some(({ candidates }) => candidates.length > 0) ? entries : [];
  const index = new DigestIndex(
    binders
      .flatMap(claimsOf)
      .filter(({ entry, kind }) => (kind === 'result' ? signedResultDigest(entry) : entry.verdict !== 'invalid')),
  );
  const coverage: Coverage = { results: new Map(), arguments: new Map(), unclaimed: [] };
  const best = new Map<string, FileBinding>();
  for (const { file, candidates } of files) {
    const claimed = candidates.filter(({ digest }) => index.carrying(digest).length > 0);
    if (claimed.length === 0 && file.role === 'other') coverage.unclaimed.push(file);
    for (const candidate of claimed) {
      const known = best.get(candidate.digest);
      if (known && bestFirst(candidate, known.candidate) >= 0) continue;
      best.set(candidate.digest, { source: file.source, label: file.label, candidate });
    }
  }
  for (const [digest, binding] of best) {
    for (const { entry, kind } of index.carrying(digest))
      coverage[kind === 'result' ? 'results' : 'arguments'].set(entry, binding);
  }
  // An altered response matches nothing, so unexplained JSON is a sign of responses too. A README is not.
  const areSupplied = areNamed || coverage.results.size > 0 || coverage.unclaimed.some(({ isJson }) => isJson);
  return areSupplied ? { ...coverage, tally: tallyOf(entries, coverage) } : coverage;
}

function tallyOf(entries: readonly Entry[], { results }: Coverage): Coverage['tally'] {
  const expecting = entries.filter((entry) => signedResultDigest(entry) && !entry.copyOf);
  const found = expecting.flatMap((entry) => results.get(entry)?.candidate.result ?? []);
  const matched = found.filter((result) => result === 'match').length;
  return { matched, missing: expecting.length - matched, partial: found.length - matched || undefined };
}
