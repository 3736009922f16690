import { sha256Hex } from '../../bytes';
import type { EvidenceRecord } from '../../model/evidence';

/** What the checks between receipts need to know of a credential or a checkpoint. */
export interface PlaceInChain {
  chainId?: string;
  principal?: string;
  isTerminal?: boolean;
  /** For a rotation, in hex. */
  newKey?: string;
  retryKey?: string;
  parent?: { receiptId?: string; chainId?: string; issuer?: string };
  /** For a checkpoint: the receipt that the chain had reached. */
  reached?: { seq: number; hash?: string };
}

export function placeOf({ summary }: EvidenceRecord): PlaceInChain {
  return (summary?.extra as PlaceInChain | undefined) ?? {};
}

export const sequenceOf = ({ summary }: EvidenceRecord): number => summary?.link?.seq ?? 0;

/** The fingerprints of the key that signed it and, for a rotation, of the key that takes over. */
export function keysShownBy(record: EvidenceRecord): string[] {
  const { newKey } = placeOf(record);
  const keys = [record.summary?.attempt?.heldBy, newKey && sha256Hex(Buffer.from(newKey, 'hex'))];
  return keys.filter((key) => key !== undefined);
}
