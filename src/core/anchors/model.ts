/** A timestamp authority's certificate, or that of a CA above it, which the user trusts. */
export interface Authority {
  /** SHA-256 of the certificate, in hex. */
  fingerprint: string;
  subject: string;
  pem: string;
}

export interface BlockHeader {
  height: number;
  hash: string;
  merkleRoot: string;
  /** Epoch milliseconds. */
  time: number;
}

export interface TimeTrust {
  authorities: Authority[];
  headers: BlockHeader[];
}

/** The receipt existed no later than this. */
export interface ProvenTime {
  time: number;
  /** Completes "proved by …". */
  by: string;
  /** The fingerprints of the trusted authorities, and the hashes of the blocks, that prove a time for the receipt. */
  sources: string[];
  /** How much later it may truly have been, in milliseconds. */
  margin?: number;
}
