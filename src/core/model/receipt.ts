// The one model that every receipt format is read into.
import type { Explanation, Outcome, Passage } from './calls';
import type { Json, JsonObject, JsonPath } from '../json/value';
import type { SignerClaim } from '../keys/keyring';
import type { IsRedacted } from '../text/marked';
import type { Marks } from '../text/markCounts';
import type { Check } from './verdict';

export interface ChainLink {
  /** Receipts with one `id` share a chain. Absent in a format whose receipts do not say which chain they are in. */
  chain?: { id: string; name: string };
  /** What the next receipt links to. */
  hash: string;
  /** The hash is an export's word for bytes that it withheld. */
  isClaimed?: boolean;
  /** Other hashes that can only mean this receipt, each with the finding for a receipt that links to it. */
  aliases?: { hash: string; check: Check }[];
  /** Null at the start of a chain. Undefined if malformed, which the format reports. */
  previous: string | null | undefined;
  seq?: number;
  /** It starts a chain of its own that links to the end of another, so it is numbered afresh. */
  restartsCount?: boolean;
  /** False for a kind of receipt that can be linked to, but has no link of its own. */
  isChained: boolean;
  at: JsonPath;
}

/** The strings are raw and untrusted. */
export interface Call {
  /** `other`: the receipt holds no tool call. */
  role: 'decision' | 'result' | 'other';
  title: string;
  outcome?: Outcome;
  /** The outcome is read from signed words that the tool could have chosen. */
  isInferred?: boolean;
  /** What was signed is of a kind that is not understood, so no rule of its own was checked. */
  isOpaque?: boolean;
  reason?: string;
  /** A refusal's reason exactly as it was signed, where it can lead to a rule. `reason` is for people. */
  signedReason?: string;
  flag?: string;
  agent?: string;
  run?: string;
  /** A decision and its result share one of these. */
  invocation?: string;
  action?: string;
  /** Names by which a later receipt can continue this one. */
  handles?: string[];
  /** It repeats an earlier receipt's decision or settles it, at most `within` milliseconds later. They share a row. */
  continues?: { handle: string; within?: number };
  /** What the receipt calls the policy in force: usually a digest, sometimes a label. */
  policyDigest?: string;
  /** The person whom the receipt names as having approved or refused. */
  approver?: string;
}

/** What is kept of every receipt. It crosses threads, so it is small and plain. */
export interface ReceiptFacts {
  /** The id of the format whose rules it follows. */
  format: string;
  /**
   * `none`: it stands where a receipt should, without a signature. `companion`: a kind of record that nobody signs.
   * `framing`: unsigned bookkeeping around the receipts, which its format checks and which is not counted with them.
   */
  signing: 'signed' | 'none' | 'companion' | 'framing';
  /** The same for two copies of one receipt. */
  identity: string;
  issuedAt?: number;
  issuer?: string;
  call: Call;
  link?: ChainLink;
  /** The id that its issuer gave it. */
  receiptId?: string;
  /** The hash of the receipt with its signature, by which other records refer to it. */
  envelopeHash?: string;
  resultDigest?: string;
  /** A result digest that lies outside the signed bytes. */
  unsignedResultDigest?: string;
  argumentsDigest?: string;
  /** The digests that by design are not of canonical JSON, so that no writer is at fault for another form. */
  looseDigests?: readonly ('result' | 'arguments')[];
  /** Salted commitments to fields that were left out. That of a single field is also listed with its name. */
  commitments?: string[];
  /** Where the record is a log's entry that links to its neighbours: the part of it that can be verified alone. */
  standsAloneAt?: JsonPath;
  /** How many calls it says went without a receipt. */
  unrecorded?: number;
  /** What its arguments hold, or what it says was taken out of them. */
  marks?: Marks;
  /** The start of the call's arguments, safe to show. It is made from the receipt's `arguments` where it has any. */
  glimpse?: string;
  /** Whatever else its own format needs for the checks between receipts. */
  extra?: unknown;
}

export interface Signature {
  claim: SignerClaim;
  /** Undefined if the text is not an encoded signature. */
  bytes?: Uint8Array;
  message: Uint8Array;
  /** Other bytes that may have been signed, each with the finding if the signature holds over those instead. */
  variants?(): { message: Uint8Array; check: Check }[];
  /** A public key inside the receipt, as written. */
  embeddedKey?: string;
  at: JsonPath;
}

export interface Receipt {
  facts: ReceiptFacts;
  /** Absent where there is nothing to check. `checks` or `blocker` then says why. */
  signature?: Signature;
  /** Its other signatures, or other ways to read the first. The best of them all counts. */
  alternatives?: Signature[];
  /** Stands in for every other check unless the signature holds: the bytes here may not be those that were signed. */
  blocker?: Check;
  checks: Check[];
  signed: JsonObject;
  unsigned: JsonObject;
  isRedacted?: IsRedacted;
  arguments?: Json;
  anchors?: {
    anchors: Json | undefined;
    path: JsonPath;
    committed(): Iterable<string | Uint8Array>;
    sha256?: string;
    issuedAt?: number;
  };
  /** `disclosures` are values that the receipt hides and that were shown to belong to it. */
  explain(disclosures?: Disclosure[]): Explanation & { passages?: Passage[] };
}

/** Values that a receipt commits to without holding them, supplied in a record of their own. */
export interface Disclosure {
  kind: 'arguments' | 'fields';
  /** An arguments digest or a commitment, worked out from the values. */
  digest: string;
  /** The envelope hash of the receipt that it claims to open, or the commitment that it claims to meet. */
  claims?: string;
  /** Its record has no single canonical form, so it has no digest. */
  isAmbiguous?: boolean;
  name: string;
  /** As JSON. */
  value: string;
  /** What the value adds to the receipt's call. */
  call?: Partial<Pick<Call, 'title' | 'reason'>>;
}
