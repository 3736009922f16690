// Answers the editor about policies: where a rule is, what it stopped, and what an edit would change.
import { getOrAdd, groupBy } from '../core/collections';
import { InputError } from '../core/limits';
import { Pace } from '../core/pace';
import { POLICY_FORMATS } from '../core/policies/policyShelf';
import { rulePlace } from '../core/policies/ruleText';
import { policyTargetOf } from '../core/timeline/policyDetail';
import {
  CHANGE_LABELS,
  describeReplay,
  replayCalls,
  type DecidedCall,
  type ReplayedCall,
} from '../core/timeline/replayCalls';
import { rowOf } from '../core/timeline/rows';
import type { Handlers } from '../peer';
import type { PolicyEngineApi, PolicyLenses, ReplayAnswer, ReplayChange, ReplayRow, RuleLens } from '../protocol';
import { groupByPolicy, readDraft, type CallsOfPolicy, type Draft } from './policyDrafts';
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
      const { file, range } = target;
      return file.path === undefined ? { name: file.name, text: file.text, range } : { path: file.path, range };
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

const countOf = (groups: readonly CallsOfPolicy[]): number => groups.reduce((sum, { calls }) => sum + calls.length, 0);

function lensesOf({ policy, related }: Draft, path: string): PolicyLenses {
  // Only a rule that is proved to have been in force can be said to have stopped nothing.
  const stops = new Map<string, Map<number, RuleLens['stops'][number]>>();
  for (const { session, calls, policy: inForce, isCurrent } of related) {
    for (const { id } of (isCurrent && inForce?.parse().rules) || []) getOrAdd(stops, id, () => new Map());
    for (const { item } of calls) {
      for (const id of new Set(item.rules?.map((rule) => rule.id))) {
        const bySession = getOrAdd(stops, id, () => new Map<number, RuleLens['stops'][number]>());
        getOrAdd(bySession, session, () => ({ session, count: 0, row: item.id })).count++;
      }
    }
  }
  const rules = policy.parse().rules.filter(({ id, canStop, file }) => canStop && file.path === path && stops.has(id));
  return {
    decided: countOf(related.filter(({ digest }) => policy.digests.has(digest))),
    related: countOf(related),
    canReplay: policy.replayer !== undefined,
    rules: rules.slice(0, SHOWN_LENSES).map((rule) => ({
      range: rule.range,
      filter: { id: rule.id, label: rulePlace(rule) },
      stops: [...(stops.get(rule.id)?.values() ?? [])],
    })),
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

  const decided = related.flatMap((group) => group.calls.map((call) => ({ ...call, group })));
  const calls = await replayCalls(decided, policy.replayer(), ({ group }) => group.policy, pace);
  const byChange = groupBy(calls, ({ change }) => change);
  const groups = (Object.keys(CHANGE_LABELS) as ReplayChange[]).flatMap((change) => {
    const group = byChange.get(change);
    const title = CHANGE_LABELS[change];
    return group ? { change, title, count: group.length, rows: group.slice(0, SHOWN_ROWS).map(replayRowOf) } : [];
  });
  return { label, summary: describeReplay(calls), groups };
}

function replayRowOf({
  item,
  group,
  recorded,
  replayed,
}: ReplayedCall<DecidedCall & { group: CallsOfPolicy }>): ReplayRow {
  const { title, glimpse } = rowOf(item);
  const [first] = replayed.rules;
  const rule = first?.file.path === undefined ? undefined : { path: first.file.path, range: first.range };
  return { session: group.session, row: item.id, tool: title, glimpse, recorded, why: replayed.why, rule };
}
