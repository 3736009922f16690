import { isDenial, OUTCOMES } from '../model/calls';
import { getOrAdd, groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { formatCount, plural, visible } from '../text/visible';
import { VERDICTS } from '../model/verdict';
import { isRefusal } from './filter';
import { buildItems, type Item } from './items';
import { pendingIdOf } from './pending';
import { Ration } from './ration';
import { hasBodies } from './rowContent';
import { NAME_LENGTH, rowOf } from './rows';
import { selectRows } from './selectRows';
import type { Facet, Overview, Page, Query, Row, Strip } from './view';

type Line = Item | (Row & { kind: 'group' });

interface FilteredLines {
  key: string;
  lines: Line[];
  ration: Ration;
}

const STRIP_BINS = 120;
const FACET_VALUES = 300;
/** The time that one answer may spend on responses. The first is short, since the user is still typing. */
const READING_MS = { first: 20, later: 80 };

/** The calls and events of one inspection, ready to be filtered and paged. */
export class Timeline {
  readonly items: Item[];
  private last?: FilteredLines;
  private readonly labels = new Map<string, string>();

  constructor(readonly inspection: Inspection) {
    this.items = buildItems(inspection);
  }

  page(query: Query, start: number, count: number): Page {
    const { lines, ration } = this.filter(query, true);
    const deadline = performance.now() + READING_MS.later;
    let unread = ration.putOff;
    const rows = lines.slice(start, start + count).map((line) => {
      if (line.kind === 'group') return line;
      const hasTime = !hasBodies(line) || performance.now() < deadline;
      if (!hasTime) unread++;
      return rowOf(line, hasTime);
    });
    return { total: lines.length, start, rows, ...(unread > 0 && { unread }) };
  }

  /** A receipt's id, or the one that it had while pending, also finds the row that it was joined into. */
  find(id: string): Item | undefined {
    const found = this.items.find((item) => item.id === id);
    const entry = found
      ? undefined
      : this.inspection.entries.find((entry) => entry.id === id || pendingIdOf(entry) === id);
    return found ?? (entry && this.items.find((item) => !item.check && item.entries.includes(entry.copyOf ?? entry)));
  }

  locate(query: Query, id?: string, denial?: 'next' | 'previous'): { row: string; index: number } | undefined {
    const { lines } = this.filter(query, false);
    const from = id === undefined ? -1 : lines.indexOf(this.find(id) as Item);
    const isDenied = (line: Line): boolean => line.kind !== 'group' && isRefusal(line);
    let index = from;
    if (denial === 'next') index = lines.findIndex((line, at) => at > from && isDenied(line));
    if (denial === 'previous') index = lines.findLastIndex((line, at) => (from < 0 || at < from) && isDenied(line));
    const line = lines[index];
    return line && { row: line.id, index };
  }

  facets(): Overview['facets'] {
    const inOrder = <Value>(order: readonly Value[], facets: Facet<Value>[]): Facet<Value>[] =>
      facets.sort((a, b) => order.indexOf(a.value) - order.indexOf(b.value));
    return {
      outcome: inOrder(
        OUTCOMES,
        this.count((item) => item.outcome),
      ),
      verdict: inOrder(
        VERDICTS,
        this.count((item) => item.verdict),
      ),
      tool: this.count((item) => (item.kind === 'call' ? this.label(item.title) : undefined)),
      agent: this.count((item) => (item.check ? undefined : this.label(item.agent))),
      response: this.count((item) => item.response),
    };
  }

  strip(): Strip | undefined {
    const timed = this.items.filter((item): item is Item & { time: number } => item.time !== undefined);
    const [from, to] = [timed[0]?.time ?? 0, timed.at(-1)?.time ?? 0];
    if (to <= from) return undefined;
    const bins = Array.from({ length: STRIP_BINS }, () => ({ calls: 0, denied: 0, failed: 0 }));
    for (const { kind, time, outcome, verdict } of timed) {
      const bin = bins[Math.min(STRIP_BINS - 1, Math.floor(((time - from) / (to - from)) * STRIP_BINS))];
      if (!bin || kind === 'event') continue;
      bin.calls++;
      if (isDenial(outcome)) bin.denied++;
      if (outcome === 'failed' || verdict === 'invalid') bin.failed++;
    }
    return { from, to, bins };
  }

  private count<Value>(valueOf: (item: Item) => Value | undefined): Facet<Value>[] {
    const facets = new Map<Value, Facet<Value>>();
    for (const item of this.items) {
      const value = valueOf(item);
      if (value !== undefined) getOrAdd(facets, value, () => ({ value, count: 0 })).count++;
    }
    return [...facets.values()].sort((a, b) => b.count - a.count).slice(0, FACET_VALUES);
  }

  private label(text: string | undefined): string | undefined {
    return text && getOrAdd(this.labels, text, () => visible(text, NAME_LENGTH));
  }

  /** Only a page `readsOn`, so that an index that was located is one of the rows last drawn. */
  private filter(query: Query, readsOn: boolean): FilteredLines {
    const key = JSON.stringify(query);
    const same = this.last?.key === key ? this.last : undefined;
    if (same && !(readsOn && same.ration.putOff > 0)) return same;
    const ration = same?.ration ?? new Ration();
    ration.renew(same ? READING_MS.later : READING_MS.first);
    const items = selectRows(this.items, query, this.inspection, ration);
    return (this.last = { key, ration, lines: query.groupBy ? grouped(items, query.groupBy) : items });
  }
}

function grouped(items: readonly Item[], by: 'run' | 'agent'): Line[] {
  const lines: Line[] = [];
  const heading = (title: string, members: readonly Item[]): void => {
    const calls = members.filter(({ kind }) => kind === 'call');
    const denied = calls.filter(({ outcome }) => isDenial(outcome)).length;
    const reason = plural(calls.length, 'call') + (denied > 0 ? `, ${formatCount(denied)} denied` : '');
    lines.push({ id: `g${lines.length}`, kind: 'group', title, reason });
  };
  for (const [name, members] of groupBy(items, (item) => item[by] ?? '')) {
    heading(name ? `${by === 'run' ? 'Run' : 'Agent'} ${visible(name, NAME_LENGTH)}` : `No ${by} named`, members);
    const steps = groupBy(by === 'run' ? members : [], (item) => item.activity?.step);
    for (const item of members) {
      const step = item.activity?.step ?? -1;
      const inStep = steps.get(step);
      if (inStep?.[0] === item) heading(`Step ${step}`, inStep);
      lines.push(item);
    }
  }
  return lines;
}
