import type { EngineApi, Input } from '../../protocol';

export type Kind = ReturnType<EngineApi['classify']>[number];

export interface Sides {
  receipts: Input[];
  responses: Input[];
  /** Whether the responses include a folder or an archive. */
  hasCollection: boolean;
}

/**
 * Sorts a selection into the two sides of a comparison. A folder or an archive can be either:
 * it holds the receipts only where the rest of the selection is nothing but responses.
 */
export function sidesOf(inputs: readonly Input[], kinds: readonly Kind[]): Sides {
  const receiptKind = kinds.includes('receipts') || !kinds.includes('other') ? 'receipts' : 'collection';
  return {
    receipts: inputs.filter((_, index) => kinds[index] === receiptKind),
    responses: inputs.filter((_, index) => kinds[index] !== receiptKind),
    hasCollection: receiptKind === 'receipts' && kinds.includes('collection'),
  };
}
