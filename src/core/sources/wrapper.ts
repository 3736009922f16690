import { decodeUtf8 } from '../bytes';
import type { Section } from './scan';
import { readRange, type Source } from './source';

export interface WrapperText {
  /** The object around a list of records, with that list empty. */
  text: string;
  /** The offset of that `[]`. */
  listStart: number;
}

/** Reads a pack's own members without its receipts, which may be gigabytes. Undefined unless they are UTF-8. */
export function readWrapper(source: Source, wrapper: NonNullable<Section['wrapper']>): WrapperText | undefined {
  const { before, after } = wrapper;
  const head = decodeUtf8(readRange(source, before.start, before.end));
  // The list is decoded with what follows it, or a byte order mark there would be dropped.
  const rest = decodeUtf8(Buffer.concat([Buffer.from('[]'), readRange(source, after.start, after.end)]));
  return head === undefined || rest === undefined ? undefined : { text: `${head}${rest}}`, listStart: head.length };
}
