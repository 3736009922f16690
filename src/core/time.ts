const RFC_3339 = /^(\d{4}-\d\d-(\d\d))[Tt ](\d\d:\d\d:\d\d)(\.\d+)?(?:[Zz]|([+-])(\d\d):?(\d\d))?$/;

/** Epoch milliseconds, with microseconds as the fraction. Asqav writes times without a zone, and means UTC. */
export function parseTime(text: unknown): number | undefined {
  const match = typeof text === 'string' ? RFC_3339.exec(text) : null;
  if (!match) return undefined;
  const [, date, day, clock, fraction, sign, hours, minutes] = match;
  const whole = Date.parse(`${date}T${clock}Z`);
  // A day that its month lacks, or hour 24, would roll over.
  const mayRoll = Number(day) > 28 || clock?.startsWith('24');
  if (Number.isNaN(whole) || (mayRoll && new Date(whole).getUTCDate() !== Number(day))) return undefined;
  const zone = sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * 60_000 : 0;
  return whole - zone + Math.round(Number(fraction ?? 0) * 1e6) / 1000;
}

export function formatTime(time: number): string {
  return new Date(time).toISOString().replace('.000Z', 'Z');
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  const seconds = milliseconds / 1000;
  if (seconds < 120) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}
