// What the checks between records need to know of each. It is kept for every record, and crosses threads.
import type { JsonPath } from '../../json/value';
import type { EvidenceRecord } from '../../model/evidence';
import type { Check } from '../../model/verdict';

export const GENESIS = 'genesis';
export const ASK_FOR_REST =
  'Ask for the missing receipts, and open them with these. If this is meant to be an excerpt, say so.';
export const ASK_FOR_LOG = 'Ask for the log as Pipelock wrote it.';

export interface Trail {
  /** `bookkeeping`: any other recorder entry, which nobody signs. */
  kind: 'v1' | 'v2' | 'checkpoint' | 'endorsement' | 'runLink' | 'packet' | 'bookkeeping';
  /** Absent for a record that is not inside a recorder log. */
  entry?: EntryPlace;
  /** The public key that a v1 receipt names, in lower-case hex. */
  key?: string;
  verdict?: string;
  run?: string;
  control?: SessionControl;
  /** The receipt that a rotation, an endorsement or a run link says came last. */
  tail?: Tail;
  /** The session that an endorsement or a run link is about, and the key that takes over. */
  handover?: { session: string; key: string };
  /** The hash that a transcript root gives for the last v1 receipt. */
  rootHash?: string;
  packet?: PacketClaims;
}

/** None of it is signed. */
export interface EntryPlace {
  session: string;
  seq: number;
  previous: string;
  hash: string;
  problem?: Check;
}

export interface SessionControl {
  kind: 'open' | 'heartbeat' | 'close';
  openNonce: string;
  /** The recorder session that an open names. */
  session?: string;
}

export interface Tail {
  key: string;
  seq: number;
  hash: string;
}

export interface PacketClaims {
  evidence: string;
  /** Each unsigned total, with the name of what it counts. */
  stated: { what: string; at: JsonPath; value: string }[];
}

export function trailOf({ summary }: Pick<EvidenceRecord, 'summary'>): Trail {
  return summary?.extra as Trail;
}

/** The path of a member of the receipt, which is the `detail` of a recorder entry or else the whole record. */
export function within(record: EvidenceRecord, ...path: JsonPath): JsonPath {
  return trailOf(record).entry ? ['detail', ...path] : path;
}

export function isSameTail(a: Tail | undefined, b: Tail | undefined): boolean {
  return a !== undefined && a.key === b?.key && a.seq === b.seq && a.hash === b.hash;
}

/** The tail that would name this v1 receipt. */
export function asTail(record: EvidenceRecord): Tail {
  const { seq = 0, hash = '' } = record.summary?.link ?? {};
  return { key: trailOf(record).key ?? '', seq, hash };
}
