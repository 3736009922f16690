// A body of evidence: what was read, and what the checks made of it.
import type { ProvenTime } from '../anchors/model';
import type { JsonPath } from '../json/value';
import type { PublicKey } from '../keys/key';
import type { Section } from '../sources/scan';
import type { ByteRange, Source } from '../sources/source';
import type { Attempt } from '../verify/attempt';
import type { Signer } from '../verify/signer';
import type { Container } from './container';
import type { ChainLink, Disclosure, ReceiptFacts } from './receipt';
import type { Check, Verdict } from './verdict';

/** What is kept of a receipt once its bytes have been checked. */
export interface Summary extends ReceiptFacts {
  attempt?: Attempt;
  /** Other keys might change more than `attempt` shows, so it is read afresh each time. */
  isProvisional?: boolean;
  /** Only the quick library has said that its signature holds. No verdict is given while this is set. */
  isUnconfirmed?: boolean;
  /** The checks that need nothing but the receipt. Receipts with the same results share one list. */
  checks: Check[];
  /** Where the receipt is inside its record, and where its signature is inside the receipt. */
  path?: JsonPath;
  signatureAt?: JsonPath;
  /** For a receipt with anchors: names the authorities and headers that they were checked against. */
  anchoredUnder?: string;
  provenTime?: ProvenTime;
}

/** `receipt`: it may be one. `damaged`: broken JSON. `error`: a server's error reply. The rest are no evidence. */
export type Resemblance = 'receipt' | 'damaged' | 'error' | 'json' | 'text';

/** What a record is, where that is not a receipt. */
export type NonReceipt =
  /** A program's output can hold the messages of several sources, and then names one for each fact. */
  | { kind: 'trace'; source: string | string[]; facts: unknown[]; offsets?: number[] }
  | { kind: 'disclosures'; disclosures: Disclosure[] }
  | { kind: 'unread'; check: Check; resembles: Resemblance };

/** What one record turned out to be. `hash` is of its bytes, and `leaf` of the form in which its container hashes it. */
export type Reading = { hash: string; leaf?: string } & ({ kind: 'receipt'; summary: Summary } | NonReceipt);

/** Records that stand together, with what was found of each. */
export interface Part extends Section {
  container?: Container;
  /** Set where its one record is not JSON. */
  syntax?: 'stream' | 'pasted';
  readings: (Reading | undefined)[];
  /** For a container whose sealed bytes could all be put together. */
  sealed?: { digest: string; holds: boolean };
}

export interface InputFile {
  source: Source;
  /** The shortest path that tells it from the other files, safe to show. */
  label: string;
  /** The user named it, rather than a folder or archive that it is in. */
  isNamed: boolean;
  /** For a key file. */
  keys?: PublicKey[];
  /** Why it could not be read, as a clause. */
  problem?: string;
}

/** A file that was split into records. */
export interface EvidenceFile extends InputFile {
  index: number;
  parts: Part[];
}

export interface Origin extends ByteRange {
  file: EvidenceFile;
  hash?: string;
  /** An offset into the record's text. */
  offset?: number;
}

/** A receipt, or a record that stands where one should be, before it is compared with the others. */
export interface EvidenceRecord extends Origin {
  part: Part;
  /** Its position among the file's records, from 0. */
  ordinal: number;
  /** Its position among all the evidence's records, which is also that of its entry. */
  position: number;
  /** Absent where the record could not be read. */
  summary?: Summary;
  signer?: Signer;
  /** Why it could not be read, or else what its key's history says of it. */
  checks: Check[];
}

export type LinkedRecord = EvidenceRecord & { summary: { link: ChainLink } };

/** A record with its verdict. Its `checks` now include those that involve other receipts and its container. */
export interface Entry extends EvidenceRecord {
  /** Follows from its content, so it is the same however the files are named or ordered. */
  id: string;
  verdict: Verdict;
  /** An earlier copy of the same receipt, with the same verdict. */
  copyOf?: Entry;
  /** Values that other records supplied, and that the receipt is shown to commit to. */
  disclosures?: Disclosure[];
}

/** What a check between receipts found of one of them. */
export type RecordCheck = [record: EvidenceRecord, check: Check];

export interface FileCheck extends Check {
  /** The file concerned, and the record that `at` lies in. */
  origin?: Origin;
}

export function checksOf({ signer, summary, checks }: EvidenceRecord): Check[] {
  const signature = signer?.checks.map((check) => ({ ...check, at: check.at ?? summary?.signatureAt })) ?? [];
  const all = [...signature, ...(summary?.checks ?? []), ...checks];
  const path = summary?.path;
  return path ? all.map((check) => (Array.isArray(check.at) ? { ...check, at: [...path, ...check.at] } : check)) : all;
}

export function signatureHolds({ summary }: Pick<Entry, 'summary'>): boolean {
  return summary?.attempt?.heldBy !== undefined && !summary.attempt.overOtherBytes;
}

export function isLinked(record: EvidenceRecord): record is LinkedRecord {
  return record.summary?.link !== undefined;
}

export function nameOf({ ordinal, file, summary }: EvidenceRecord, from?: Origin): string {
  return `${summary && summary.signing !== 'framing' ? 'receipt' : 'record'} ${ordinal + 1}${from?.file === file ? '' : ` of ${file.label}`}`;
}

/** Whether there is anything to compare a file with. */
export function hasDigest({ summary }: Pick<Entry, 'summary'>): boolean {
  return Boolean(summary?.resultDigest ?? summary?.unsignedResultDigest ?? summary?.argumentsDigest);
}
