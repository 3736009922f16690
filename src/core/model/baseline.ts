// What an earlier JSON report tells of the evidence that it covered. Its strings are raw and untrusted.
import type { Source } from '../sources/source';

/** A chain as a report records it. Reports from release 0.1 have only the members down to `fromStart`. */
export interface KnownChain {
  name: string;
  length: number;
  firstSeq?: number;
  lastSeq?: number;
  head: string;
  fromStart: boolean;
  format?: string;
  /** Where the format's receipts say which chain they are in. Otherwise a chain is known by its `keys`. */
  chainId?: string;
  keys?: string[];
  /** The hash of its first receipt. */
  firstHash?: string;
  /** Other hashes by which the next receipt may link to the head. */
  headAliases?: string[];
  /** The time that the head claims, in RFC 3339. */
  lastTime?: string;
}

export const CAST = ['agents', 'keys', 'policies'] as const;

/** Who and what appears in signed receipts: agent ids, key thumbprints and policy digests. */
export type Cast = Record<(typeof CAST)[number], string[]>;

export interface Baseline {
  source: Source;
  label: string;
  generatedAt?: string;
  verdict: string;
  chains: KnownChain[];
  /** Reports from release 0.1 list only their keys. */
  cast: Partial<Cast> & Pick<Cast, 'keys'>;
}
