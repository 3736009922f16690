// Answers the editor about policies: where a rule is, what it stopped, and what an edit would change.
import { groupBy } from '../core/collections';
import { InputError } from '../core/limits';
import type { PolicyRule } from '../core/model/policy';
import { Pace } from '../core/pace';
import { POLICY_FORMATS } from '../core/policies/policyShelf';
import { rulePlace } from '../core/policies/ruleText';
import { policyTargetOf } from '../core/timeline/policyDetail';
import { CHANGE_LABELS, describeReplay, replayCalls, type ReplayedCall } from '../core/timeline/replayCalls';
import { rowOf } from '../core/timeline/rows';
import type { Handlers } from '../peer';
import type { PolicyEngineApi, PolicyLenses, ReplayAnswer, ReplayChange, ReplayRow, RuleLens } from '../protocol';
import {
  distinctCalls,
  groupByPolicy,
  readDraft,
  type CallsOfPolicy,
  type Draft,
  type GroupedCall,
} from './policyDrafts';
import type { Session } from './session';

const SHOWN_ROWS = 200;
const SHOWN_LENSES = 500;

export class PolicyDesk {
  workspacePaths: string[] = [];
  private readonly bySession = new Map<number, CallsOfPolicy[]>();

  constructor(
    private readonly sessions: ReadonlyMap<number, Session>,
    private readonly onChange: (event: { fileNames: string[] }) => void,
  ) {}

  /** After a session has settled or closed. */
  follow(session: number): void {
    const timeline = this.sessions.get(session)?.timeline;
    if (timeline?.inspection.policies.isWanted)
      this.bySession.set(session, groupByPolicy(session, timeline, this.groups));
    else if (!this.bySession.delete(session)) return;
    this.onChange({ fileNames: POLICY_FORMATS.flatMap(({ fileNames }) => fileNames) });
  }

  readonly handlers: Handlers<PolicyEngineApi> = {
    workspacePolicies: ({ paths }) => {
      const wasEmpty = this.workspacePaths.length === 0;
      this.workspacePaths = paths;
      if (wasEmpty && paths.length === 0) return;
      for (const session of this.bySession.keys()) this.sessions.get(session)?.follow();
    },
    ruleSource: async ({ session, row, rule }) => {
      const timeline = await this.sessions.get(session)?.finished();
      const item = timeline?.find(row);
      const target = timeline && item && policyTargetOf(item, timeline.inspection.policies, rule);
      if (!target) throw new InputError('The policy is no longer there.');
      if (typeof target === 'string') return { path: target };
      const {
        file: { path, name, text },
        range,
      } = target;
      return { ...(path === undefined ? { name, text } : { path }), rule: { range, text: target.text } };
    },
    policyLenses: (request) => {
      const draft = this.bySession.size > 0 ? readDraft(request, this.groups) : undefined;
      return draft?.related.length ? lensesOf(draft, request.path) : undefined;
    },
    replay: (request, { signal }) => {
      const draft = readDraft(request, this.groups);
      if (request.ifRecorded && !(draft?.isRecorded && draft.policy.replayer)) return undefined;
      if (!draft) throw new InputError('This file is not a policy, or is not saved on this machine.');
      return replayOf(draft, new Pace(signal));
    },
  };

  private get groups(): CallsOfPolicy[] {
    return [...this.bySession.values()].flat();
  }
}

function lensesOf({ policy, related }: Draft, path: string): PolicyLenses {
  // Only a rule that is known to have been in force can be said to have stopped nothing.
  const inForce = related.flatMap((group) => (group.isCurrent && group.policy?.parse().rules) || []);
  const stopped = new Map(inForce.map(({ id }) => [id, [] as GroupedCall[]]));
  for (const group of related) {
    for (const call of group.calls)
      for (const id of new Set(call.item.rules?.map((rule) => rule.id))) stopped.get(id)?.push({ ...call, group });
  }
  const rules = policy
    .parse()
    .rules.filter(({ id, canStop, file }) => canStop && file.path === path && stopped.has(id));
  const calls = distinctCalls(related);
  return {
    decided: calls.filter(({ group }) => policy.digests.has(group.digest)).length,
    related: calls.length,
    canReplay: policy.replayer !== undefined,
    rules: rules.slice(0, SHOWN_LENSES).map((rule) => lensOf(rule, stopped.get(rule.id) ?? [])),
  };
}

function lensOf(rule: PolicyRule, calls: readonly GroupedCall[]): RuleLens {
  const bySession = [...groupBy(calls, ({ group }) => group.session)];
  // The rows give the line that the rule had when it was saved, so the filter does too.
  const recorded = calls[0]?.item.rules?.find(({ id }) => id === rule.id) ?? rule;
  return {
    range: rule.range,
    filter: { id: rule.id, label: rulePlace(recorded) },
    count: new Set(calls.map(({ entry }) => entry.id)).size,
    stops: bySession.map(([session, own]) => ({ session, count: own.length, row: own[0]?.item.id ?? '' })),
  };
}

async function replayOf({ policy, related }: Draft, pace: Pace): Promise<ReplayAnswer> {
  const { label } = policy;
  const nothing = (summary: string): ReplayAnswer => ({ label, summary, groups: [] });
  if (!policy.replayer) return nothing('Only a Cedar policy can be replayed.');
  if (related.length === 0)
    return nothing('No open timeline has a call to replay. Open the receipts that this policy decided.');
  const { problem } = policy.parse();
  if (problem) return nothing(`The policy cannot be read: ${problem}.`);

  const calls = await replayCalls(distinctCalls(related), policy.replayer(), ({ group }) => group.policy, pace);
  const byChange = groupBy(calls, ({ change }) => change);
  const groups = (Object.keys(CHANGE_LABELS) as ReplayChange[]).flatMap((change) => {
    const group = byChange.get(change);
    const title = CHANGE_LABELS[change];
    return group ? { change, title, count: group.length, rows: group.slice(0, SHOWN_ROWS).map(replayRowOf) } : [];
  });
  return { label, summary: describeReplay(calls), groups };
}

function replayRowOf({ item, group, recorded, replayed }: ReplayedCall<GroupedCall>): ReplayRow {
  const { title, glimpse } = rowOf(item);
  const [first] = replayed.rules;
  const rule = first?.file.path === undefined ? undefined : { path: first.file.path, range: first.range };
  return { session: group.session, row: item.id, tool: title, glimpse, recorded, why: replayed.why, rule };
}
