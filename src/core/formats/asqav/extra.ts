import type { EvidenceRecord } from '../../model/evidence';

/** What only Asqav's checks between receipts need. */
export interface AsqavExtra {
  nonce?: string;
  expiresAt?: number;
  counterparty?: { hash: string; receiptId?: string };
}

export function extraOf({ summary }: EvidenceRecord): AsqavExtra {
  return (summary?.format === 'asqav' && (summary.extra as AsqavExtra | undefined)) || {};
}
