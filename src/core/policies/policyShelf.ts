// The policies at hand for a body of evidence, and which of them decided each call.
import { dirname } from 'node:path';
import { boundedCache } from '../collections';
import { FORMATS, formatNamed } from '../formats';
import type { Request } from '../intake/collectInputs';
import type { Entry } from '../model/evidence';
import type { DigestMatch, Grounds, Policy, PolicyFormat, PolicyRule, RecordedCall } from '../model/policy';
import { pathOf, unlessUnreadable, type Source } from '../sources/source';
import {
  POLICY_LIMITS,
  policiesAmong,
  policiesNamed,
  policyFileAt,
  policyPathsIn,
  readPolicyFile,
  usualPolicyPaths,
} from './policyFiles';

export const POLICY_FORMATS = FORMATS.flatMap(({ policies }) => policies ?? []);

const SEARCHED_FOLDERS = 100;

export interface PolicySearch {
  /** Files or folders that the user gave as the policy. With these, no other place on the disk is searched. */
  policies?: string[];
  /** Files that may be policies, such as those of a workspace. */
  nearbyPolicies?: string[];
}

export interface PolicyInForce {
  policy: Policy;
  match: DigestMatch;
}

/** Undefined unless the receipt records a decision, in a format whose policies can be read. */
export function policyFormatOf({ summary }: Entry): PolicyFormat | undefined {
  return summary?.call.role === 'decision' ? formatNamed(summary.format).policies : undefined;
}

export function recordedCallOf({ summary, disclosures }: Entry): RecordedCall {
  const { call, extra, argumentsDigest } = summary as RecordedCall;
  return { call, extra, argumentsDigest, arguments: disclosures?.find(({ kind }) => kind === 'arguments')?.value };
}

export function groundsOf(entry: Entry): Grounds | undefined {
  return entry.summary?.call.signedReason ? policyFormatOf(entry)?.groundsOf(entry.summary) : undefined;
}

export class PolicyShelf {
  private readonly byDigest = new Map<string, PolicyInForce>();
  private readonly named = boundedCache<PolicyRule[]>(10_000);

  /** `isWanted`: some call was decided by a policy of a kind that can be read. */
  constructor(
    readonly all: readonly Policy[] = [],
    readonly isWanted = false,
  ) {
    for (const policy of all) {
      for (const [digest, match] of policy.digests) {
        const known = this.byDigest.get(digest);
        if (!known || (known.match === 'line-ends' && match === 'exact')) this.byDigest.set(digest, { policy, match });
      }
    }
  }

  /** The policy that has the digest which the receipt names. */
  inForce({ summary }: Entry): PolicyInForce | undefined {
    return this.byDigest.get(summary?.call.policyDigest ?? '');
  }

  /** The rules that stopped a call. Undefined unless the digest matches and the reason names some. */
  rulesOf(entry: Entry): PolicyRule[] | undefined {
    const { policy } = this.inForce(entry) ?? {};
    if (!policy || groundsOf(entry) !== 'named') return undefined;
    const recorded = recordedCallOf(entry);
    const { policyDigest, title, signedReason } = recorded.call;
    const rules = this.named(JSON.stringify([policyDigest, title, signedReason]), () => policy.rulesNamedBy(recorded));
    return rules.length > 0 ? rules : undefined;
  }

  /** What to watch for a change: each file, and each folder of several. */
  get paths(): string[] {
    const paths = this.all.flatMap(({ files }) => [
      ...files.flatMap(({ path }) => path ?? []),
      ...(files.length > 1 && files[0]?.path ? [files[0].folder] : []),
    ]);
    return [...new Set(paths)];
  }
}

/** `carried` are the policy files among the evidence. Nothing is searched for unless a call needs it. */
export function findPolicies(search: Request, carried: readonly Source[], entries: readonly Entry[]): PolicyShelf {
  const { policies: given = [], nearbyPolicies = [] } = search;
  const named = given.flatMap((path) => policiesNamed(path, POLICY_FORMATS));
  const logs = new Set(entries.filter(policyFormatOf).map(({ file }) => file.source));
  if (logs.size === 0) return new PolicyShelf();

  const excerpted = search.inputs.flatMap((input) => ('text' in input && input.beside) || []);
  const folders = new Set([...[...logs].flatMap((log) => pathOf(log) ?? []), ...excerpted].map(dirname));
  const beside = [...folders].slice(0, SEARCHED_FOLDERS).flatMap((folder) => usualPolicyPaths(folder, POLICY_FORMATS));
  // A file that was named may be one of several that make up the policy.
  const namedFolders = new Set(named.flatMap(({ files: [first] }) => (first?.path ? first.folder : [])));
  const siblings = [...namedFolders].flatMap((folder) => policyPathsIn(folder, POLICY_FORMATS));
  const paths = new Set(given.length > 0 ? siblings : [...beside, ...nearbyPolicies]);
  const files = [
    ...carried.slice(0, POLICY_LIMITS.files).map((source) => () => readPolicyFile(source)),
    ...[...paths].slice(0, POLICY_LIMITS.files).map((path) => () => policyFileAt(path)),
  ].flatMap((read) => unlessUnreadable(undefined, read) ?? []);
  return new PolicyShelf([...named, ...policiesAmong(files, POLICY_FORMATS)], true);
}
