import { Component } from 'preact';
import { formatDuration } from '../../src/core/time';
import type { Row } from '../../src/protocol';
import { clockOf, formatMoment } from '../common/clock';
import { Icon } from '../common/icon';
import { BASES, RESPONSES, type Look } from '../common/labels';
import { Status } from '../common/status';
import { command } from '../host';
import { describeRow, happeningOf, isInferredRefusal, marksOf, verdictOf } from './rowLooks';

interface RowViewProps {
  row: Row;
  index: number;
  total: number;
  isSelected: boolean;
  /** Stands in for a verdict that is not there. */
  pending: Look;
  onSelect(row: Row, index: number): void;
}

export function elementIdOf(index: number): string {
  return `row-${index}`;
}

export class RowView extends Component<RowViewProps> {
  /** Scrolling draws the list on every frame, and only the rows that enter it are new. */
  override shouldComponentUpdate(next: RowViewProps): boolean {
    return (['row', 'index', 'total', 'isSelected', 'pending'] as const).some(
      (name) => next[name] !== this.props[name],
    );
  }

  override render({ row, index, total, isSelected, pending }: RowViewProps) {
    return (
      <div
        id={elementIdOf(index)}
        class={row.isDenial || row.isStop ? 'row refused' : 'row'}
        role="option"
        aria-label={describeRow(row, pending)}
        aria-selected={isSelected}
        aria-posinset={index + 1}
        aria-setsize={total}
        data-testid="row"
        data-id={row.id}
        data-kind={row.kind}
        data-verdict={row.verdict}
        data-outcome={row.outcome}
        data-basis={row.basis}
        data-response={row.response}
        onClick={() => this.props.onSelect(row, index)}
      >
        {row.kind === 'group' ? <Heading row={row} /> : <Cells row={row} pending={pending} />}
      </div>
    );
  }
}

function Heading({ row: { title, reason } }: { row: Row }) {
  return (
    <>
      <bdi class="title" title={title}>
        {title}
      </bdi>
      <bdi class="muted">{reason}</bdi>
    </>
  );
}

function Cells({ row, pending }: { row: Row; pending: Look }) {
  const clock = clockOf(row.time);
  const happening = happeningOf(row);
  const verdict = verdictOf(row, pending);
  const basis = row.basis && BASES[row.basis];
  return (
    <>
      <div class="when" title={formatMoment(row.time) ?? 'No time is recorded.'}>
        <span>{clock?.time ?? '–'}</span>
        {clock && <span class="date">{clock.date}</span>}
      </div>
      <div class="node">
        <Icon name={happening.icon} tone={happening.tone} />
      </div>
      <div class="what">
        <div class="line">
          <bdi class="title" title={row.title}>
            {row.title}
          </bdi>
          {row.glimpse && <Glimpse text={row.glimpse} />}
          <Marks row={row} />
          {row.duration !== undefined && <span class="duration">{formatDuration(row.duration)}</span>}
        </div>
        <div class="line second">
          {isInferredRefusal(row) && <Status look={BASES.inferred} kind="row-basis" />}
          {row.flag && <Flag text={row.flag} />}
          {row.agent && (
            <bdi class="agent" title={`Agent: ${row.agent}`}>
              {row.agent}
            </bdi>
          )}
          {row.glimpse && !row.reason && !row.flag && <Glimpse text={row.glimpse} />}
          {row.reason && (
            <bdi class="reason" title={row.reason}>
              {row.reason}
            </bdi>
          )}
        </div>
      </div>
      <div class="result">
        <span class={`outcome toned ${happening.tone}`} title={[happening.hint, basis?.hint].join(' ').trim()}>
          {happening.label}
          {isInferredRefusal(row) && row.outcome !== 'denied-or-failed' && '?'}
        </span>
        {verdict && <Status look={verdict} kind="row-verdict" />}
      </div>
    </>
  );
}

function Glimpse({ text }: { text: string }) {
  return (
    <bdi class="glimpse code" title={text}>
      {text}
    </bdi>
  );
}

export function Flag({ text }: { text: string }) {
  return (
    <span class="flag" title={text} data-testid="flag">
      <Icon name="report" />
      <bdi>{text}</bdi>
    </span>
  );
}

function Marks({ row }: { row: Row }) {
  const response = row.response && RESPONSES[row.response];
  return (
    <div class="marks">
      {marksOf(row).map(({ icon, tone, label, count }) => (
        <span class={`mark toned ${tone}`} title={label}>
          <Icon name={icon} />
          {count > 1 && count}
        </span>
      ))}
      {response && (
        // An option cannot hold a tab stop. The detail pane has the same button for the keyboard.
        <button
          type="button"
          class="icon-button"
          tabIndex={-1}
          title={`${response.label}. Verify Against Response…`}
          data-action="verifyRowResponse"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => command('verifyResponse', { row: row.id })}
        >
          <Icon name={response.icon} tone={response.tone} />
        </button>
      )}
    </div>
  );
}
