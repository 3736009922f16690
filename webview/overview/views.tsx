import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Overview, Query } from '../../src/protocol';
import { useSaved } from '../common/hooks';
import { NO_FILTERS } from '../filters/query';
import { command } from '../host';
import { AuditView } from './auditView';
import { Narrowing } from './narrowingBar';
import './overview.css';
import type { ZoneChoice } from './useZone';
import { WorkBar, type Tab } from './workBar';

interface ViewsProps extends ZoneChoice {
  overview: Overview;
  query: Query;
  hostSelection?: { row: string };
  onRefine(change: Query): void;
  /** Draws the timeline, with the row that it is to go to. */
  children(selection?: { row: string }): ComponentChildren;
}

/** The timeline and the auditor's overview, side by side as tabs. */
export function Views({ overview, query, hostSelection, onRefine, zone, setLocal, children }: ViewsProps) {
  const [tab, setTab] = useSaved<Tab>('tab', 'timeline');
  const [isSampling, setSampling] = useState(false);
  const [selection, setSelection] = useState<{ row: string }>();
  const turnTo = (next: Tab, row?: { row: string }) => {
    setSelection(row);
    setTab(next);
  };

  useLayoutEffect(() => hostSelection && turnTo('timeline', hostSelection), [hostSelection]);
  // The header filters too, and a filter shows only in the timeline.
  const firstQuery = useRef(query);
  useLayoutEffect(() => (query === firstQuery.current ? undefined : setTab('timeline')), [query]);
  useLayoutEffect(() => command('viewing', { query, zone }), [query, zone]);

  return (
    <>
      <WorkBar
        tab={tab}
        isLocal={zone !== undefined}
        onTab={turnTo}
        onLocal={(next) => {
          setSelection(undefined);
          setLocal(next);
        }}
        onSample={() => {
          turnTo('timeline');
          setSampling(true);
        }}
      />
      {tab === 'overview' ? (
        <AuditView
          overview={overview}
          zone={zone}
          onRows={(rows) => onRefine({ ...NO_FILTERS, groupBy: undefined, ...rows })}
          onRow={(row) => turnTo('timeline', { row })}
        />
      ) : (
        <div key={zone} class="panel" role="tabpanel" aria-label="Timeline">
          <Narrowing query={query} isSampling={isSampling} onSampled={() => setSampling(false)} onRefine={onRefine} />
          {children(selection)}
        </div>
      )}
    </>
  );
}
