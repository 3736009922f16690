import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Overview, Query, Row } from '../../src/protocol';
import { useQuestion, useSaved } from '../common/hooks';
import type { Answer } from '../common/latestAnswer';
import { isFiltered, NO_FILTERS } from '../filters/query';
import { command, host, showFailure } from '../host';
import { indexAfterKey, ROW_HEIGHT } from './geometry';
import type { Rows } from './useRows';

export interface Selected {
  id: string;
  /** Set for a heading, which has no detail to ask for. */
  heading?: Row;
}

export type Selection = ReturnType<typeof useSelection>;

interface LocatedRow {
  row: string;
  index: number;
}

interface SelectionOptions {
  overview: Overview;
  query: Query;
  rows: Rows;
  hostSelection?: { row: string };
  onRefine(change: Query): void;
}

/** The selection is kept by id, since a row's index changes with the query and as the evidence grows. */
export function useSelection(options: SelectionOptions) {
  const { overview, query, rows, hostSelection } = options;
  const [selected, setSelected] = useSaved<Selected | undefined>('selected', undefined);
  const [announcement, announce] = useState('');
  const seek = useSeeking(options, ({ row, index }, sought) => {
    // A receipt that was joined into a call is found under the call's id.
    if (selected?.id === sought) select({ id: row }, index);
  });

  // Moves run in order, each from where the last one ended, so that keys pressed during a request are not lost.
  const moves = useRef(Promise.resolve());
  const latest = useRef({ selected, query, rows });
  latest.current = { selected, query, rows };
  const enqueue = (move: () => Promise<void>) => {
    moves.current = moves.current.then(move).catch(showFailure);
  };

  function select(next: Selected, index: number): void {
    latest.current.selected = next;
    setSelected(next);
    rows.reveal(index);
  }

  function selectRow(row: Row, index: number): void {
    select({ id: row.id, heading: row.kind === 'group' ? row : undefined }, index);
  }

  async function selectedIndex(): Promise<number | undefined> {
    const { selected, query, rows } = latest.current;
    if (!selected) return undefined;
    const near = rows.page?.rows.findIndex(({ id }) => id === selected.id) ?? -1;
    if (rows.page && rows.isCurrent && near >= 0) return rows.page.start + near;
    return (await host.call('locate', { query, row: selected.id }))?.index;
  }

  async function moveByKey(key: string): Promise<void> {
    const from = await selectedIndex();
    const { query, rows } = latest.current;
    const index = indexAfterKey(key, from ?? Math.ceil(rows.offset / ROW_HEIGHT) - 1, rows.frame);
    if (index === undefined) return;
    const loaded = rows.isCurrent ? rows.rowAt(index) : undefined;
    const row = loaded ?? (await host.call('rows', { query, start: index, count: 1 })).rows[0];
    if (row) selectRow(row, index);
  }

  async function moveToDenial(denial: 'next' | 'previous'): Promise<void> {
    const { query, selected } = latest.current;
    const fromSelected = await host.call('locate', { query, row: selected?.id, denial });
    const found = fromSelected ?? (selected && (await host.call('locate', { query, denial })));
    announce(found ? '' : 'No denial among these rows.');
    if (!found) return;
    select({ id: found.row }, found.index);
    // A screen reader reads the new row only if the list has the focus.
    rows.scroller.current?.focus();
  }

  // A lone row selects itself. It takes the selection from another only after a new query, never because a log changed.
  const isSettled = rows.isCurrent && !rows.page?.unread && overview.state !== 'working';
  const onlyRow = isSettled && rows.frame.total === 1 ? rows.rowAt(0) : undefined;
  const settledQuery = useRef(query);
  useLayoutEffect(() => {
    if (onlyRow && (!selected || settledQuery.current !== query)) selectRow(onlyRow, 0);
    if (isSettled) settledQuery.current = query;
  }, [onlyRow?.id, isSettled]);

  // A row that was selected before its verdict goes by its place in the file, which a rotation would give to another.
  useLayoutEffect(() => {
    if (overview.state !== 'done' || !selected || selected.heading) return;
    enqueue(async () => {
      const found = await host.call('detail', { row: selected.id });
      if (found && latest.current.selected?.id === selected.id) setSelected({ id: found.row.id });
    });
  }, [overview.state]);

  useLayoutEffect(
    () => command('noteSelection', { row: selected?.heading ? undefined : selected?.id }),
    [selected?.id],
  );

  const firstQuery = useRef(query);
  useLayoutEffect(() => {
    if (!selected || query === firstQuery.current) return;
    // A heading belongs to one query.
    if (selected.heading) setSelected(undefined);
    else seek(selected.id, false);
  }, [query]);

  function goTo(id: string): void {
    setSelected({ id });
    seek(id, true);
  }

  useLayoutEffect(() => hostSelection && goTo(hostSelection.row), [hostSelection]);

  return {
    selected,
    announcement,
    selectRow,
    /** Lifts any filter that hides the row. */
    goTo(id: string) {
      goTo(id);
      rows.scroller.current?.focus();
    },
    clear: () => setSelected(undefined),
    moveByKey: (key: string) => enqueue(() => moveByKey(key)),
    goToDenial: (direction: 'next' | 'previous') => enqueue(() => moveToDenial(direction)),
  };
}

/** Finds a row once the rows of the current query are there. With `insists`, it lifts filters and waits for it. */
function useSeeking(
  { overview, query, rows, onRefine }: SelectionOptions,
  onFound: (found: LocatedRow, sought: string) => void,
): (row: string, insists: boolean) => void {
  const [sought, setSought] = useState<{ row: string; insists: boolean; serial: number }>();
  const [answer, setAnswer] = useState<Answer<LocatedRow | undefined>>();
  const serial = useRef(0);
  const subject = JSON.stringify([sought, query]);
  useQuestion(
    sought && rows.isCurrent
      ? {
          subject,
          version: overview.revision,
          ask: (signal) => host.call('locate', { query, row: sought.row }, { signal }),
        }
      : undefined,
    setAnswer,
  );
  useLayoutEffect(() => {
    if (!sought || answer?.subject !== subject) return;
    if (answer.value) onFound(answer.value, sought.row);
    else if (sought.insists && overview.state === 'working') return;
    else if (sought.insists && isFiltered(query)) return onRefine(NO_FILTERS);
    setSought(undefined);
  }, [answer]);
  return (row, insists) => setSought({ row, insists, serial: ++serial.current });
}
