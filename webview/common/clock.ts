import { formatTimeIn, offsetAt, wallTime } from '../../src/core/zones';

let zone: string | undefined;

/** Chooses the zone of every time on the page. Undefined is UTC. */
export function showTimesIn(chosen: string | undefined): void {
  zone = chosen;
}

const zoneAt = (time: number): string => `UTC${zone ? offsetAt(time, zone) : ''}`;

/** For a sentence whose times are in RFC 3339 and UTC. */
export function inChosenZone(text: string): string {
  const inZone = (time: string) => (Date.parse(time) ? formatTimeIn(Date.parse(time), zone) : time);
  return zone ? text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, inZone) : text;
}

export interface Clock {
  date: string;
  time: string;
  fraction: string;
  zone: string;
}

/** Undefined for a time that `Date` cannot hold. */
export function clockOf(epochMilliseconds: number | undefined): Clock | undefined {
  const moment = new Date(epochMilliseconds ?? NaN);
  if (Number.isNaN(moment.getTime())) return undefined;
  const iso = new Date(wallTime(moment.getTime(), zone)).toISOString();
  return {
    date: iso.slice(0, -14),
    time: iso.slice(-13, -5),
    fraction: iso.slice(-5, -1),
    zone: zoneAt(moment.getTime()),
  };
}

export function formatMoment(epochMilliseconds: number | undefined): string | undefined {
  const clock = clockOf(epochMilliseconds);
  return clock && `${clock.date} ${clock.time}${clock.fraction === '.000' ? '' : clock.fraction} ${clock.zone}`;
}

export function formatSpan({ from, to }: { from: number; to: number }): string {
  const start = clockOf(from);
  const end = clockOf(to);
  if (!start || !end) return '';
  if (start.zone !== end.zone) return `${formatMoment(from)} – ${formatMoment(to)}`;
  if (start.date !== end.date) return `${start.date} ${start.time} – ${end.date} ${end.time} ${end.zone}`;
  const exact = ({ time, fraction }: Clock) => (to - from < 10_000 ? time + fraction : time);
  return `${exact(start)} – ${exact(end)} ${end.zone}`;
}
