import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Page, Query } from '../../src/protocol';
import { useQuestion, useSaved, useSize } from '../common/hooks';
import type { Answer } from '../common/latestAnswer';
import { clamp } from '../common/numbers';
import { host } from '../host';
import { lastOffset, offsetAt, offsetShowing, rowsToFetch, scaleOf } from './geometry';

export type Rows = ReturnType<typeof useRows>;

/**
 * The scroll position, and the rows around it. They come in one reply, so that the screen never mixes two revisions,
 * and they stay until the next reply replaces them.
 */
export function useRows(query: Query, revision: number) {
  const subject = JSON.stringify(query);
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [answer, setAnswer] = useState<Answer<Page>>();
  const [attempt, setAttempt] = useState(0);
  const [position, setPosition] = useSaved('position', { subject, offset: 0, followsTail: false });
  const [revealed, setRevealed] = useState<{ index: number }>();

  const page = answer?.value;
  const shownSubject = answer?.subject ?? subject;
  const isCurrent = page !== undefined && shownSubject === subject;
  const frame = { total: page?.total ?? 0, height };
  const savedOffset = (of: string) => (position.subject === of ? position.offset : 0);
  const followsTail = position.followsTail && position.subject === shownSubject;
  const offset = followsTail ? lastOffset(frame) : Math.min(savedOffset(shownSubject), lastOffset(frame));

  // A failure empties the frame. Asking from the saved offset then keeps the question the same, so it is not repeated.
  const span = rowsToFetch(isCurrent ? offset : savedOffset(subject), height);
  const version = [revision, span.start, span.count, attempt].join();
  useQuestion({ subject, version, ask: (signal) => host.call('rows', { query, ...span }, { signal }) }, setAnswer);

  // The engine reads responses for a moment at a time, so that a new query never waits for an old one.
  useLayoutEffect(() => {
    if (isCurrent && page.unread) setAttempt((before) => before + 1);
  }, [answer]);

  const scrollTo = (target: number, end = lastOffset(frame)) =>
    setPosition({ subject: shownSubject, offset: clamp(target, 0, end), followsTail: end > 0 && target >= end });

  useLayoutEffect(() => {
    if (!revealed || !scroller.current) return;
    // Measured afresh, because selecting a row can open the detail pane below the list.
    const measured = { total: frame.total, height: scroller.current.clientHeight };
    scrollTo(offsetShowing(revealed.index, offset, measured), lastOffset(measured));
  }, [revealed]);

  // The last `scrollTop` that was seen or set tells the user's scrolling from the echo of our own.
  const knownTop = useRef(0);
  const scrollTop = Math.round(offset / scaleOf(frame));
  useLayoutEffect(() => {
    if (!scroller.current || Math.abs(scrollTop - knownTop.current) < 1) return;
    scroller.current.scrollTop = scrollTop;
    knownTop.current = scroller.current.scrollTop;
  });

  return {
    scroller,
    page,
    error: answer?.error,
    isCurrent,
    frame,
    offset,
    /** How far rows are drawn above their place in the full list. */
    shift: scaleOf(frame) === 1 ? 0 : offset - scrollTop,
    rowAt: (index: number) => page?.rows[index - page.start],
    reveal: (index: number) => setRevealed({ index }),
    retry: () => setAttempt(attempt + 1),
    onScroll() {
      const top = scroller.current?.scrollTop ?? 0;
      if (top === knownTop.current || !page) return;
      knownTop.current = top;
      scrollTo(offsetAt(top, frame));
    },
    /** In a scaled list, the browser's own wheel step would jump over rows. */
    onWheel(event: WheelEvent) {
      if (scaleOf(frame) === 1 || event.ctrlKey) return;
      event.preventDefault();
      scrollTo(offset + event.deltaY);
    },
  };
}
