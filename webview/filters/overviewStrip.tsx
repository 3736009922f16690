import { useMemo, useState } from 'preact/hooks';
import { formatCount, plural } from '../../src/core/text/visible';
import type { Strip } from '../../src/protocol';
import { formatMoment, formatSpan } from '../common/clock';
import { LinkButton } from '../common/controls';
import { clamp } from '../common/numbers';
import { binAt, extentOf, rangeOf, type Range } from './stripRange';

interface StripProps {
  strip: Strip;
  range?: Range;
  onRange(range: Range | undefined): void;
}

const percent = (fraction: number) => `${100 * fraction}%`;

export function OverviewStrip({ strip, range, onRange }: StripProps) {
  const [{ anchor, cursor }, setEnds] = useState({ anchor: 0, cursor: 0 });
  const [isDragging, setDragging] = useState(false);
  const bars = useMemo(() => drawBars(strip), [strip]);
  const last = strip.bins.length - 1;
  const calls = strip.bins.reduce((sum, bin) => sum + bin.calls, 0);
  if (!range && (calls < 2 || strip.to <= strip.from)) return null;

  const binUnder = ({ clientX, currentTarget }: PointerEvent) => {
    const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect();
    return binAt(strip, (clientX - left) / width);
  };
  const onPointerDown = (event: PointerEvent) => {
    if (event.button !== 0) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    setEnds({ anchor: binUnder(event), cursor: binUnder(event) });
    setDragging(true);
  };
  const onPointerUp = (event: PointerEvent) => {
    if (!isDragging) return;
    const end = binUnder(event);
    // A click on nothing lifts the range instead of emptying the list.
    onRange(end === anchor && !strip.bins[end]?.calls ? undefined : rangeOf(strip, anchor, end));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const targets: Record<string, number> = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: last };
    const target = targets[event.key];
    if (target !== undefined) {
      const next = clamp(target, 0, last);
      setEnds({ anchor: event.shiftKey ? anchor : next, cursor: next });
      if (event.shiftKey) onRange(rangeOf(strip, anchor, next));
    } else if (event.key === 'Enter' || event.key === ' ') onRange(rangeOf(strip, anchor, cursor));
    else if (event.key === 'Escape') onRange(undefined);
    else return;
    event.preventDefault();
  };

  const shown = isDragging ? rangeOf(strip, anchor, cursor) : range;
  const extent = shown && extentOf(strip, shown);
  return (
    <div class="strip">
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label="Calls over time. Shift and an arrow key select a range, and Escape clears it."
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={cursor}
        aria-valuetext={describeBin(strip, cursor)}
        data-testid="strip"
        onPointerDown={onPointerDown}
        onPointerMove={(event) => isDragging && setEnds({ anchor, cursor: binUnder(event) })}
        onPointerUp={onPointerUp}
        onLostPointerCapture={() => setDragging(false)}
        onKeyDown={onKeyDown}
      >
        {bars}
        {extent && <div class="range" style={{ left: percent(extent.left), width: percent(extent.width) }} />}
        <div class="cursor" style={{ left: percent(cursor / (last + 1)), width: percent(1 / (last + 1)) }} />
      </div>
      <div class="axis">
        <span class="wide-only">{formatMoment(strip.from)}</span>
        {shown ? (
          <span class="legend" data-testid="range">
            <strong>{formatSpan(shown)}</strong>
            <LinkButton action="clearRange" onClick={() => onRange(undefined)}>
              Clear
            </LinkButton>
          </span>
        ) : (
          <span class="legend" aria-hidden="true">
            <i class="denied-mark" /> denied <i class="failed-mark" /> failed or invalid{' '}
            <span>· drag to select a range</span>
          </span>
        )}
        <span class="wide-only">{formatMoment(strip.to)}</span>
      </div>
    </div>
  );
}

function drawBars(strip: Strip) {
  const tallest = Math.max(1, ...strip.bins.map(({ calls }) => calls));
  return strip.bins.map(({ calls, denied, failed }, index) => (
    <div class="bin" title={calls ? describeBin(strip, index) : undefined}>
      {failed > 0 && <i class="failed-mark" />}
      {denied > 0 && <i class="denied-mark" />}
      {calls > 0 && (
        <div class="bar" style={{ height: percent((0.55 * calls) / tallest) }}>
          {failed > 0 && <div class="failed-share" style={{ height: percent(failed / calls) }} />}
          {denied > 0 && <div class="denied-share" style={{ height: percent(denied / calls) }} />}
        </div>
      )}
    </div>
  ));
}

function describeBin(strip: Strip, index: number): string {
  const { calls = 0, denied = 0, failed = 0 } = strip.bins[index] ?? {};
  const counts = [
    plural(calls, 'call'),
    denied && `${formatCount(denied)} denied`,
    failed && `${formatCount(failed)} failed or invalid`,
  ];
  return `${formatSpan(rangeOf(strip, index, index))}: ${counts.filter(Boolean).join(', ')}`;
}
