// An offset is a distance into the full list, in pixels. It equals `scrollTop` until the list is too tall to draw.
import { clamp } from '../common/numbers';

export const ROW_HEIGHT = 40;
/** Chromium caps an element at 2^25 device pixels, which zoom and a dense screen divide. */
export const TALLEST_ELEMENT = 4_200_000;

const OVERSCAN = 8;
const PAGE = 32;

export interface Viewport {
  total: number;
  /** The height of the viewport. */
  height: number;
}

export interface RowRange {
  start: number;
  count: number;
}

export function contentHeight(total: number): number {
  return Math.min(total * ROW_HEIGHT, TALLEST_ELEMENT);
}

export function lastOffset({ total, height }: Viewport): number {
  return Math.max(0, total * ROW_HEIGHT - height);
}

/** Pixels of list for each pixel of scrolling. */
export function scaleOf(frame: Viewport): number {
  return frame.total * ROW_HEIGHT <= TALLEST_ELEMENT ? 1 : lastOffset(frame) / (TALLEST_ELEMENT - frame.height);
}

export function offsetAt(scrollTop: number, frame: Viewport): number {
  // Under zoom, scrolling can stop a fraction of a pixel short of the end.
  const isAtEnd = scrollTop > 0 && scrollTop > contentHeight(frame.total) - frame.height - 1.5;
  return isAtEnd ? lastOffset(frame) : Math.max(0, scrollTop * scaleOf(frame));
}

/** The nearest offset at which a row is wholly in view. A row that is far away lands in the middle. */
export function offsetShowing(index: number, offset: number, frame: Viewport): number {
  const top = index * ROW_HEIGHT;
  const nearest = Math.min(top, Math.max(offset, top + ROW_HEIGHT - frame.height));
  const isFar = Math.abs(nearest - offset) > 2 * frame.height;
  return clamp(isFar ? top - Math.max(0, frame.height - ROW_HEIGHT) / 2 : nearest, 0, lastOffset(frame));
}

export function rowsToDraw(offset: number, { total, height }: Viewport): RowRange {
  const start = Math.max(0, Math.floor(offset / ROW_HEIGHT) - OVERSCAN);
  const end = Math.min(total, Math.ceil((offset + height) / ROW_HEIGHT) + OVERSCAN);
  return { start, count: Math.max(0, end - start) };
}

/** Whole pages around the viewport, so that scrolling asks rarely, and before the rows are needed. */
export function rowsToFetch(offset: number, height: number): RowRange {
  const drawn = rowsToDraw(offset, { total: Infinity, height });
  const start = Math.max(0, Math.floor(drawn.start / PAGE - 0.5)) * PAGE;
  return { start, count: Math.ceil((drawn.start + drawn.count) / PAGE + 0.5) * PAGE - start };
}

/** Where a key moves the selection. `index` is -1 when no row is selected. */
export function indexAfterKey(key: string, index: number, { total, height }: Viewport): number | undefined {
  const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    Home: -Infinity,
    End: Infinity,
  };
  const step = steps[key];
  return step === undefined || total === 0 ? undefined : clamp(index + step, 0, total - 1);
}
