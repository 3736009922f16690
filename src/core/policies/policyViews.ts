// What views draw of policies. Every string is finished and free of hidden characters.
import type { LineRange } from '../sources/lines';

export interface QuotedRule {
  name: string;
  /** Such as `shell.cedar:3`. */
  place: string;
  /** The number of the first of `lines`, from 1. */
  line: number;
  lines: string[];
  omittedLines: number;
  /** Why it failed to evaluate in a replay. */
  failure?: string;
}

/** The policy's part in a refusal. */
export interface PolicyDetail {
  /**
   * `proved`: a verified receipt signs the policy's digest. `unproved`: the digest matches, but is short or not
   * verified. `replayed`: a replay found the rules. `changed`: no policy at hand has the digest. `absent`: none is at hand.
   */
  standing: 'proved' | 'unproved' | 'replayed' | 'changed' | 'absent';
  text: string;
  rules: QuotedRule[];
  /** Whether there is a file to open where there is no rule. */
  canOpen: boolean;
  advice?: string;
}

/** Chooses the calls that one rule stopped. */
export interface RuleFilter {
  id: string;
  label: string;
}

export interface RuleLens {
  range: LineRange;
  filter: RuleFilter;
  /** A call that is in several timelines counts once. */
  count: number;
  /** The timelines in which it stopped a call, each with the first. */
  stops: { session: number; count: number; row: string }[];
}

export interface PolicyLenses {
  /** The calls of the open timelines that this policy, as it is now, decided; and those that it might have. */
  decided: number;
  related: number;
  canReplay: boolean;
  rules: RuleLens[];
}

/** `failing`: refused as before, because a rule fails to evaluate. */
export type ReplayChange = 'now-allowed' | 'now-denied' | 'failing' | 'unknown';

export interface ReplayRow {
  session: number;
  row: string;
  tool: string;
  glimpse?: string;
  recorded: 'allow' | 'deny';
  why?: string;
  /** The first rule that would stop it, where an editor can open that. */
  rule?: { path: string; range: LineRange };
}

export interface ReplayAnswer {
  /** The policy's file or folder. */
  label: string;
  /** What the replay found, or why there is none, in a sentence or two. */
  summary: string;
  /** `rows` holds the first few. */
  groups: { change: ReplayChange; title: string; count: number; rows: ReplayRow[] }[];
}
