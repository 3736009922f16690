import { useContext } from 'preact/hooks';
import { plural } from '../../src/core/text/visible';
import { ticksBetween } from '../../src/core/zones';
import type { CoveragePicture, LaneMark } from '../../src/protocol';
import { formatMoment, formatSpan } from '../common/clock';
import { useFirstFew } from '../common/useFirstFew';
import { ReaderContext } from './phrase';
import './picture.css';

export function Picture({ picture: { from, to, lanes, omitted, legend } }: { picture: CoveragePicture }) {
  const { zone, onRows, onRow } = useContext(ReaderContext);
  const [shown, more] = useFirstFew(lanes, 16);
  const share = (length: number) => `${(100 * length) / (to - from)}%`;
  const ticks = ticksBetween(from, to, zone);
  const drawMark = (mark: LaneMark) => {
    const { kind, label, rows, row } = mark;
    const title = `${mark.title}\n${mark.to > mark.from ? formatSpan(mark) : formatMoment(mark.from)}`;
    return (
      <button
        type="button"
        class={`lane-mark is-${kind}`}
        style={{ left: share(mark.from - from), width: share(mark.to - mark.from) }}
        title={title}
        aria-label={title}
        data-testid="mark"
        data-kind={kind}
        onClick={() => (row ? onRow(row) : rows && onRows(rows))}
      >
        <bdi>{label}</bdi>
      </button>
    );
  };
  return (
    <figure class="picture" data-testid="picture">
      {shown.map(({ name, marks }) => (
        <div class="lane">
          <bdi title={name}>{name}</bdi>
          <div class="track">
            {ticks.map(({ time }) => (
              <i class="tick" style={{ left: share(time - from) }} />
            ))}
            {marks.map(drawMark)}
          </div>
        </div>
      ))}
      <div class="lane axis" aria-hidden="true">
        <span />
        <div class="track">
          {ticks.map(({ time, label }) => (
            <span style={{ left: share(time - from) }}>{label}</span>
          ))}
        </div>
      </div>
      {more || (omitted > 0 && <p class="muted">{plural(omitted, 'more lane')} cannot be drawn.</p>)}
      <figcaption>
        {legend.map(({ kind, text }) => (
          <span>
            <i class={`lane-mark is-${kind}`} />
            {text}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
