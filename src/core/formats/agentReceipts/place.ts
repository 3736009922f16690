import { groupBy } from '../../collections';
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

/** Each chain in order, with the checkpoints that may be its own. Two issuers can both call a chain `default`. */
export function chainsIn(
  own: readonly EvidenceRecord[],
): { receipts: EvidenceRecord[]; checkpoints: EvidenceRecord[] }[] {
  const checkpoints = groupBy(own, (record) => placeOf(record).reached && placeOf(record).chainId);
  return [...groupBy(own, ({ summary }) => summary?.link?.chain?.id).values()].map((receipts) => ({
    receipts: receipts.sort((a, b) => sequenceOf(a) - sequenceOf(b)),
    checkpoints: checkpoints.get(placeOf(receipts[0] as EvidenceRecord).chainId ?? '') ?? [],
  }));
}
