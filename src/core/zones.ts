// Times in a zone of the reader's choice. A zone is an IANA name; without one, times are in UTC.
import { boundedCache } from './collections';
import { formatTime } from './time';

/** Clocks change only on a quarter of an hour. */
const QUARTER_HOUR = 900_000;
const formats = boundedCache<Intl.DateTimeFormat>(8);
const offsets = boundedCache<string>(50_000);

export function localZone(): string {
  return new Intl.DateTimeFormat().resolvedOptions().timeZone;
}

/** Such as `+05:30`. Throws a RangeError for an unknown zone. */
export function offsetAt(time: number, zone: string): string {
  return offsets(`${zone} ${Math.floor(time / QUARTER_HOUR)}`, () => {
    const format = formats(zone, () => new Intl.DateTimeFormat('en', { timeZone: zone, timeZoneName: 'longOffset' }));
    return /[+-]\d\d:\d\d/.exec(format.format(time))?.[0] ?? '+00:00';
  });
}

/** The time at which a clock in UTC shows what a clock in the zone shows at `time`. */
export function wallTime(time: number, zone?: string): number {
  if (!zone) return time;
  const offset = offsetAt(time, zone);
  return time + Number(`${offset[0]}1`) * (Number(offset.slice(1, 3)) * 60 + Number(offset.slice(4))) * 60_000;
}

/** The reverse of `wallTime`. The second step corrects a guess from the other side of a change of the clocks. */
export function fromWallTime(wall: number, zone?: string): number {
  const guess = wall - (wallTime(wall, zone) - wall);
  return wall - (wallTime(guess, zone) - guess);
}

/** RFC 3339, with the zone's offset. */
export function formatTimeIn(time: number, zone?: string): string {
  return zone ? formatTime(wallTime(time, zone)).replace('Z', offsetAt(time, zone)) : formatTime(time);
}

/** For tables that name their zone once. */
export function formatMinute(time: number, zone?: string): string {
  return new Date(wallTime(time, zone)).toISOString().slice(0, -8).replace('T', ' ');
}

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const STEPS = [
  ...[1, 5, 15, 30].map((seconds) => seconds * 1000),
  ...[1, 2, 5, 10, 15, 30].map((minutes) => minutes * MINUTE),
  ...[1, 3, 6, 12].map((hours) => hours * HOUR),
  ...[1, 2, 7, 14, 28, 91].map((days) => days * DAY),
];
const MOST_TICKS = 7;

/** A few round times for an axis. */
export function ticksBetween(from: number, to: number, zone?: string): { time: number; label: string }[] {
  const least = (to - from) / MOST_TICKS;
  const step = STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
  const first = Math.ceil(wallTime(from, zone) / step) * step;
  const [start, end] = step >= DAY ? [0, -14] : step >= 3 * HOUR ? [-19, -8] : [-13, step >= MINUTE ? -8 : -5];
  return Array.from({ length: MOST_TICKS + 1 }, (_, at) => first + at * step)
    .map((wall) => ({
      time: fromWallTime(wall, zone),
      label: new Date(wall).toISOString().slice(start, end).replace('T', ' '),
    }))
    .filter(({ time }) => time >= from && time <= to);
}
