// When each policy and key was in use, and what was decided differently between them. Signed calls only, in time order.
import { getOrAdd, groupBy } from '../collections';
import type { Outcome } from '../model/calls';
import type { Query } from '../timeline/view';
import type { Counted } from './tallies';

export type Subject = 'policy' | 'key';

export interface Period {
  /** The policy's digest or the key's thumbprint. */
  value: string;
  calls: Counted[];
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

/** A tool's calls by one agent under one policy and one key. */
export interface Setting {
  policy: string;
  key: string;
  outcomes: Map<Outcome, number>;
}

export interface OutcomeChange extends Switch<Setting> {
  agent: string;
  tool: string;
  /** No decision under the one was also made under the other. */
  isReversal: boolean;
}

const MOST_PERIODS = 4;

/** A value's period ends when every agent that used it has moved on. If it returns, a new one begins. */
export function periodsOf(calls: readonly Counted[], subject: Subject): Period[] {
  const uses = new Map<string, { users: number; runs: Counted[][] }>();
  const current = new Map<string, { users: number }>();
  for (const call of calls) {
    const value = call[subject];
    if (!value) continue;
    const agent = call.agent;
    const use = getOrAdd(uses, value, () => ({ users: 0, runs: [] }));
    const earlier = current.get(agent);
    if (earlier !== use) {
      if (earlier) earlier.users--;
      current.set(agent, use);
      if (use.users++ === 0 && (use.runs.length === 0 || use.runs.at(-1)?.at(-1)?.time !== call.time))
        use.runs.push([]);
    }
    use.runs.at(-1)?.push(call);
  }
  const periods = [...uses].flatMap(([value, { runs }]) => {
    const isSplit = runs.length <= MOST_PERIODS && runs.every((run) => run.every(({ time }) => time !== undefined));
    return (isSplit ? runs : [runs.flat()]).map((run): Period => {
      const [from, to] = [run.find(hasTime)?.time, run.findLast(hasTime)?.time];
      const range = isSplit && runs.length > 1 ? { from: from ?? 0, to: to ?? 0 } : undefined;
      const rows: Query = { where: { kind: 'call', standing: 'signed', [subject]: value }, range };
      const isIntermittent = !isSplit && runs.length > 1;
      return { value, calls: run, from, to, agents: new Set(run.map((row) => row.agent)), rows, isIntermittent };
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
  byAgent: Map<string, Counted[]>,
  subject: Subject,
): (Switch<string> & { agents: string[] })[] {
  const all = [...byAgent].flatMap(([agent, calls]) =>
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

/** Compares each agent with itself, since two agents may rightly be treated differently. Reversals come first. */
export function outcomeChangesOf(byAgent: Map<string, Counted[]>): OutcomeChange[] {
  const changes: OutcomeChange[] = [];
  for (const [agent, all] of byAgent) {
    for (const [tool, calls] of groupBy(all, (row) => row.tool)) {
      const settings = new Map<string, Map<string, Setting>>();
      const switches = switchesIn(calls, (call) => {
        const { outcome } = call;
        if (!outcome || outcome === 'observed') return undefined;
        const [policy, key] = [call.policy, call.key];
        const underKey = getOrAdd(settings, key, () => new Map<string, Setting>());
        const setting = getOrAdd(underKey, policy, () => ({ policy, key, outcomes: new Map() }));
        setting.outcomes.set(outcome, (setting.outcomes.get(outcome) ?? 0) + 1);
        return setting;
      });
      for (const found of switches) {
        const [before, after] = [decisionsIn(found.before), decisionsIn(found.after)];
        const shared = before.filter((decision) => after.includes(decision)).length;
        if (shared < Math.max(before.length, after.length))
          changes.push({ ...found, agent, tool, isReversal: shared === 0 });
      }
    }
  }
  return changes.sort((a, b) => Number(b.isReversal) - Number(a.isReversal) || byTime(a, b));
}

function decisionsIn({ outcomes }: Setting): Outcome[] {
  return [...new Set([...outcomes.keys()].map(decisionOf))];
}
