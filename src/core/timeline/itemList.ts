import { groupBy } from '../collections';
import { isDenial } from '../model/calls';
import { formatCount, plural, visible } from '../text/visible';
import { isRefusal } from './filter';
import type { Item } from './items';
import { Ration } from './ration';
import { hasBodies } from './rowContent';
import { NAME_LENGTH, rowOf } from './rows';
import type { Page, Query, Row } from './view';

type Line = Item | (Row & { kind: 'group' });

interface FilteredLines {
  key: string;
  lines: Line[];
  ration: Ration;
}

/** The time that one answer may spend on responses. The first is short, since the user is still typing. */
const READING_MS = { first: 20, later: 80 };

/** Items that are filtered, grouped and paged. `select` gives those that a query leaves. */
export class ItemList {
  private last?: FilteredLines;

  constructor(
    readonly items: readonly Item[],
    private readonly select: (items: readonly Item[], query: Query, ration: Ration) => Item[],
  ) {}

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

  find(id: string): Item | undefined {
    return this.items.find((item) => item.id === id);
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

  /** Only a page `readsOn`, so that an index that was located is one of the rows last drawn. */
  private filter(query: Query, readsOn: boolean): FilteredLines {
    const key = JSON.stringify(query);
    const same = this.last?.key === key ? this.last : undefined;
    if (same && !(readsOn && same.ration.putOff > 0)) return same;
    const ration = same?.ration ?? new Ration();
    ration.renew(same ? READING_MS.later : READING_MS.first);
    const items = this.select(this.items, query, ration);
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
