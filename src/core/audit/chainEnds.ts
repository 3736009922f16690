import type { Inspection } from '../inspection/inspector';

/** What pins each end of a chain, as a clause. Undefined where nothing does. */
export function endsOf({
  checks,
  continuity,
}: Inspection): (chain: Inspection['chains'][number]) => { start?: string; end?: string } {
  const expected = new Set(
    checks.flatMap(({ code, state, origin }) => (code === 'expected_head' && state === 'pass' ? origin?.hash : [])),
  );
  return ({ first, last, startsLate, isEndProved }) => ({
    start: !first.summary.link.previous
      ? 'starts here'
      : !startsLate
        ? 'continues another chain here'
        : continuity?.joined.has(first)
          ? 'continues the earlier report'
          : undefined,
    end: expected.has(last.hash) ? 'ends at the expected head' : isEndProved ? 'is proved to end here' : undefined,
  });
}
