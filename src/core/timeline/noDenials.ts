import type { Inspection } from '../inspection/inspector';
import { formatCount, plural } from '../text/visible';
import type { Item } from './items';

/** What to say where no denial was found. Only evidence that was read whole shows that there was none. */
export function describeNoDenials(items: readonly Item[], { checks, entries, holes }: Inspection): string {
  const calls = items.filter(({ kind }) => kind === 'call');
  const undecided = calls.filter(({ outcome }) => outcome === undefined || outcome === 'observed').length;
  const isUnread =
    checks.some(({ state }) => state === 'unchecked' || state === 'fail') || entries.some(({ summary }) => !summary);
  const doubts = [
    calls.length === 0 && 'these files record no calls',
    undecided > 0 && `${plural(undecided, 'call has', 'calls have')} no decision that could be read`,
    isUnread && 'not everything could be read and checked',
    items.some(({ activity }) => activity?.isPartial) && 'these exports may lack calls or decisions',
    holes.length > 0 && 'receipts are missing',
    entries.some(({ verdict }) => verdict === 'invalid') && 'a receipt is invalid',
  ].filter(Boolean);
  if (doubts.length > 0) return `No denial was found, but one cannot be ruled out: ${doubts.join('; ')}.`;
  return calls.length === 1
    ? 'The one call here was not denied.'
    : `None of the ${formatCount(calls.length)} calls here was denied.`;
}
