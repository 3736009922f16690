// The messages about trust, between the extension host and the engine thread.

/** A key that names no issuer stands for one of its own, by its thumbprint. */
export interface IssuerLabel {
  id: string;
  /** What the user calls it. */
  name?: string;
}

export interface TrustEntry {
  id: string;
  kind: 'key' | 'authority' | 'header';
  /** The issuer, the certificate's subject or the block's height. */
  label: string;
  /** Algorithm, agent, status. */
  description: string;
  /** The thumbprint or hash. */
  fingerprint: string;
  /** Absent for a key that names no issuer. */
  issuer?: string;
  /** It is the sample's, so it is never stored and counts in the sample's timeline alone. */
  isSample?: boolean;
}

export interface OfferedEntry extends TrustEntry {
  /** `update`: it is trusted, and the offer says something new of it, such as a revocation. */
  novelty: 'new' | 'update' | 'none';
  /** For a key, where a timeline is open: whether it signed anything there. */
  hasSigned?: boolean;
}

/** What would be trusted. Nothing is stored before `trust` names the offer. */
export interface TrustOffer {
  offer: number;
  entries: OfferedEntry[];
  /** The offer was made in the sample's own timeline. */
  isInSample: boolean;
  /** The file is one page of a longer directory. */
  isPartial: boolean;
}

export interface TrustApi {
  /** The keys, timestamp authorities or block headers in a file; without one, the untrusted keys that signed a timeline. */
  offerTrust(request: { path: string; wanted?: 'keys' | 'time'; session?: number } | { session: number }): TrustOffer;
  trust(request: { offer: number; ids: string[] }): void;
  listTrust(request: null): TrustEntry[];
  removeTrust(request: { ids: string[] }): void;
  /** The issuers of the trusted keys. */
  listIssuers(request: null): IssuerLabel[];
  /** An empty name removes it. */
  nameIssuer(request: Required<IssuerLabel>): void;
}
