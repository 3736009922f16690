// The timeline's filters and work papers, as options.
import { OUTCOMES } from '../core/model/calls';
import { VERDICTS } from '../core/model/verdict';
import { InputError } from '../core/limits';
import { cite } from '../core/text/visible';
import { parseTime } from '../core/time';
import { TRAITS } from '../core/timeline/traits';
import type { Sample, Traits } from '../core/timeline/narrowing';
import type { Query } from '../core/timeline/view';
import { fromWallTime, localZone, offsetAt } from '../core/zones';

const text = { type: 'string' } as const;

export const FILTER_OPTIONS = {
  agent: text,
  tool: text,
  outcome: text,
  verdict: text,
  'response-state': text,
  marks: text,
  search: text,
  since: text,
  until: text,
  where: { type: 'string', multiple: true },
  sample: text,
  seed: text,
  csv: { type: 'boolean' },
  excerpt: text,
} as const;

export const FILTER_USAGE = `More options of timeline:
  --agent A, --tool T      Only this agent's calls, or this tool's
  --outcome O, --verdict V, --response-state S, --marks M, --search WORDS
                           As in the editor's filters
  --since TIME, --until TIME
                           From and up to this date or time, both included
  --where NAME=VALUE       By standing, reason, approval, approver, policy, key, signer or regime. May repeat.
  --sample N --seed S      N calls at random. The same seed gives the same calls.
  --csv                    Print the calls as CSV
  --excerpt FILE           Also save the calls' receipts, to be verified with --allow-gaps`;

type Values = { [Name in Exclude<keyof typeof FILTER_OPTIONS, 'where' | 'csv'>]?: string } & {
  where?: string[];
  denied?: boolean;
};

const DAY = 86_400_000;

/** Throws an InputError for a value that could match nothing. */
export function readQuery(values: Values, zone?: string): Query {
  const { agent, tool, search, since, until, denied } = values;
  const from = since === undefined ? -Infinity : readMoment('since', since, zone);
  const to = until === undefined ? Infinity : readMoment('until', until, zone);
  if (from > to) throw new InputError('--since is later than --until.');
  return {
    agent,
    tool,
    search,
    deniedOnly: denied,
    outcome: oneOf('--outcome', values.outcome, OUTCOMES),
    verdict: oneOf('--verdict', values.verdict, VERDICTS),
    response: oneOf('--response-state', values['response-state'], [
      'matched',
      'partial',
      'missing',
      'awaited',
    ] as const),
    marks: oneOf('--marks', values.marks, ['any', 'quotes', 'redactions', 'removed', 'tags'] as const),
    range: (since ?? until) === undefined ? undefined : { from, to },
    where: values.where && readTraits(values.where),
    sample: readSample(values),
  };
}

export function readZone(name: string | undefined): string | undefined {
  if (name === undefined || name.toUpperCase() === 'UTC') return undefined;
  const zone = name === 'local' ? localZone() : name;
  try {
    offsetAt(0, zone);
    return zone;
  } catch {
    throw new InputError(`--time-zone takes UTC, local or a name such as Europe/Paris, not ${cite(name)}.`);
  }
}

function oneOf<Value extends string>(option: string, value: string | undefined, known: readonly Value[]) {
  if (value === undefined || known.includes(value as Value)) return value as Value | undefined;
  throw new InputError(`${option} takes one of ${known.join(', ')}, not ${cite(value)}.`);
}

/** A date stands for its whole day. Without an offset, a time is in the chosen zone. */
function readMoment(option: 'since' | 'until', written: string, zone?: string): number {
  const [, date, minute, seconds, offset] = /^(.{10})(?:[Tt ](\d\d:\d\d)(:[\d.]+)?(.*))?$/.exec(written) ?? [];
  const time = parseTime(`${date}T${minute ?? '00:00'}${seconds ?? ':00'}${offset ?? ''}`);
  if (time === undefined)
    throw new InputError(`--${option} takes a time such as 2026-07-01 or 2026-07-01T09:30:00Z, not ${cite(written)}.`);
  if (offset) return time;
  return option === 'until' && !minute ? fromWallTime(time + DAY, zone) - 0.001 : fromWallTime(time, zone);
}

function readTraits(pairs: readonly string[]): Traits {
  const names = [...Object.keys(TRAITS), 'regime'];
  const traits = pairs.map((pair) => {
    const [, name, value] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined) throw new InputError(`--where takes NAME=VALUE, not ${cite(pair)}.`);
    return [oneOf('The name in --where', name, names), value];
  });
  if (new Set(traits.map(([name]) => name)).size < traits.length) throw new InputError('--where takes each name once.');
  return Object.fromEntries(traits);
}

function readSample({ sample, seed }: Values): Sample | undefined {
  if (sample === undefined && seed === undefined) return undefined;
  if (sample === undefined || !seed)
    throw new InputError('--sample and --seed go together, so that it can be drawn again.');
  if (!/^[1-9]\d*$/.test(sample)) throw new InputError(`--sample takes a number of calls, not ${cite(sample)}.`);
  return { size: Number(sample), seed };
}
