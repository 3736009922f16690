export interface Clock {
  date: string;
  time: string;
  fraction: string;
}

/** In UTC. Undefined for a time that `Date` cannot hold. */
export function clockOf(epochMilliseconds: number | undefined): Clock | undefined {
  const moment = new Date(epochMilliseconds ?? NaN);
  if (Number.isNaN(moment.getTime())) return undefined;
  const iso = moment.toISOString();
  return { date: iso.slice(0, -14), time: iso.slice(-13, -5), fraction: iso.slice(-5, -1) };
}

export function formatMoment(epochMilliseconds: number | undefined): string | undefined {
  const clock = clockOf(epochMilliseconds);
  return clock && `${clock.date} ${clock.time}${clock.fraction === '.000' ? '' : clock.fraction} UTC`;
}

export function formatSpan({ from, to }: { from: number; to: number }): string {
  const start = clockOf(from);
  const end = clockOf(to);
  if (!start || !end) return '';
  if (start.date !== end.date) return `${start.date} ${start.time} – ${end.date} ${end.time} UTC`;
  const exact = ({ time, fraction }: Clock) => (to - from < 10_000 ? time + fraction : time);
  return `${exact(start)} – ${exact(end)} UTC`;
}
