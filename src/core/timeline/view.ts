// What views draw. Every string here is finished and free of hidden characters, yet may hold text from the evidence.
import type { Basis, Outcome, Passage, Snippet, Stage } from '../model/calls';
import type { CheckCode } from '../model/checkCodes';
import type { Progress } from '../inspection/progress';
import type { PolicyDetail, RuleFilter } from '../policies/policyViews';
import type { Field, Marks } from '../text/marked';
import type { CheckState, Verdict } from '../model/verdict';
import type { AuditFilters } from './narrowing';

/** Only `good` is green. */
export type Tone = 'good' | 'bad' | 'warning' | 'neutral';

/** `awaited`: the receipt has a signed result digest, and no responses were supplied. */
export type ResponseState = 'matched' | 'partial' | 'missing' | 'awaited';

export interface Row {
  /** Stays the same while the evidence grows. */
  id: string;
  /** `record`: a receipt that holds no call. `hole`: missing receipts. `break`: any other fault in a chain. `group`: a heading, which has no detail. */
  kind: 'call' | 'record' | 'event' | 'hole' | 'break' | 'group';
  title: string;
  /** Epoch milliseconds. */
  time?: number;
  duration?: number;
  agent?: string;
  /** The start of the call's arguments. */
  glimpse?: string;
  outcome?: Outcome;
  isDenial?: boolean;
  /** An event that ended its run against its will. */
  isStop?: boolean;
  basis?: Basis;
  /** Absent until every check is done, and on headings and breaks. */
  verdict?: Verdict;
  /** The cause of a bad verdict or else of the outcome, in a line. For a heading, its counts. */
  reason?: string;
  /** A few words that the row must not hide, such as "shadow mode: still ran". */
  flag?: string;
  marks?: Marks;
  response?: ResponseState;
}

export interface Query extends AuditFilters {
  search?: string;
  deniedOnly?: boolean;
  outcome?: Outcome;
  verdict?: Verdict;
  tool?: string;
  agent?: string;
  response?: ResponseState;
  /** Rows whose arguments or results hold this kind of mark. */
  marks?: keyof Marks | 'any';
  range?: { from: number; to: number };
  rule?: RuleFilter;
  groupBy?: 'run' | 'agent';
}

export interface Page {
  /** Rows that the query gives, headings included. */
  total: number;
  start: number;
  rows: Row[];
  /** Rows whose responses are still to be read. Asking again reads more of them. */
  unread?: number;
}

export interface Finding {
  code: CheckCode;
  title: string;
  state: CheckState;
  message: string;
  advice?: string;
  place?: Place;
}

/** A spot in the evidence. Views pass it back unopened. */
export interface Place {
  file: number;
  /** The record's bytes. */
  start: number;
  end: number;
  at?: (string | number)[] | number;
}

/** Something that the user can do next. The editor carries it out. */
export type Action =
  | 'trustKeys'
  | 'trustCarriedKeys'
  | 'trustThumbprint'
  | 'trustTime'
  | 'nameIssuer'
  | 'addFiles'
  | 'addResponses'
  | 'expectHead'
  | 'allowGaps'
  | 'exportReport'
  | 'exportCsv'
  | 'saveExcerpt'
  | 'compareReport'
  | 'verifyAgain'
  | 'cancel'
  | 'openAsText';

export interface Fact {
  label: string;
  text: string;
  /** The text gives times in UTC, which a view may show in another zone. */
  hasTimes?: boolean;
  tone: Tone;
}

export interface Facet<Value> {
  value: Value;
  count: number;
}

export interface ChainSummary {
  name: string;
  length: number;
  firstSeq?: number;
  lastSeq?: number;
  /** The hash that the next receipt would link to. */
  head: string;
  /** Whether the chain's very first receipt is among these. */
  fromStart: boolean;
  /** A signed record shows that nothing was cut from its end. */
  isEndProved: boolean;
}

export interface SignerSummary {
  name: string;
  algorithm: string;
  thumbprint: string;
  trusted: boolean;
  /** Why the key was used, such as "trusted by you" or "came with the evidence". */
  standing: string;
  receipts: number;
}

/** Calls over time, in bins of equal width. */
export interface Strip {
  from: number;
  to: number;
  bins: { calls: number; denied: number; failed: number }[];
}

/** One of the things that a timeline is made of. */
export interface Ingredient {
  id: string;
  kind: 'file' | 'folder' | 'text' | 'responses' | 'head' | 'baseline' | 'excerpt' | 'trust' | 'lost';
  label: string;
  /** The whole path or hash, or what the choice means. */
  hint: string;
  /** What was made of it, such as "receipts" or "not found". */
  role?: string;
  tone: Tone;
  /** The files of a folder or archive. */
  members?: { count: number; first: { label: string; role: string }[] };
  /** Nothing would be left without it. */
  isRequired?: boolean;
}

export type { Progress };

export interface Overview {
  /** Rises whenever rows or details may have changed. */
  revision: number;
  /** `unreadable`: nothing could be read, and `headline` says why. */
  state: 'working' | 'done' | 'cancelled' | 'unreadable';
  progress?: Progress;
  ingredients: Ingredient[];
  verdict?: Verdict;
  tone: Tone;
  /** The verdict, in a sentence. */
  headline: string;
  /** What it does not prove, or what to do next. */
  advice?: string;
  /** What the evidence does not prove, a sentence each. */
  limits: string[];
  /** The actions that answer `advice`, most useful first. */
  suggested: Action[];
  /** Seal, signer, time span, proven time, responses. */
  facts: Fact[];
  /** Checks of whole files, problems first. */
  findings: Finding[];
  signers: SignerSummary[];
  chains: ChainSummary[];
  /** Response files that no receipt binds. `names` holds the first few. */
  unclaimed?: { count: number; names: string[] };
  /** Receipts by verdict. */
  counts: Facet<Verdict>[];
  /** The rows that Denied only leaves. */
  denials: number;
  /** Where there are none: whether that shows that no call was denied. */
  noDenials?: string;
  /** The ids of the latest denials that appeared while the timeline was open. */
  arrivals?: string[];
  /** Why it is `unreadable`: the files hold nothing yet, as with a new log. */
  isEmpty?: boolean;
  facets: {
    outcome: Facet<Outcome>[];
    verdict: Facet<Verdict>[];
    tool: Facet<string>[];
    agent: Facet<string>[];
    response: Facet<ResponseState>[];
  };
  hasRuns: boolean;
  strip?: Strip;
}

/** The part of an overview that comes from the evidence. */
export type EvidenceOverview = Omit<Overview, 'revision' | 'state' | 'ingredients'>;

export interface ReceiptDetail {
  /** Such as "Receipt 3 of pack.json". */
  title: string;
  /** Such as "decision" or "result". */
  role: string;
  verdict?: Verdict;
  /** What the verdict means for this receipt, in a sentence. */
  summary: string;
  /** Signer, claimed time, proven time. */
  facts: Fact[];
  /** Problems first. */
  checks: Finding[];
  /** Whether the signature holds over `signed`. If not, those members are only claimed. */
  signatureHolds: boolean;
  signed: Field[];
  unsigned: Field[];
  place: Place;
}

export interface Detail {
  row: Row;
  /** One sentence that says what happened and why. */
  answer: string;
  policy?: PolicyDetail;
  stages: Stage[];
  advice: string[];
  snippets?: Snippet[];
  /** Arguments, results and matched responses. */
  passages: Passage[];
  receipts: ReceiptDetail[];
  /** Whether there is a digest to check a file against. */
  hasDigest: boolean;
  place?: Place;
}
