// A policy as it stands in the editor, and the calls of the open timelines that it bears on.
import { dirname } from 'node:path';
import { getOrAdd } from '../core/collections';
import type { Policy, PolicyFile } from '../core/model/policy';
import { POLICY_LIMITS, policiesAmong, policyFileAt, policyPathsIn } from '../core/policies/policyFiles';
import { POLICY_FORMATS, policyFormatOf, recordedCallOf } from '../core/policies/policyShelf';
import { unlessUnreadable } from '../core/sources/source';
import { decidedCalls, type DecidedCall } from '../core/timeline/replayCalls';
import type { Timeline } from '../core/timeline/timeline';
import type { PolicyDraft } from '../protocol';

/** The calls of one timeline that name one policy. */
export interface CallsOfPolicy {
  session: number;
  digest: string;
  kind?: string;
  calls: DecidedCall[];
  /** The policy that has the digest, or had it before it was edited. */
  policy?: Policy;
  /** Whether that policy is still at hand. */
  isCurrent: boolean;
  /** It is one file, which decided without the others in its folder. */
  isAlone: boolean;
}

export type GroupedCall = DecidedCall & { group: CallsOfPolicy };

export interface Draft {
  policy: Policy;
  /** Whether some receipt names it, as it is or as it was. */
  isRecorded: boolean;
  related: CallsOfPolicy[];
}

export function groupByPolicy(session: number, timeline: Timeline, earlier: readonly CallsOfPolicy[]): CallsOfPolicy[] {
  const { policies } = timeline.inspection;
  const known = new Map(earlier.filter(({ policy }) => policy).map((group) => [group.digest, group]));
  const hasSiblings = ({ files: [only, ...others] }: Policy): boolean =>
    others.length === 0 && policies.all.some(({ files }) => files[1] && files.some(({ path }) => path === only?.path));
  const groups = new Map<string, CallsOfPolicy>();
  for (const call of decidedCalls(timeline.items)) {
    const { entry } = call;
    const digest = entry.summary?.call.policyDigest ?? '';
    const group = getOrAdd(groups, digest, (): CallsOfPolicy => {
      const [current, before] = [policies.inForce(entry)?.policy, known.get(digest)];
      const isAlone = before?.isAlone ?? (current !== undefined && hasSiblings(current));
      return { session, digest, policy: current ?? before?.policy, isCurrent: Boolean(current), isAlone, calls: [] };
    });
    group.kind ??= group.policy?.kind ?? policyFormatOf(entry)?.kindFor(recordedCallOf(entry));
    group.calls.push(call);
  }
  return [...groups.values()];
}

/** One receipt can be open in several timelines. The one that also has its arguments stands for it. */
export function distinctCalls(groups: readonly CallsOfPolicy[]): GroupedCall[] {
  const byId = new Map<string, GroupedCall>();
  for (const group of groups) {
    for (const call of group.calls)
      if (call.entry.disclosures || !byId.has(call.entry.id)) byId.set(call.entry.id, { ...call, group });
  }
  return [...byId.values()];
}

/** Undefined unless the file is a policy. */
export function readDraft({ path, unsaved }: PolicyDraft, groups: readonly CallsOfPolicy[]): Draft | undefined {
  const folder = dirname(path);
  const paths = [...new Set([path, ...policyPathsIn(folder, POLICY_FORMATS)])].slice(0, POLICY_LIMITS.files);
  const saved = paths.flatMap((each) => unlessUnreadable(undefined, () => policyFileAt(each)) ?? []);
  const edited = saved.map((file): PolicyFile => ({ ...file, ...unsaved.find((draft) => draft.path === file.path) }));
  const holding = (files: PolicyFile[]): Policy[] =>
    policiesAmong(files, POLICY_FORMATS).filter((policy) => policy.files.some((file) => file.path === path));
  const [asSaved, [whole, alone = whole]] = [holding(saved), holding(edited)];
  if (!whole || !alone) return undefined;

  const isOwn = ({ policy, digest, isAlone }: CallsOfPolicy): boolean =>
    asSaved.some(({ digests }) => digests.has(digest)) ||
    (policy?.kind === whole.kind &&
      policy.files.some((file) => (isAlone ? file.path === path : file.folder === folder)));
  const mayBeOwn = ({ policy, kind = whole.kind }: CallsOfPolicy): boolean => !policy && kind === whole.kind;
  const own = groups.filter(isOwn);
  return {
    policy: own.length > 0 && own.every(({ isAlone }) => isAlone) ? alone : whole,
    isRecorded: own.length > 0,
    related: groups.filter((group) => own.includes(group) || mayBeOwn(group)),
  };
}
