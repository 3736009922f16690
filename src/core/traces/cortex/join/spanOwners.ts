import { getOrAdd, groupBy, uniqueBy } from '../../../collections';
import type { CortexFact } from '../exportFacts';
import type { CheckSpanFact, ToolSpanFact } from '../spanFacts';
import { compare, keyOf, nearestOverlap, type Interval } from './order';

/** A call's span lies under its step's, and that under its run's. */
const DEEPEST = 4;

export interface OwnedSpan {
  fact: ToolSpanFact | CheckSpanFact;
  run?: string;
  /** No span names the run. Only a likeness to one of its calls suggests it. */
  isAdopted?: boolean;
}

/** Each span once, oldest first, with the run that it belongs to. */
export function findSpanOwners(facts: readonly CortexFact[]): OwnedSpan[] {
  const spans = uniqueBy(
    facts.filter((fact) => 'span' in fact),
    ({ span }) => span,
  );
  const byId = new Map(spans.map((fact) => [fact.span, fact]));
  const runAbove = (id: string | undefined, depth: number): string | undefined => {
    const above = depth > 0 ? byId.get(id ?? '') : undefined;
    return above && (above.kind === 'run-span' ? above.run : runAbove(above.parent, depth - 1));
  };
  const owned = spans
    .filter((fact) => fact.kind === 'tool-span' || fact.kind === 'check-span')
    .sort((a, b) => compare(a.ended ?? Infinity, b.ended ?? Infinity) || compare(a.span, b.span))
    .map((fact): OwnedSpan => ({ fact, run: runAbove(fact.parent, DEEPEST) }));
  const orphans = owned.filter(({ run }) => run === undefined);
  if (orphans.length > 0) adopt(orphans, facts);
  return owned;
}

/** A run's span is exported when the run ends, so the spans of a run in progress name no run. */
function adopt(orphans: OwnedSpan[], facts: readonly CortexFact[]): void {
  const timed = new Map<string, (Interval & { run: string })[]>();
  const byCallId = new Map<string, Set<string>>();
  for (const fact of facts) {
    if (!('tool' in fact && 'run' in fact) || fact.run === undefined || fact.tool === undefined) continue;
    const { run, tool } = fact;
    if (fact.kind === 'attempt') getOrAdd(byCallId, keyOf(fact.callId, tool), () => new Set()).add(run);
    else {
      const [start, end] = fact.kind === 'row' ? [fact.started, fact.completed] : [fact.time, fact.time];
      if (start !== undefined && end !== undefined) getOrAdd(timed, tool, () => []).push({ run, start, end });
    }
  }
  for (const intervals of timed.values()) intervals.sort((a, b) => a.end - b.end);
  const likelyRun = ({ fact }: OwnedSpan): string | undefined => {
    if (fact.kind !== 'tool-span') return undefined;
    const [named, another] = (fact.callId && byCallId.get(keyOf(fact.callId, fact.tool))) || [];
    return (another ? undefined : named) ?? nearestOverlap(timed.get(fact.tool) ?? [], fact.started, fact.ended)?.run;
  };
  for (const siblings of groupBy(orphans, ({ fact }) => fact.parent ?? fact.span).values()) {
    const [run, another] = new Set(siblings.flatMap((sibling) => likelyRun(sibling) ?? []));
    if (run && !another) for (const sibling of siblings) Object.assign(sibling, { run, isAdopted: true });
  }
}
