// Puts recorded calls to a policy again, and tells which it would decide differently.
import type { Entry } from '../model/evidence';
import type { Policy, ReplayedDecision, Replayer } from '../model/policy';
import type { Pace } from '../pace';
import { policyFormatOf, recordedCallOf } from '../policies/policyShelf';
import type { ReplayChange } from '../policies/policyViews';
import { formatCount, plural } from '../text/visible';
import type { Item } from './items';

/** A call on which a policy decided, with the receipt of that decision. */
export interface DecidedCall {
  item: Item;
  entry: Entry;
  recorded: 'allow' | 'deny';
}

export type ReplayedCall<Call = DecidedCall> = Call & { replayed: ReplayedDecision; change?: ReplayChange };

export const CHANGE_LABELS: Record<ReplayChange, string> = {
  'now-allowed': 'Would now be allowed',
  'now-denied': 'Would now be denied',
  failing: 'Still refused because a rule fails',
  unknown: 'Unknown',
};

export function decidedCalls(items: readonly Item[]): DecidedCall[] {
  return items.flatMap((item) => {
    const [entry] = item.entries;
    const outcome = entry?.summary?.call.outcome;
    if (item.kind !== 'call' || !entry || !policyFormatOf(entry) || outcome === 'observed') return [];
    return { item, entry, recorded: outcome === 'allowed' ? 'allow' : 'deny' };
  });
}

/** `inForceFor` gives the policy that decided a call, where that is at hand. */
export async function replayCalls<Call extends DecidedCall>(
  calls: readonly Call[],
  replay: Replayer,
  inForceFor: (call: Call) => Policy | undefined,
  pace: Pace,
): Promise<ReplayedCall<Call>[]> {
  const results: ReplayedCall<Call>[] = [];
  for (const call of calls) {
    const replayed = replay(recordedCallOf(call.entry), inForceFor(call));
    results.push({ ...call, replayed, change: changeOf(call, replayed) });
    if (pace.due) await pace.rest();
  }
  return results;
}

function changeOf({ recorded }: DecidedCall, { decision, failures }: ReplayedDecision): ReplayChange | undefined {
  if (decision === 'unknown') return 'unknown';
  if (decision !== recorded) return decision === 'allow' ? 'now-allowed' : 'now-denied';
  return failures.length > 0 ? 'failing' : undefined;
}

export function describeReplay(calls: readonly ReplayedCall[]): string {
  const count = (...changes: ReplayChange[]): number =>
    calls.filter(({ change }) => change && changes.includes(change)).length;
  const [changed, unknown] = [count('now-allowed', 'now-denied'), count('unknown')];
  const all = plural(calls.length, 'recorded call');
  const different = `${formatCount(changed)} of ${all} would be decided differently`;
  const lacking = calls.find(({ replayed }) => replayed.lacksArguments);
  const advice = lacking ? ` ${policyFormatOf(lacking.entry)?.argumentsAdvice}` : '';
  return unknown > 0 ? `${different}, and for ${formatCount(unknown)} it is unknown.${advice}` : `${different}.`;
}
