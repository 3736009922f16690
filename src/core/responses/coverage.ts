import type { ClassifiedFile } from '../intake/classify';
import type { Entry } from '../model/evidence';
import type { Source } from '../sources/source';
import { bestFirst, type Candidate } from './candidates';

export interface Digested {
  file: ClassifiedFile;
  candidates: Candidate[];
}

export interface Binding {
  source: Source;
  candidate: Candidate;
}

export interface Coverage {
  /** The best file for each receipt's result digest, and for its arguments digest. */
  results: Map<Entry, Binding>;
  arguments: Map<Entry, Binding>;
  /** The files that are no evidence, and that no digest matches. */
  unclaimed: ClassifiedFile[];
  /** Present when responses were supplied. Only then is a missing one a gap. */
  tally?: { matched: number; missing: number };
}

export function signedResultDigest({ summary }: Entry): string | undefined {
  return summary?.signing === 'signed' ? summary.resultDigest : undefined;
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
  const coverage: Coverage = { results: new Map(), arguments: new Map(), unclaimed: [] };
  const best = new Map<string, Binding>();
  for (const {
    file: { source },
    candidates,
  } of files) {
    for (const candidate of candidates) {
      const known = best.get(candidate.digest);
      if (!known || bestFirst(candidate, known.candidate) < 0) best.set(candidate.digest, { source, candidate });
    }
  }
  const claimed = new Set<string | undefined>();
  for (const entry of best.size > 0 ? entries : []) {
    const [result, args] = [signedResultDigest(entry), entry.summary?.argumentsDigest];
    const [forResult, forArguments] = [best.get(result ?? ''), best.get(args ?? '')];
    if (forResult) coverage.results.set(entry, forResult);
    if (forArguments) coverage.arguments.set(entry, forArguments);
    claimed.add(result).add(args);
  }
  const unclaimed = files
    .filter(({ file, candidates }) => file.role === 'other' && !candidates.some(({ digest }) => claimed.has(digest)))
    .map(({ file }) => file);
  // An altered response matches nothing, so unexplained JSON is a sign of responses too. A README is not.
  const areSupplied = areNamed || coverage.results.size > 0 || unclaimed.some(({ isJson }) => isJson);
  if (!areSupplied) return { ...coverage, unclaimed };
  const expecting = entries.filter((entry) => signedResultDigest(entry) && !entry.copyOf);
  const matched = expecting.filter((entry) => responseResultOf(entry, coverage) === 'match').length;
  return { ...coverage, unclaimed, tally: { matched, missing: expecting.length - matched } };
}
