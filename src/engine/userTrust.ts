import type { Trust } from '../core/inspection/inspector';
import { groupByIssuer, issuerIdsOf, type Issuer } from '../core/keys/issuers';
import type { PublicKey } from '../core/keys/key';
import type { Evidence } from '../protocol';
import { IssuerNames } from './issuerNames';
import { SampleKeys } from './sampleKeys';
import { TrustStore } from './trustStore';

interface Loaded {
  stamp: string;
  stored: ReturnType<TrustStore['load']>;
  /** What counts outside the sample. */
  general: Trust;
}

/** What the user trusts, and where it counts. Another window may change it, so the disk is looked at every time. */
export class UserTrust {
  readonly store: TrustStore;
  readonly names: IssuerNames;
  readonly sample: SampleKeys;
  private loaded?: Loaded;

  constructor(root: string, sampleFolder: string) {
    this.store = new TrustStore(root);
    this.names = new IssuerNames(root);
    this.sample = new SampleKeys(sampleFolder);
  }

  /** Changes whenever anything stored does. */
  get stamp(): string {
    return this.store.stamp + JSON.stringify([...this.names.load()]);
  }

  /** All that is stored, whether or not it counts. */
  get stored(): Loaded['stored'] {
    return this.load().stored;
  }

  /** For a timeline of this evidence, or else for anything outside a timeline. */
  trustFor(evidence?: Evidence): Trust {
    const { stored, general } = this.load();
    if (!evidence || !this.sample.isOwnTimeline(evidence)) return general;
    const { keys, authorities, headers } = stored;
    return this.sample.addTo({ keys, authorities, headers }, evidence.sampleTrust);
  }

  private load(): Loaded {
    const { stamp, sample } = this;
    if (this.loaded?.stamp === stamp && this.loaded.stored.damaged.length === 0) return this.loaded;
    const read = this.store.load();
    const stored = { ...read, keys: withNames(read.keys, this.names.load()) };
    const general = {
      keys: stored.keys.filter((key) => !sample.includes({ kind: 'key', key })),
      authorities: stored.authorities.filter((authority) => !sample.includes({ kind: 'authority', authority })),
      headers: stored.headers,
    };
    return (this.loaded = { stamp, stored, general });
  }
}

/** Those that the user can name. A key that names no issuer stands for one of its own. */
export function nameableIssuers(keys: readonly PublicKey[]): Issuer[] {
  const unowned = keys.filter((key) => issuerIdsOf(key).length === 0);
  return [...groupByIssuer(keys), ...unowned.map((key) => ({ ids: [key.thumbprint], keys: [key] }))];
}

/** Only trusted keys get a name: any other could claim the id, and would borrow the name's credit. */
function withNames(keys: readonly PublicKey[], names: ReadonlyMap<string, string>): PublicKey[] {
  const nameOfKey = new Map<PublicKey, string | undefined>();
  for (const { ids, keys: own } of nameableIssuers(keys)) {
    const name = ids.map((id) => names.get(id)).find(Boolean);
    for (const key of own) nameOfKey.set(key, name);
  }
  return keys.map((key) => ({ ...key, issuerName: nameOfKey.get(key) }));
}
