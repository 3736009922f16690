import type { RefObject } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import type { Detail, Overview } from '../../src/protocol';
import { Button, IconButton } from '../common/controls';
import { useQuestion } from '../common/hooks';
import type { Answer } from '../common/latestAnswer';
import type { Look } from '../common/labels';
import { Notice } from '../common/notice';
import { host, readSaved, save } from '../host';
import type { Selected } from '../list/useSelection';
import { DetailView } from './detailView';

const NO_DETAIL: Record<Overview['state'], string> = {
  working: 'The details appear when the checks finish',
  done: 'This row is no longer in the evidence',
  cancelled: 'Verify again to see the details',
  unreadable: 'The evidence cannot be read',
};

interface Props {
  selected: Selected;
  overview: Overview;
  /** Stands in for a verdict that is not there. */
  pending: Look;
  paneRef: RefObject<HTMLElement | null>;
  onClose(): void;
  onLeave(): void;
}

export function DetailPane({ selected: { id, heading }, overview, pending, paneRef, onClose, onLeave }: Props) {
  const [answer, setAnswer] = useState<Answer<Detail | undefined>>();
  const [attempt, setAttempt] = useState(0);
  const ask = (signal: AbortSignal) => host.call('detail', { row: id }, { signal });
  useQuestion(heading ? undefined : { subject: id, version: `${overview.revision},${attempt}`, ask }, setAnswer);

  const detail = heading ? undefined : answer?.value;
  const shownRow = detail?.row.id;
  useLayoutEffect(() => {
    const saved = readSaved('detailScroll') as { row?: string; top: number } | undefined;
    if (paneRef.current && shownRow) paneRef.current.scrollTop = saved?.row === shownRow ? saved.top : 0;
  }, [shownRow]);

  // The same element skips drawing, which matters because this pane is drawn on every frame of the list's scrolling.
  const view = useMemo(
    () => detail && <DetailView key={shownRow} detail={detail} pending={pending} />,
    [detail, pending],
  );

  function drawAbsence() {
    if (heading) return <Notice icon="layers" title={heading.title} text={heading.reason} />;
    if (!answer) return <Notice icon="loading" title="Loading…" />;
    if (answer.error === undefined) return <Notice icon="info" title={NO_DETAIL[overview.state]} />;
    return (
      <Notice icon="error" title="The details could not be loaded" text={answer.error}>
        <Button onClick={() => setAttempt(attempt + 1)}>Try Again</Button>
      </Notice>
    );
  }

  return (
    <section
      ref={paneRef}
      class="detail"
      tabIndex={0}
      aria-label="Details"
      aria-describedby={detail && 'answer'}
      aria-busy={!heading && answer?.subject !== id}
      data-testid="detail"
      data-id={shownRow}
      onScroll={({ currentTarget }) =>
        shownRow && save('detailScroll', { row: shownRow, top: currentTarget.scrollTop })
      }
      onKeyDown={({ key }) => key === 'Escape' && onLeave()}
    >
      <div class="close">
        <IconButton icon="close" label="Close Details" action="closeDetail" onClick={onClose} />
      </div>
      {view ?? drawAbsence()}
    </section>
  );
}
