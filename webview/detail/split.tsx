import type { ComponentChildren } from 'preact';
import { useRef } from 'preact/hooks';
import { useSaved, useSize } from '../common/hooks';
import { clamp } from '../common/numbers';

const NARROWEST_SIDE_BY_SIDE = 760;
const DEFAULT_SHARES = { beside: 0.45, below: 0.6 };
const SHARE_LIMITS = [0.2, 0.8] as const;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: 0.04,
  ArrowUp: 0.04,
  ArrowRight: -0.04,
  ArrowDown: -0.04,
  Home: -1,
  End: 1,
};

interface Props {
  pane: ComponentChildren;
  /** A lone row leaves the rest of the view to the pane. */
  hasOneRow: boolean;
  children: ComponentChildren;
}

/** Puts a resizable pane beside its children, or below them where there is no room. */
export function Split({ pane, hasOneRow, children }: Props) {
  const area = useRef<HTMLElement>(null);
  const side = useSize(area).width >= NARROWEST_SIDE_BY_SIDE ? 'beside' : 'below';
  const [shares, setShares] = useSaved('paneShares', DEFAULT_SHARES);
  const resize = (share: number) => setShares({ ...shares, [side]: clamp(share, ...SHARE_LIMITS) });

  const onPointerMove = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent) => {
    if (!area.current || !(currentTarget as HTMLElement).hasPointerCapture(pointerId)) return;
    const { right, bottom, width, height } = area.current.getBoundingClientRect();
    resize(side === 'beside' ? (right - clientX) / width : (bottom - clientY) / height);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = KEY_STEPS[event.key];
    if (step === undefined) return;
    event.preventDefault();
    resize(shares[side] + step);
  };

  return (
    <main ref={area} class={`split ${hasOneRow && pane ? 'lone' : side}`}>
      {children}
      {pane && (
        <>
          <div
            class="sash"
            role="separator"
            tabIndex={0}
            aria-label="Size of the details"
            aria-orientation={side === 'beside' ? 'vertical' : 'horizontal'}
            aria-valuemin={100 * SHARE_LIMITS[0]}
            aria-valuemax={100 * SHARE_LIMITS[1]}
            aria-valuenow={Math.round(100 * shares[side])}
            data-testid="sash"
            onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
            onPointerMove={onPointerMove}
            onDblClick={() => resize(DEFAULT_SHARES[side])}
            onKeyDown={onKeyDown}
          />
          <div class="pane" style={{ flexBasis: `${100 * shares[side]}%` }}>
            {pane}
          </div>
        </>
      )}
    </main>
  );
}
