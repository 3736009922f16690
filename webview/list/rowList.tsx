import type { Overview, Query } from '../../src/protocol';
import { Button } from '../common/controls';
import type { Look } from '../common/labels';
import { Notice } from '../common/notice';
import { isFiltered, NO_FILTERS } from '../filters/query';
import { ActionButton } from '../header/actions';
import { contentHeight, indexAfterKey, ROW_HEIGHT, rowsToDraw } from './geometry';
import { NewDenials } from './newDenials';
import { elementIdOf, RowView } from './rowView';
import type { Rows } from './useRows';
import type { Selection } from './useSelection';

interface RowListProps {
  overview: Overview;
  query: Query;
  rows: Rows;
  selection: Selection;
  pending: Look;
  onRefine(change: Query): void;
  onOpen(): void;
}

export function RowList(props: RowListProps) {
  const { rows, selection, pending, onOpen } = props;
  const { frame } = rows;
  const { start, count } = rowsToDraw(rows.offset, frame);
  const indexes = Array.from({ length: count }, (_, index) => start + index);
  const active = selection.selected && indexes.find((index) => rows.rowAt(index)?.id === selection.selected?.id);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (indexAfterKey(event.key, 0, frame) !== undefined) selection.moveByKey(event.key);
    else if (event.key === 'Enter' && selection.selected) onOpen();
    else if (event.key === 'Enter') selection.moveByKey('ArrowDown');
    else if (event.key === 'Escape') selection.clear();
    else return;
    event.preventDefault();
  };

  return (
    <div class="list-area">
      <div
        ref={rows.scroller}
        class="list"
        role="listbox"
        tabIndex={0}
        aria-label="Timeline"
        aria-busy={!rows.isCurrent || rows.page?.unread !== undefined}
        aria-activedescendant={active === undefined ? undefined : elementIdOf(active)}
        data-testid="list"
        data-total={rows.page?.total}
        onScroll={rows.onScroll}
        onWheel={rows.onWheel}
        onKeyDown={onKeyDown}
      >
        <div class="extent" role="presentation" style={{ height: `${contentHeight(frame.total)}px` }}>
          <div
            class="drawn"
            role="presentation"
            style={{ top: `${start * ROW_HEIGHT - rows.shift}px`, gridAutoRows: `${ROW_HEIGHT}px` }}
          >
            {indexes.map((index) => {
              const row = rows.rowAt(index);
              if (!row) return <div key={index} class="row-awaited" aria-hidden="true" />;
              return (
                <RowView
                  key={index}
                  row={row}
                  index={index}
                  total={frame.total}
                  isSelected={index === active}
                  pending={pending}
                  onSelect={selection.selectRow}
                />
              );
            })}
          </div>
        </div>
      </div>
      {frame.total === 0 && <NoRows {...props} />}
      <NewDenials arrivals={props.overview.arrivals ?? []} selection={selection} />
    </div>
  );
}

function NoRows({ overview: { state, noDenials }, query, rows, onRefine }: RowListProps) {
  if (rows.error !== undefined) {
    return (
      <Notice icon="error" title="The rows could not be loaded" text={rows.error}>
        <Button onClick={rows.retry}>Try Again</Button>
      </Notice>
    );
  }
  if (!rows.page) return null;
  if (isFiltered(query)) {
    const settled = (query.deniedOnly && noDenials) || 'The verdict above still covers every receipt.';
    const text = state === 'working' ? 'These are the rows so far. The checks are still running.' : settled;
    const title = state === 'working' || rows.page.unread ? 'No rows match yet' : 'No rows match';
    return (
      <Notice icon="filter" title={title} text={text}>
        <Button action="showAllRows" onClick={() => onRefine(NO_FILTERS)}>
          Show All Rows
        </Button>
      </Notice>
    );
  }
  if (state === 'working') return <Notice icon="loading" title="Reading…" text="Rows appear as they are found." />;
  if (state === 'cancelled')
    return <Notice icon="debug-stop" title="Verification was cancelled" text="Verify again to see the rows." />;
  return (
    <Notice icon="inbox" title="No receipts or calls" text="Add receipts, a run or its scans to see a timeline.">
      <ActionButton action="addFiles" />
    </Notice>
  );
}
