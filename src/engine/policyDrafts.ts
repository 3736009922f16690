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
}

export interface Draft {
  policy: Policy;
  /** Whether some receipt names it, as it is or as it was. */
  isRecorded: boolean;
  related: CallsOfPolicy[];
}

export function groupByPolicy(session: number, timeline: Timeline, earlier: readonly CallsOfPolicy[]): CallsOfPolicy[] {
  const known = new Map(earlier.flatMap(({ digest, policy }) => (policy ? [[digest, policy] as const] : [])));
  const groups = new Map<string, CallsOfPolicy>();
  for (const call of decidedCalls(timeline.items)) {
    const { entry } = call;
    const digest = entry.summary?.call.policyDigest ?? '';
    const group = getOrAdd(groups, digest, (): CallsOfPolicy => {
      const current = timeline.inspection.policies.inForce(entry)?.policy;
      return { session, digest, policy: current ?? known.get(digest), isCurrent: current !== undefined, calls: [] };
    });
    group.kind ??= group.policy?.kind ?? policyFormatOf(entry)?.kindFor(recordedCallOf(entry));
    group.calls.push(call);
  }
  return [...groups.values()];
}

/** Undefined unless the file is a policy. */
export function readDraft({ path, unsaved }: PolicyDraft, groups: readonly CallsOfPolicy[]): Draft | undefined {
  const paths = [...new Set([path, ...policyPathsIn(dirname(path), POLICY_FORMATS)])].slice(0, POLICY_LIMITS.files);
  const saved = paths.flatMap((each) => unlessUnreadable(undefined, () => policyFileAt(each)) ?? []);
  const edited = saved.map((file): PolicyFile => ({ ...file, ...unsaved.find((draft) => draft.path === file.path) }));
  const holding = (files: PolicyFile[]): Policy[] =>
    policiesAmong(files, POLICY_FORMATS).filter((policy) => policy.files.some((file) => file.path === path));

  const asSaved = holding(saved);
  const isOwn = ({ policy, digest }: CallsOfPolicy): boolean =>
    asSaved.some(({ digests }) => digests.has(digest)) ||
    Boolean(
      policy?.files.some((file) => file.path === path || (policy.files.length > 1 && file.folder === dirname(path))),
    );
  const own = groups.filter(isOwn);
  // A file is part of its folder's policy, unless the receipts show that it decided alone.
  const candidates = holding(edited);
  const isAlone = own.length > 0 && own.every(({ policy }) => policy?.files.length === 1);
  const policy = isAlone ? candidates.at(-1) : candidates[0];
  if (!policy) return undefined;
  const mayBeOwn = (group: CallsOfPolicy): boolean => !group.policy && (group.kind ?? policy.kind) === policy.kind;
  return { policy, isRecorded: own.length > 0, related: groups.filter((group) => isOwn(group) || mayBeOwn(group)) };
}
