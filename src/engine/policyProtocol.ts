// The messages about policies. `protocol.ts` extends its interfaces with these.
import type { Input } from '../core/intake/inputs';
import type { PolicyLenses, ReplayAnswer } from '../core/policies/policyViews';
import type { LineRange } from '../core/sources/lines';

export type * from '../core/policies/policyViews';

/** A policy file as an editor has it, with the unsaved files of its folder. */
export interface PolicyDraft {
  path: string;
  unsaved: { path: string; text: string }[];
}

export type RuleSource = Input & { rule?: { range: LineRange; text: string } };

export interface PolicyEngineApi {
  /** The workspace's files that have a policy's usual name. Sent again whenever one of them changes. */
  workspacePolicies(request: { paths: string[] }): void;
  /** Where a rule that a row's detail quotes is, by its index there. Without such a rule, the policy's file. */
  ruleSource(request: { session: number; row: string; rule: number }): RuleSource;
  /** Undefined unless the file is a policy that bears on an open timeline. */
  policyLenses(request: PolicyDraft): PolicyLenses | undefined;
  /** With `ifRecorded`, undefined unless an open timeline's receipts name this policy, or did before it was edited. */
  replay(request: PolicyDraft & { ifRecorded?: boolean }): ReplayAnswer | undefined;
}

export interface PolicyEvents {
  /** The calls that policies decided have changed. `fileNames` are the usual names of policy files, as globs. */
  decidedCallsChanged(request: { fileNames: string[] }): void;
}
