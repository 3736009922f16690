import type { JsonDocument } from '../json/parse';
import type { JsonObject } from '../json/value';
import type { PublicKey } from '../keys/key';
import type { Signer } from '../verify/signer';
import type { EvidenceRecord, Part, RecordCheck } from './evidence';
import type { Likelihood, Reread } from './receiptFormat';
import type { Check } from './verdict';

/** The object around a list of receipts. */
export interface Container {
  /** The `kind` of the container format that claims it, and how surely. Absent for a plain list. */
  kind?: string;
  likelihood?: Likelihood;
  /** With an empty list in place of the receipts. */
  members: JsonObject;
  keys: PublicKey[];
  size: { bytes: number; values: number };
  /** Why its members cannot be relied on. */
  problem?: Check;
}

export interface ContainerFormat {
  kind: string;
  /** One that is only `possible` counts if it holds a receipt of this format. */
  detect(members: JsonObject): Likelihood;
  /** An entry as the container hashes it. Undefined if it has no single such form. */
  writeEntry(document: JsonDocument): string | undefined;
  /** For a container with one signature over all its entries, which stream between `head` and `tail`, with commas. */
  readSeal?(members: JsonObject, count: number): Seal;
  /** The kids, thumbprints and agents that it reports as revoked. */
  revokedNames?(members: JsonObject): string[];
  check(contents: ContainerContents): ContainerFindings;
}

export interface Seal {
  key?: PublicKey;
  signature?: Uint8Array;
  head: string;
  tail: string;
}

export interface ContainerContents {
  part: Part;
  container: Container;
  records: readonly EvidenceRecord[];
  reread: Reread;
  /** The core's judgement of the key that a seal holds under. The seal cannot be older than `earliest`. */
  judgeSealer(key: PublicKey, earliest: number | undefined): Signer;
}

export interface ContainerFindings {
  checks: Check[];
  recordChecks?: RecordCheck[];
  seal?: 'holds' | 'broken' | 'unchecked';
  /** Set where the seal holds. */
  sealer?: Signer;
  /** The period that it says it covers, in epoch milliseconds. The end is excluded. */
  window?: { from?: number; to?: number };
  /** For each regulation that it names, the `receiptId`s that it cites. */
  regimes?: Map<string, string[]>;
}
