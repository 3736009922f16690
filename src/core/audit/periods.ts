// When each policy and key was in use, and what was decided differently between them. Signed calls only, in time order.
import { getOrAdd, groupBy } from '../collections';
import type { Outcome } from '../model/calls';
import type { Traits } from '../timeline/narrowing';
import type { Query } from '../timeline/view';
import { lastTimeOf, type Counted } from './tallies';
import { totalOf } from './words';

export type PolicyOrKey = 'policy' | 'key';

export interface Period {
  /** The policy's digest or the key's thumbprint. */
  value: string;
  calls: number;
  from?: number;
  to?: number;
  agents: Set<string>;
  rows: Query;
  /** It stands for many short periods. */
  isIntermittent?: boolean;
}

/** One value followed another in the same agent's calls. */
export interface Switch<Value> {
  before: Value;
  after: Value;
  /** The first call under `after`. */
  first: Counted;
  /** How often it went from either to the other: 2 is a change that was undone. */
  times: number;
}

/** One agent's calls in one format. Each system that watches an agent has a policy and a key of its own. */
export interface CallStream {
  format: string;
  agent: string;
  calls: Counted[];
}

/** What became of some calls under one policy or key. */
export interface OutcomesUnder {
  value: string;
  outcomes: Map<Outcome, number>;
}

export interface OutcomeChange extends Switch<OutcomesUnder> {
  subject: PolicyOrKey;
  /** What the calls on both sides have in common. */
  among: Traits & { agent: string; tool: string };
  /** No decision under the one was also made under the other. */
  isReversal: boolean;
}

export function streamsOf(calls: readonly Counted[]): CallStream[] {
  return [...groupBy(calls, (call) => call.format)].flatMap(([format, own]) =>
    [...groupBy(own, (call) => call.agent)].map(([agent, calls]) => ({ format, agent, calls })),
  );
}

const MOST_PERIODS = 4;

/** A value's period ends when every agent that used it has moved on. If it returns, a new one begins. */
export function periodsOf(calls: readonly Counted[], subject: PolicyOrKey): Period[] {
  const uses = new Map<string, { users: number; runs: Counted[][]; until: number }>();
  const current = new Map<string, Map<string, { users: number }>>();
  for (const call of calls) {
    const value = call[subject];
    if (!value) continue;
    const agents = getOrAdd(current, call.format, () => new Map());
    const use = getOrAdd(uses, value, () => ({ users: 0, runs: [], until: -Infinity }));
    const earlier = agents.get(call.agent);
    if (earlier !== use) {
      if (earlier) earlier.users--;
      agents.set(call.agent, use);
      if (use.users++ === 0 && (use.runs.length === 0 || use.until !== call.time)) use.runs.push([]);
    }
    use.runs.at(-1)?.push(call);
    use.until = Math.max(use.until, call.until ?? -Infinity);
  }
  const periods = [...uses].flatMap(([value, { runs }]) => {
    const isSplit = runs.length <= MOST_PERIODS && runs.every((run) => run.every(({ time }) => time !== undefined));
    return (isSplit ? runs : [runs.flat()]).map((run): Period => {
      const [from, to] = [run.find(hasTime)?.time, lastTimeOf(run)];
      const range = isSplit && runs.length > 1 ? { from: from ?? 0, to: to ?? 0 } : undefined;
      const rows: Query = { where: { kind: 'call', standing: 'signed', [subject]: value }, range };
      const isIntermittent = !isSplit && runs.length > 1;
      return {
        value,
        calls: totalOf(run),
        from,
        to,
        agents: new Set(run.map((row) => row.agent)),
        rows,
        isIntermittent,
      };
    });
  });
  return periods.sort((a, b) => (a.from ?? 0) - (b.from ?? 0));
}

const hasTime = ({ time }: Counted): boolean => time !== undefined;

/** Each pair of values once, in the order in which it first occurred. */
function switchesIn<Value>(calls: readonly Counted[], valueOf: (call: Counted) => Value | undefined): Switch<Value>[] {
  const pairs = new Map<Value, Map<Value, Switch<Value>>>();
  const switches: Switch<Value>[] = [];
  let before: Value | undefined;
  for (const call of calls) {
    const after = valueOf(call);
    if (after === undefined) continue;
    if (before !== undefined && before !== after) {
      const known = pairs.get(before)?.get(after) ?? pairs.get(after)?.get(before);
      if (known) known.times++;
      else {
        const found = { before, after, first: call, times: 1 };
        switches.push(found);
        getOrAdd(pairs, before, () => new Map()).set(after, found);
      }
    }
    before = after;
  }
  return switches;
}

const byTime = (a: { first: Counted }, b: { first: Counted }): number => (a.first.time ?? 0) - (b.first.time ?? 0);

/** Agents that made the same change share one entry, at the time of the first. */
export function changesOf(
  streams: readonly CallStream[],
  subject: PolicyOrKey,
): (Switch<string> & { agents: string[] })[] {
  const all = streams.flatMap(({ agent, calls }) =>
    switchesIn(calls, (call) => call[subject] || undefined).map((found) => ({ ...found, agent })),
  );
  const alike = groupBy(all.sort(byTime), ({ before, after, times }) => `${before}\n${after}\n${Math.min(times, 3)}`);
  return [...alike.values()].map((group) => ({
    ...(group[0] as Switch<string>),
    agents: group.map(({ agent }) => agent),
  }));
}

/** What became of a call after it was let through is no decision. */
const decisionOf = (outcome: Outcome): Outcome => (outcome === 'ran' || outcome === 'failed' ? 'allowed' : outcome);

/**
 * Compares each agent with itself, since two agents may rightly be treated differently, and keys only under one policy.
 * Reversals come first.
 */
export function outcomeChangesOf(streams: readonly CallStream[]): OutcomeChange[] {
  const changes = streams.flatMap(({ format, agent, calls: all }) =>
    [...groupBy(all, (call) => (call.outcome === 'observed' ? undefined : call.tool))].flatMap(([tool, calls]) => [
      ...compareOutcomes(calls, 'policy', { format, agent, tool }),
      ...[...groupBy(calls, (call) => call.policy)].flatMap(([policy, under]) =>
        compareOutcomes(under, 'key', { format, agent, tool, policy }),
      ),
    ]),
  );
  return changes.sort((a, b) => Number(b.isReversal) - Number(a.isReversal) || byTime(a, b));
}

function compareOutcomes(
  calls: readonly Counted[],
  subject: PolicyOrKey,
  among: OutcomeChange['among'],
): OutcomeChange[] {
  const settings = new Map<string, OutcomesUnder>();
  const switches = switchesIn(calls, ({ [subject]: value, outcome, count }) => {
    if (!value || !outcome) return undefined;
    const setting = getOrAdd(settings, value, () => ({ value, outcomes: new Map() }));
    setting.outcomes.set(outcome, (setting.outcomes.get(outcome) ?? 0) + count);
    return setting;
  });
  return switches.flatMap((found) => {
    const [before, after] = [decisionsIn(found.before), decisionsIn(found.after)];
    const shared = before.filter((decision) => after.includes(decision)).length;
    return shared < Math.max(before.length, after.length) ? { ...found, subject, among, isReversal: shared === 0 } : [];
  });
}

function decisionsIn({ outcomes }: OutcomesUnder): Outcome[] {
  return [...new Set([...outcomes.keys()].map(decisionOf))];
}
