import { firstIndex, groupBy } from '../../../collections';
import type { ToolSpanFact } from '../spanFacts';
import { timeOfCall, type JoinedCall, type JoinedRun } from './joined';
import { keyOf, nearestOverlap, sortByKnown, weave } from './order';
import { SLACK } from './surroundings';

/** The spans of one call: one, or more if it was held and resumed. */
interface SpanSeries {
  first: ToolSpanFact;
  last: ToolSpanFact;
  call?: JoinedCall;
}

/** Gives each call its span. Spans of no known call become calls, unless they could repeat one. */
export function joinSpans(known: JoinedCall[], run: JoinedRun): { calls: JoinedCall[]; unplaced: ToolSpanFact[] } {
  if (run.spans.length === 0) return { calls: known, unplaced: [] };
  const all = seriesOf(run);
  const byTool = groupBy(known, (call) => call.tool);
  const doubtful = new Set<SpanSeries>();
  for (const [tool, ofTool] of groupBy(all, ({ last }) => last.tool)) {
    const open = () => ofTool.filter(({ call }) => !call);
    const free = () => byTool.get(tool)?.filter(({ span }) => !span) ?? [];
    joinByCallId(open(), free());
    joinByTime(open(), free());
    joinHeld(open(), free());
    for (const series of joinByOrder(open(), free())) doubtful.add(series);
  }
  for (const { call, last } of all) if (call && run.adoptedSpans.has(last)) call.isSpanDoubtful = true;
  const spanned = all
    .filter((series) => !doubtful.has(series))
    .map(({ call, last }): JoinedCall => call ?? { tool: last.tool, source: last, span: last, scans: [] });
  return { calls: sortByKnown(weave(known, spanned), timeOfCall), unplaced: [...doubtful].map(({ last }) => last) };
}

/** Models reuse call ids, so only a pending call is continued by a later span with its id. */
function seriesOf({ spans }: JoinedRun): SpanSeries[] {
  const all: SpanSeries[] = [];
  const pending = new Map<string, SpanSeries>();
  for (const span of spans) {
    const key = keyOf(span.callId ?? span.span, span.tool);
    let series = pending.get(key);
    if (series) series.last = span;
    else all.push((series = { first: span, last: span }));
    if (span.outcome === 'pending') pending.set(key, series);
    else pending.delete(key);
  }
  return all;
}

function tie(series: SpanSeries, call: JoinedCall | undefined, isDoubtful = false): void {
  if (!call || call.span) return;
  series.call = Object.assign(call, { span: series.last, isSpanDoubtful: isDoubtful });
}

/** A stream and a pending call carry the model's id for the call. A row does not. */
function joinByCallId(open: SpanSeries[], calls: JoinedCall[]): void {
  const byId = groupBy(calls, (call) => call.callId);
  for (const [id, alike] of groupBy(open, ({ last }) => last.callId)) {
    const [call, another] = byId.get(id) ?? [];
    if (alike[0] && alike.length === 1 && !another) tie(alike[0], call);
  }
}

/** The calls of a run take turns, and a span ends when its row does. Each must be the other's nearest. */
function joinByTime(open: SpanSeries[], calls: JoinedCall[]): void {
  const timed = <Owner>(owner: Owner, start?: number, end?: number) =>
    start === undefined || end === undefined ? [] : [{ owner, start, end }];
  const byEnd = (a: { end: number }, b: { end: number }) => a.end - b.end;
  const spans = open.flatMap((series) => timed(series, series.last.started, series.last.ended)).sort(byEnd);
  const rows = calls
    .flatMap((call) => timed(call, timeOfCall(call), call.row?.completed ?? call.scans.at(-1)?.time))
    .sort(byEnd);
  for (const span of spans) {
    const row = nearestOverlap(rows, span.start, span.end);
    if (row && nearestOverlap(spans, row.start, row.end) === span) tie(span.owner, row.owner);
  }
}

/** A held call's row and checkpoint start at the pause, after its pending span. */
function joinHeld(open: SpanSeries[], calls: JoinedCall[]): void {
  const timed = calls.filter((call) => timeOfCall(call) !== undefined);
  let next = 0;
  for (const series of open) {
    const { outcome, started } = series.first;
    if (outcome !== 'pending' || started === undefined) continue;
    next = Math.max(
      next,
      firstIndex(timed, (call) => (timeOfCall(call) ?? 0) >= started),
    );
    tie(series, timed[next++], true);
  }
}

/** A span that is far in time from every free call is none of theirs. Returns those that could be any of several. */
function joinByOrder(open: SpanSeries[], calls: JoinedCall[]): SpanSeries[] {
  const times = calls.flatMap((call) => timeOfCall(call) ?? []).sort((a, b) => a - b);
  const suspects = open.filter(({ first: { started = -Infinity }, last: { ended = Infinity } }) => {
    const nearest = times[firstIndex(times, (time) => time >= started - SLACK)];
    return times.length < calls.length || (nearest !== undefined && nearest <= ended + SLACK);
  });
  if (suspects.length !== calls.length) return suspects;
  suspects.forEach((series, index) => tie(series, calls[index], true));
  return [];
}
