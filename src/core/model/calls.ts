import type { Field } from '../text/marked';

/** `denied` is a host's or a policy's refusal, `blocked` is Shield's, and `rejected` is a person's. */
export const OUTCOMES = [
  'allowed',
  'observed',
  'ran',
  'failed',
  'denied',
  'blocked',
  'scan-unavailable',
  'rate-limited',
  'awaiting-approval',
  'rejected',
  'denied-or-failed',
] as const;
export type Outcome = (typeof OUTCOMES)[number];

const DENIALS: readonly Outcome[] = [
  'denied',
  'blocked',
  'scan-unavailable',
  'rate-limited',
  'rejected',
  'denied-or-failed',
];

export function isDenial(outcome: Outcome | undefined): boolean {
  return outcome !== undefined && DENIALS.includes(outcome);
}

/** The title of a call whose receipt names no tool. */
export const UNNAMED_TOOL = 'unnamed tool';

/** `confirmed`: by a record that the tool could not have written. `inferred`: from text that it could have. */
export type Basis = 'signed' | 'confirmed' | 'inferred';

/** One stage on a call's way to its outcome. */
export interface Stage {
  title: string;
  state: 'passed' | 'stopped' | 'held' | 'skipped' | 'unknown';
  /** A sentence or two. Text from the evidence enters it only through `cite` or `visible`. */
  text: string;
  basis?: Basis;
  facts?: Field[];
}

/** A request or a query that fetches what some advice asks for. It is safe to paste into a terminal. */
export interface Snippet {
  title: string;
  text: string;
}

export interface Explanation {
  /** One sentence that says what happened and why. */
  answer: string;
  stages: Stage[];
  /** What to fix, or which export would tell more. */
  advice: string[];
  snippets?: Snippet[];
}

/** Untrusted content under a heading, such as a call's arguments. */
export interface Passage {
  title: string;
  /** Says how far the content can be relied on. */
  caption?: string;
  /** The label of the supplied file that it comes from. */
  file?: string;
  fields: Field[];
}

/** A call, or something that happened to a run, as unsigned exports tell it. Its strings are raw and untrusted. */
export interface Activity<Origin> {
  /** Stays the same when the export grows, or when more exports are joined. */
  id: string;
  kind: 'call' | 'event';
  /** The tool's name, or a few words for an event. */
  title: string;
  /** Epoch milliseconds. Absent where no export records one. */
  time?: number;
  duration?: number;
  agent?: string;
  run?: string;
  step?: number;
  /** Calls only. */
  outcome?: Outcome;
  /** The person whom the exports name as having approved or rejected it. Empty for an approval with no name. */
  approver?: string;
  /** An event that ended its run or stream against its will. */
  isStop?: boolean;
  /** An event that shows that calls or decisions may be missing from the exports. */
  isPartial?: boolean;
  basis: Exclude<Basis, 'signed'>;
  /** The cause of the outcome, in a line. */
  reason?: string;
  /** A few words for something that the row must not hide, such as an imitated denial. */
  flag?: string;
  arguments?: string;
  result?: string;
  /** For search: the rules and profiles that judged it, and the ids of its records. */
  rules?: string[];
  recordIds?: string[];
  /** The record that says most about it. */
  origin: Origin;
  /** Worked out only for the row that is selected. The passages go beside the arguments and the result. */
  explain(): Explanation & { passages: Passage[] };
}
