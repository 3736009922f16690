import { formatDuration } from '../../src/core/time';
import { plural } from '../../src/core/text/visible';
import type { Row } from '../../src/protocol';
import { formatMoment } from '../common/clock';
import { BASES, OUTCOMES, RESPONSES, VERDICTS, type Look } from '../common/labels';

/** What happened: a call's outcome, or the kind of any other row. */
export function happeningOf({ kind, outcome, isStop }: Row): Look {
  if (outcome) return OUTCOMES[outcome];
  if (kind === 'hole') return { label: 'Hole', icon: 'diff-removed', tone: 'warning' };
  if (kind === 'break') return { label: 'Chain break', icon: 'debug-disconnect', tone: 'warning' };
  if (kind === 'group') return { label: 'Group', icon: 'layers', tone: 'neutral' };
  if (isStop) return { label: 'Stopped', icon: 'debug-stop', tone: 'bad' };
  if (kind === 'event') return { label: 'Event', icon: 'milestone', tone: 'neutral' };
  return { label: kind === 'call' ? 'Call' : 'Record', icon: 'note', tone: 'neutral' };
}

/** A refusal that only text suggests, which the tool could have written itself. */
export function isInferredRefusal({ isDenial, isStop, basis }: Row): boolean {
  return Boolean(isDenial || isStop) && basis === 'inferred';
}

export function verdictOf({ kind, verdict }: Row, pending: Look): Look | undefined {
  if (verdict) return VERDICTS[verdict];
  return kind === 'group' || kind === 'break' || kind === 'hole' ? undefined : pending;
}

export function marksOf({ marks }: Row): (Look & { count: number })[] {
  if (!marks) return [];
  const mark = (count: number, noun: string, icon: string, tone: Look['tone']) =>
    count > 0 ? [{ count, label: plural(count, noun), icon, tone }] : [];
  return [
    ...mark(marks.quotes, 'quote', 'quote', 'neutral'),
    ...mark(marks.redactions, 'redaction', 'eye-closed', 'neutral'),
    ...mark(marks.removed, 'removed instruction', 'eraser', 'warning'),
    ...mark(marks.tags, 'imitated tag', 'code', 'warning'),
  ];
}

/** The whole row for a screen reader, most telling first. */
export function describeRow(row: Row, pending: Look): string {
  const parts = [
    row.title,
    happeningOf(row).label,
    row.basis && BASES[row.basis].label,
    verdictOf(row, pending)?.label,
    row.flag,
    row.reason,
    row.response && RESPONSES[row.response].label,
    ...marksOf(row).map(({ label }) => label),
    row.agent && `agent ${row.agent}`,
    formatMoment(row.time),
    row.duration !== undefined && formatDuration(row.duration),
    row.glimpse,
  ];
  return parts.filter(Boolean).join(', ');
}
