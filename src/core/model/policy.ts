// The policy behind a decision: its files, its rules, and what it would decide now.
import type { LineRange } from '../sources/lines';
import type { ReceiptFacts } from './receipt';

export interface PolicyFile {
  /** Without its folders. Raw and untrusted. */
  name: string;
  /** The folder that it is in, or the bundle. Files with the same one may make up a policy together. */
  folder: string;
  /** Absent where an editor cannot open it, as in an archive. */
  path?: string;
  /** With any byte order mark, so that it encodes to the file's exact bytes. */
  text: string;
}

export interface PolicyRule {
  /** Follows from its text and its file's name, so it survives edits to other rules. */
  id: string;
  /** What its author or its engine calls it. Raw and untrusted, like `text`. */
  name: string;
  text: string;
  /** Its `text` is safe to open: it holds no credentials. */
  file: PolicyFile;
  /** Annotations included. */
  range: LineRange;
  /** False for a rule that only permits. */
  canStop: boolean;
}

/** `line-ends`: it matches once line ends or a byte order mark are converted. `short`: the digest is too short to prove it. */
export type DigestMatch = 'exact' | 'line-ends' | 'short';

/** A call as a receipt records it. `arguments` is JSON that has the digest which the receipt signs. */
export interface RecordedCall extends Pick<ReceiptFacts, 'call' | 'argumentsDigest'> {
  /** What its format kept for itself. */
  extra?: unknown;
  arguments?: string;
}

/** What a policy would decide. Nobody signed it. */
export interface ReplayedDecision {
  decision: 'allow' | 'deny' | 'unknown';
  /** The rules that would stop the call, by forbidding it or by failing. */
  rules: PolicyRule[];
  failures: { rule: PolicyRule; message: string }[];
  /** A clause that says why it is denied or unknown, free of hidden characters. */
  why?: string;
  lacksArguments?: boolean;
}

/** `inForce` is the policy that decided the call, where that is at hand. */
export type Replayer = (call: RecordedCall, inForce?: Policy) => ReplayedDecision;

export interface Policy {
  /** Its language. A receipt can only have been decided by a policy of the kind that it names. */
  kind: string;
  /** Its file or folder, safe to show. */
  label: string;
  files: PolicyFile[];
  /** Every `policyDigest` that stands for it. */
  digests: ReadonlyMap<string, DigestMatch>;
  /** May load an engine. A policy that cannot be read has no rules, and a `problem`, as a clause. */
  parse(): { rules: PolicyRule[]; problem?: string };
  /** The rules that a refusal's signed reason names. It means nothing unless the digest matches. */
  rulesNamedBy(call: RecordedCall): PolicyRule[];
  /** Absent where we have no engine for its language. */
  replayer?(): Replayer;
}

/** How a receipt's reason leads to the rules. `unpermitted`: no rule permits the call. `failed`: some rule failed. */
export type Grounds = 'named' | 'unpermitted' | 'failed';

/** All that the core knows of a receipt format's policies. */
export interface PolicyFormat {
  /** The usual names of its files. A leading `*` stands for any text. */
  fileNames: readonly string[];
  /** Where its gateway looks for them, from the folder in which it writes receipts. */
  usualFolders: readonly string[];
  /** A quick look at the start of a file. */
  mayBePolicy(start: Pick<PolicyFile, 'name' | 'text'>): boolean;
  /** Decides without loading an engine. */
  isPolicy(file: Pick<PolicyFile, 'name' | 'text'>): boolean;
  /** The policies that the files of one folder could be, those with more files first. */
  read(files: readonly PolicyFile[]): Policy[];
  /** The kind of policy that decided a call. Undefined where the receipt does not tell. */
  kindFor(call: RecordedCall): string | undefined;
  /** Undefined where no rule is behind the outcome, or the receipt has no digest that can be recomputed. */
  groundsOf(call: RecordedCall): Grounds | undefined;
  /** How to supply the arguments of its calls, as a sentence. */
  argumentsAdvice: string;
}
