import { getOrAdd, uniqueBy } from '../collections';
import { ownKid, type Algorithm, type PublicKey } from './key';

/** Who a receipt says signed it. Only `kid` and `algorithm` may lie outside the signed bytes. */
export interface SignerClaim {
  algorithm: Algorithm;
  kid?: string;
  agent?: string;
  issuer?: string;
  organization?: string;
  /** A signed name for the key itself. */
  keyName?: string;
  thumbprint?: string;
  /** The fingerprint of a signed public key. */
  fingerprint?: string;
  /** The one thing that ties the signed bytes to their signer, where they name no issuer. */
  boundBy?: 'agent' | 'organization';
  /** Where the issuer's keys can be had. Completes "Get it from …". */
  keySource: string;
}

export interface KeyLists {
  trusted: PublicKey[];
  /** From the evidence, or from a key file beside it. */
  carried: PublicKey[];
}

const CANDIDATES = 8;

class KeyIndex {
  private readonly keys = new Map<string, PublicKey[]>();

  constructor(keys: readonly PublicKey[]) {
    for (const key of keys) {
      const { fingerprint, thumbprint, agent, kid, issuer, organization } = key;
      const nameless = ownKid(key) === undefined && !agent && !issuer ? key.algorithm : undefined;
      const owner = issuer?.toLowerCase();
      const names = { fingerprint, thumbprint, agent, kid, owner, nameless };
      for (const [kind, name] of [...Object.entries(names), ['owner', organization?.toLowerCase()]]) {
        if (name !== undefined) getOrAdd(this.keys, `${kind} ${name}`, () => []).push(key);
      }
    }
  }

  by(kind: 'fingerprint' | 'thumbprint' | 'agent' | 'kid' | 'owner' | 'nameless', name?: string): PublicKey[] {
    return (name !== undefined && this.keys.get(`${kind} ${name}`)) || [];
  }

  /** Likeliest first. */
  candidates(claim: SignerClaim, embedded?: PublicKey): PublicKey[] {
    const lists = [
      this.by('agent', claim.agent),
      this.by('fingerprint', embedded?.fingerprint),
      this.by('kid', claim.kid),
      this.by('kid', claim.keyName),
      this.by('nameless', claim.algorithm),
      ...[claim.issuer, claim.organization, claim.kid].map((name) => this.by('owner', name?.toLowerCase())),
    ];
    const found = new Map<string, PublicKey>();
    for (const list of lists) {
      for (const key of list) {
        if (found.size === CANDIDATES) return [...found.values()];
        if (key.algorithm === claim.algorithm) found.set(key.fingerprint, key);
      }
    }
    return [...found.values()];
  }
}

export class Keyring {
  readonly trusted: KeyIndex;
  readonly carried: KeyIndex;

  constructor({ trusted, carried }: KeyLists) {
    const distinct = (keys: PublicKey[]): PublicKey[] => uniqueBy(keys, (key) => JSON.stringify({ ...key, bytes: 0 }));
    this.trusted = new KeyIndex(distinct(trusted));
    this.carried = new KeyIndex(distinct(carried));
  }

  /** The key that the signed bytes name, then trusted keys, then carried ones. `embedded` is the receipt's own. */
  candidates(claim: SignerClaim, embedded?: PublicKey): PublicKey[] {
    const indexes = [this.trusted, this.carried];
    const own = embedded ? [embedded] : [];
    const keys = [
      ...indexes.flatMap((index) => index.by('thumbprint', claim.thumbprint)),
      ...own.filter((key) => key.thumbprint === claim.thumbprint || key.fingerprint === claim.fingerprint),
      ...indexes.flatMap((index) => index.candidates(claim, embedded)),
      ...own,
    ];
    const usable = keys.filter((key) => key.algorithm === claim.algorithm);
    return uniqueBy(usable, (key) => key.fingerprint);
  }
}
