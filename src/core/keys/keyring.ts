import { getOrAdd, groupBy, uniqueBy } from '../collections';
import { groupByIssuer, plainId } from './issuers';
import { ALGORITHM_NAMES, isWithdrawn, ownKid, recordId, withoutFragment, type Algorithm, type PublicKey } from './key';

/** Who a receipt says signed it. Only `kid` and `algorithm` may lie outside the signed bytes. */
export interface SignerClaim {
  /** The id of the format that says how the rest binds a key. */
  format: string;
  /** Which of that format's kinds of receipt this is, where they bind keys differently. */
  kind?: string;
  algorithm: Algorithm;
  kid?: string;
  agent?: string;
  issuer?: string;
  organization?: string;
  /** A signed name for the key itself. */
  keyName?: string;
  /** The chain that one key signs throughout, where the key has no name. */
  chain?: string;
  /** Nothing in it has to name the key, so any may be the one. */
  triesEveryKey?: boolean;
  thumbprint?: string;
  /** The fingerprint of a signed public key. */
  fingerprint?: string;
}

export interface TrustedKeyFile {
  label: string;
  keys: PublicKey[];
}

/** What the user said of signers for one run, beyond trusting keys. */
export interface SignerChoices {
  /** The files that the trusted keys came from. */
  keyFiles?: TrustedKeyFile[];
  /** The only issuers that are expected, each by any of its ids. */
  issuers?: string[];
  /** Of keys that are trusted if they come with the evidence. */
  thumbprints?: string[];
}

export interface KeyLists extends SignerChoices {
  trusted: PublicKey[];
  /** From the evidence, or from a key file beside it. */
  carried: PublicKey[];
}

type Name = 'fingerprint' | 'thumbprint' | 'agent' | 'kid' | 'owner' | 'nameless' | 'any';

/** How many keys are tried for each name that a receipt gives. A failed try costs as much as a verification. */
const TRIED = { trusted: 64, carried: 8, byOwner: 8 };
/** Evidence can describe one key without end, and every description is weighed for every receipt. */
const CARRIED_DESCRIPTIONS = 256;

class KeyIndex {
  private readonly records = new Map<string, PublicKey[]>();
  /** One record for each key, by algorithm and name. */
  private readonly distinct = new Map<string, Map<string, PublicKey>>();

  constructor(
    keys: readonly PublicKey[],
    private readonly limit: number,
  ) {
    for (const key of keys) {
      getOrAdd(this.records, key.fingerprint, () => []).push(key);
      for (const [kind, name] of namesOf(key)) {
        if (name === undefined) continue;
        getOrAdd(this.distinct, `${key.algorithm} ${kind} ${name}`, () => new Map()).set(key.fingerprint, key);
      }
    }
  }

  /** Everything that is said about one key. */
  recordsOf(fingerprint: string): PublicKey[] {
    return this.records.get(fingerprint) ?? [];
  }

  count(algorithm: Algorithm, kind: Name, name: string | undefined): number {
    return this.named(algorithm, kind, name)?.size ?? 0;
  }

  find(algorithm: Algorithm, kind: Name, name: string | undefined, limit = this.limit): PublicKey[] {
    const found: PublicKey[] = [];
    for (const key of this.named(algorithm, kind, name)?.values() ?? []) if (found.push(key) === limit) break;
    return found;
  }

  /** Likeliest first. */
  candidates(claim: SignerClaim, embedded?: PublicKey): PublicKey[] {
    const { algorithm, agent, kid, keyName, issuer, organization } = claim;
    const byKid = this.find(algorithm, 'kid', kid);
    const byAgent = this.find(algorithm, 'agent', agent);
    const owners = new Set([issuer, organization, kid]);
    return [
      this.find(algorithm, 'fingerprint', embedded?.fingerprint),
      ...(byKid.length === 1 ? [byKid, byAgent] : [byAgent, byKid]),
      this.find(algorithm, 'kid', keyName),
      this.find(algorithm, 'nameless', ''),
      ...[...owners].map((owner) => this.find(algorithm, 'owner', owner?.toLowerCase(), TRIED.byOwner)),
      claim.triesEveryKey ? this.find(algorithm, 'any', '') : [],
    ].flat();
  }

  private named(algorithm: Algorithm, kind: Name, name: string | undefined): Map<string, PublicKey> | undefined {
    return name === undefined ? undefined : this.distinct.get(`${algorithm} ${kind} ${name}`);
  }
}

function namesOf(key: PublicKey): [Name, string | undefined][] {
  const { fingerprint, thumbprint, agent, kid, issuer, organization } = key;
  return [
    ['fingerprint', fingerprint],
    ['thumbprint', thumbprint],
    ['agent', agent],
    ['kid', kid],
    ['kid', withoutFragment(kid)],
    ['any', ''],
    ['owner', issuer?.toLowerCase()],
    ['owner', organization?.toLowerCase()],
    ['nameless', ownKid(key) === undefined && !agent && !issuer ? '' : undefined],
  ];
}

export class Keyring {
  readonly trusted: KeyIndex;
  readonly carried: KeyIndex;
  readonly files: readonly TrustedKeyFile[];
  /** Every id of the issuers that the user named. Only trusted keys can say that two ids are one issuer. */
  readonly issuers: ReadonlySet<string>;
  readonly thumbprints: ReadonlySet<string>;

  constructor({ trusted, carried, keyFiles = [], issuers = [], thumbprints }: KeyLists) {
    const named = issuers.map(plainId);
    const known = named.length > 0 ? groupByIssuer(trusted) : [];
    this.issuers = new Set([
      ...named,
      ...known.flatMap(({ ids }) => (ids.some((id) => named.includes(id)) ? ids : [])),
    ]);
    this.files = keyFiles;
    this.thumbprints = new Set(thumbprints);
    this.trusted = new KeyIndex(uniqueBy(trusted, recordId), TRIED.trusted);
    // Counted apart, so that harmless descriptions cannot crowd out a revocation.
    const described = groupBy(uniqueBy(carried, recordId), (key) => `${key.fingerprint} ${isWithdrawn(key)}`);
    const kept = [...described.values()].flatMap((records) => records.slice(0, CARRIED_DESCRIPTIONS));
    this.carried = new KeyIndex(kept, TRIED.carried);
  }

  /** The key that the signed bytes name, then trusted keys, then carried ones. `embedded` is the receipt's own. */
  candidates(claim: SignerClaim, embedded?: PublicKey): PublicKey[] {
    const indexes = [this.trusted, this.carried];
    const own = embedded?.algorithm === claim.algorithm ? [embedded] : [];
    const keys = [
      ...indexes.flatMap((index) => index.find(claim.algorithm, 'thumbprint', claim.thumbprint)),
      ...own.filter((key) => key.thumbprint === claim.thumbprint || key.fingerprint === claim.fingerprint),
      ...indexes.flatMap((index) => index.candidates(claim, embedded)),
      ...own,
    ];
    return uniqueBy(keys, (key) => key.fingerprint);
  }

  trusts(fingerprint: string): boolean {
    const [carried] = this.carried.recordsOf(fingerprint);
    return this.trusted.recordsOf(fingerprint).length > 0 || this.thumbprints.has(carried?.thumbprint ?? '');
  }

  /** The one trusted key that goes by this `kid`, if there is just one. */
  trustedByKid(kid: string | undefined): PublicKey | undefined {
    const [key, ...others] = ALGORITHM_NAMES.flatMap((algorithm) => this.trusted.find(algorithm, 'kid', kid, 2));
    return key && others.length === 0 && ownKid(key) !== undefined ? key : undefined;
  }
}
