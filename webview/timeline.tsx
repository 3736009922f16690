import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Overview, Query } from '../src/protocol';
import type { TextFieldElement } from './common/controls';
import { useSaved } from './common/hooks';
import { CHECKING, NOT_CHECKED } from './common/labels';
import { Notice } from './common/notice';
import { DetailPane } from './detail/detailPane';
import { Split } from './detail/split';
import { FilterBar } from './filters/filterBar';
import { OverviewStrip } from './filters/overviewStrip';
import { isFiltered, NO_FILTERS, refine } from './filters/query';
import { Header, Unreadable } from './header/header';
import { RowList } from './list/rowList';
import { useRows } from './list/useRows';
import { useSelection } from './list/useSelection';
import { useZone } from './overview/useZone';
import { Views } from './overview/views';
import { useListKeysWhileIdle, useShortcuts } from './shortcuts';

interface TimelineProps {
  overview: Overview;
  hostSelection?: { row: string; query?: Query };
}

export function Timeline({ overview, hostSelection }: TimelineProps) {
  const [query, setQuery] = useSaved<Query>('query', {});
  const onRefine = (change: Query) => setQuery((before) => refine(before, change));
  useLayoutEffect(() => hostSelection?.query && onRefine({ ...NO_FILTERS, ...hostSelection.query }), [hostSelection]);
  const zoneChoice = useZone();
  const isUnreadable = overview.state === 'unreadable';
  return (
    <div class="timeline">
      <Header overview={overview} query={query} onRefine={onRefine} />
      {overview.isEmpty ? (
        <Notice
          icon="inbox"
          title="Waiting for receipts"
          text="The file is followed. Rows appear as they are written."
        />
      ) : isUnreadable ? (
        <Unreadable overview={overview} />
      ) : (
        <Views overview={overview} hostSelection={hostSelection} query={query} onRefine={onRefine} {...zoneChoice}>
          {(selection) => <Calls overview={overview} hostSelection={selection} query={query} onRefine={onRefine} />}
        </Views>
      )}
    </div>
  );
}

function Calls({
  overview,
  hostSelection,
  query,
  onRefine,
}: TimelineProps & { query: Query; onRefine(change: Query): void }) {
  const rows = useRows(query, overview.revision);
  const selection = useSelection({ overview, query, rows, hostSelection, onRefine });
  const search = useRef<TextFieldElement>(null);
  const pane = useRef<HTMLElement>(null);
  const pending = overview.state === 'cancelled' ? NOT_CHECKED : CHECKING;
  const focusList = () => rows.scroller.current?.focus();
  const closeDetail = () => {
    selection.clear();
    focusList();
  };

  useShortcuts({
    search() {
      search.current?.focus();
      search.current?.select();
    },
    toggleDenied: () => onRefine({ deniedOnly: !query.deniedOnly }),
    nextDenial: () => selection.goToDenial('next'),
    previousDenial: () => selection.goToDenial('previous'),
  });
  useListKeysWhileIdle((key) => {
    focusList();
    selection.moveByKey(key);
  });

  return (
    <>
      {overview.strip && (
        <OverviewStrip strip={overview.strip} range={query.range} onRange={(range) => onRefine({ range })} />
      )}
      <FilterBar
        overview={overview}
        query={query}
        page={rows.page}
        searchRef={search}
        onRefine={onRefine}
        onDenial={selection.goToDenial}
        onLeaveSearch={focusList}
      />
      <Split
        hasOneRow={rows.isCurrent && rows.frame.total === 1 && !isFiltered(query)}
        pane={
          selection.selected && (
            <DetailPane
              selected={selection.selected}
              overview={overview}
              pending={pending}
              paneRef={pane}
              onClose={closeDetail}
              onLeave={focusList}
            />
          )
        }
      >
        <RowList
          overview={overview}
          query={query}
          rows={rows}
          selection={selection}
          pending={pending}
          onRefine={onRefine}
          onOpen={() => pane.current?.focus()}
        />
      </Split>
      <div class="spoken" role="status">
        {selection.announcement}
      </div>
    </>
  );
}
