// A body of evidence: what was read, and what the checks made of it.
import type { ProvenTime } from '../anchors/model';
import type { Container } from '../formats/container';
import type { CortexFact } from '../traces/cortex';
import type { Disclosure, ReceiptFacts } from './receipt';
import type { JsonPath } from '../json/value';
import type { Section } from '../sources/scan';
import type { ByteRange, Source } from '../sources/source';
import type { Marks } from '../text/marked';
import type { Check, Verdict } from './verdict';
import type { Attempt } from '../verify/attempt';
import type { Signer } from '../verify/signer';

/** What is kept of a receipt once its bytes have been checked. */
export interface Summary extends ReceiptFacts {
  attempt?: Attempt;
  /** Its signature was tried and excused. Another key might yet make it hold. */
  isExcused?: boolean;
  /** The checks that need nothing but the receipt. Receipts with the same results share one list. */
  checks: Check[];
  /** Where the receipt is inside its record, and where its signature is inside the receipt. */
  path?: JsonPath;
  signatureAt?: JsonPath;
  /** For a receipt with anchors: names the authorities and headers that they were checked against. */
  anchoredUnder?: string;
  provenTime?: ProvenTime;
  glimpse?: string;
  marks?: Marks;
}

/**
 * What a record that could not be read looks like. A `receipt` always counts. A `suspect` (an error reply, or an
 * unknown signed format) or `damaged` JSON may stand where evidence should be.
 * Other `json` and `text` are no evidence at all.
 */
export type Resemblance = 'receipt' | 'suspect' | 'damaged' | 'json' | 'text';

/** What one record turned out to be. `hash` is of its bytes. */
export type Reading = { hash: string; merkleLeaf?: string } & (
  | { kind: 'receipt'; summary: Summary }
  | { kind: 'activity'; facts: CortexFact[]; offsets?: number[] }
  | { kind: 'disclosures'; disclosures: Disclosure[] }
  | { kind: 'unread'; check: Check; resembles: Resemblance }
);

/** Records that stand together, with what was found of each. */
export interface Part extends Section {
  container?: Container;
  /** Set where its one record is not JSON. */
  syntax?: 'stream' | 'pasted';
  readings: (Reading | undefined)[];
  /** For a pack whose sealed bytes could all be put together. */
  sealed?: { digest: string; holds: boolean };
}

export interface EvidenceFile {
  index: number;
  source: Source;
  /** Its name without the folders, safe to show. */
  label: string;
  /** Found in a folder or archive, rather than named by the user. */
  isMember: boolean;
  parts: Part[];
}

export interface Origin extends ByteRange {
  file: EvidenceFile;
  hash?: string;
  /** An offset into the record's text. */
  offset?: number;
}

/** A receipt, or a record that stands where one should be. */
export interface Entry extends Origin {
  part: Part;
  /** Its position among the file's records, from 0. */
  ordinal: number;
  /** Absent where the record could not be read. */
  summary?: Summary;
  signer?: Signer;
  /** The checks that involve other receipts, the key's history or the container. */
  checks: Check[];
  verdict: Verdict;
  /** An earlier copy of the same receipt. */
  copyOf?: Entry;
  /** Values that other records supplied, and that the receipt is shown to commit to. */
  disclosures?: Disclosure[];
}

export interface FileCheck extends Check {
  /** The file concerned, and the record that `at` lies in. */
  origin?: Origin;
}

export function checksOf({ signer, summary, checks }: Entry): Check[] {
  const signature = signer?.checks.map((check) => ({ ...check, at: check.at ?? summary?.signatureAt })) ?? [];
  const all = [...signature, ...(summary?.checks ?? []), ...checks];
  const path = summary?.path;
  return path ? all.map((check) => (Array.isArray(check.at) ? { ...check, at: [...path, ...check.at] } : check)) : all;
}

export function signatureHolds({ summary }: Pick<Entry, 'summary'>): boolean {
  return summary?.attempt?.heldBy !== undefined && !summary.attempt.faultyWriter;
}

/** Whether the receipt's signed values can be laid at its signer's door. */
export function isAuthentic({ signer }: Entry): boolean {
  return signer?.standing === 'verified' || signer?.standing === 'self-consistent';
}

/** Anyone can sign under a key of their own, or a compromised one, so neither can discredit a trusted receipt. */
export function canContradict(witness: Entry, accused: Entry): boolean {
  return (
    isAuthentic(accused) &&
    isCredible(witness) &&
    (witness.signer?.standing === 'verified' || accused.signer?.standing !== 'verified')
  );
}

export function isCredible(entry: Entry): boolean {
  return isAuthentic(entry) && !entry.checks.some(({ code, state }) => code === 'key_status' && state === 'fail');
}

/** Whether the bytes here may hash differently from those that were signed, through no fault of the evidence. */
export function isObscured({ summary }: Entry): boolean {
  if (!summary) return true;
  return summary.signing === 'signed' && (!summary.attempt || summary.attempt.faultyWriter !== undefined);
}

/** Where entries share a name, the one with the best standing takes it, so that a forgery cannot stand in. */
export function indexBy<T extends Entry>(
  entries: readonly T[],
  nameFor: (entry: T) => string | undefined,
): Map<string, T> {
  const rank = (entry: T): number => (isAuthentic(entry) ? (entry.signer?.isTrusted ? 2 : 1) : 0);
  const index = new Map<string, T>();
  for (const entry of entries) {
    const name = nameFor(entry);
    const holder = name === undefined ? undefined : index.get(name);
    if (name !== undefined && (!holder || rank(entry) > rank(holder))) index.set(name, entry);
  }
  return index;
}

export function nameOf({ ordinal, file }: Entry, from?: Entry): string {
  return `receipt ${ordinal + 1}${from?.file === file ? '' : ` of ${file.label}`}`;
}

/** Whether there is anything to compare a file with. */
export function hasDigest({ summary }: Entry): boolean {
  return Boolean(summary?.resultDigest ?? summary?.unsignedResultDigest ?? summary?.argumentsDigest);
}
