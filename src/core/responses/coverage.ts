import type { Entry } from '../model/evidence';
import type { Source } from '../sources/source';
import { bestFirst, type Candidate } from './candidates';

export interface Digested {
  source: Source;
  candidates: Candidate[];
  /** Whether it was supplied as a response, rather than being something else that might also be one. */
  isResponse: boolean;
}

export interface Binding {
  source: Source;
  candidate: Candidate;
}

export interface Coverage {
  /** The best file for each receipt's result digest, and for its arguments digest. */
  results: Map<Entry, Binding>;
  arguments: Map<Entry, Binding>;
  /** Present when responses were supplied. Only then is a missing one a gap. */
  tally?: { matched: number; missing: number; unclaimed: Source[] };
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

/** Pairs files with receipts by digest alone, in time linear in both. */
export function coverResponses(entries: readonly Entry[], files: readonly Digested[], wereSupplied: boolean): Coverage {
  const coverage: Coverage = { results: new Map(), arguments: new Map() };
  if (files.length === 0 && !wereSupplied) return coverage;
  const best = new Map<string, Binding>();
  for (const { source, candidates } of files) {
    for (const candidate of candidates) {
      const known = best.get(candidate.digest);
      if (!known || bestFirst(candidate, known.candidate) < 0) best.set(candidate.digest, { source, candidate });
    }
  }
  const claimed = new Set<string | undefined>();
  for (const entry of entries) {
    const [result, args] = [signedResultDigest(entry), entry.summary?.argumentsDigest];
    const [forResult, forArguments] = [best.get(result ?? ''), best.get(args ?? '')];
    if (forResult) coverage.results.set(entry, forResult);
    if (forArguments) coverage.arguments.set(entry, forArguments);
    claimed.add(result).add(args);
  }
  if (!wereSupplied) return coverage;
  const expecting = entries.filter((entry) => signedResultDigest(entry) && !entry.copyOf);
  const matched = expecting.filter((entry) => responseResultOf(entry, coverage) === 'match').length;
  const unclaimed = files
    .filter(({ isResponse, candidates }) => isResponse && !candidates.some(({ digest }) => claimed.has(digest)))
    .map(({ source }) => source);
  return { ...coverage, tally: { matched, missing: expecting.length - matched, unclaimed } };
}
