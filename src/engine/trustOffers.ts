import { groupBy } from '../core/collections';
import type { Inspection, Trust } from '../core/inspection/inspector';
import { InputError } from '../core/limits';
import { isWithdrawn, ownerOf, type PublicKey } from '../core/keys/key';
import { visible } from '../core/text/visible';
import { formatTime } from '../core/time';
import { isProblem } from '../core/model/verdict';
import type { TrustEntry, TrustOffer } from '../protocol';
import { idOf, listOf, type Trusted, type TrustStore } from './trustStore';

/** Shows what would be trusted, and stores exactly what was shown. */
export class TrustOffers {
  private loaded?: { stamp: string; trust: ReturnType<TrustStore['load']> };
  private readonly offers = new Map<number, Trusted[]>();
  private lastOffer = 0;

  constructor(private readonly store: TrustStore) {}

  /** Another window may have changed the store, so it is looked at every time. */
  get trust(): Trust {
    const { keys, authorities, headers } = this.load();
    return { keys, authorities, headers };
  }

  offer(trust: Trust): TrustOffer {
    const entries = listOf(trust);
    this.offers.delete(this.lastOffer - 8);
    this.offers.set(++this.lastOffer, entries);
    return { offer: this.lastOffer, entries: describeAll(entries) };
  }

  accept(offer: number, ids: readonly string[]): void {
    const [entries, chosen] = [this.offers.get(offer), new Set(ids)];
    if (!entries) throw new InputError('That choice has lapsed. Start again.');
    // A revocation is written first, so that a crash cannot leave the key trusted without it.
    const isLenient = (entry: Trusted): number => Number(entry.kind !== 'key' || !isWithdrawn(entry.key));
    this.store.add(entries.filter((entry) => chosen.has(idOf(entry))).sort((a, b) => isLenient(a) - isLenient(b)));
  }

  list(): TrustEntry[] {
    const description = 'Not trusted while it is damaged. Remove it, then trust the key again.';
    const damaged = this.load().damaged.map((id): TrustEntry => ({
      id,
      kind: 'key',
      label: 'Damaged entry',
      description,
      fingerprint: id,
    }));
    return [...damaged, ...describeAll(listOf(this.trust))];
  }

  private load(): ReturnType<TrustStore['load']> {
    const { stamp } = this.store;
    if (this.loaded?.stamp !== stamp || this.loaded.trust.damaged.length > 0)
      this.loaded = { stamp, trust: this.store.load() };
    return this.loaded.trust;
  }
}

/** The keys that signed this evidence and came with it, with all that the evidence says of them. */
export function carriedSigners({ entries, sealers }: Inspection): PublicKey[] {
  const signers = [...new Set([...entries.map(({ signer }) => signer), ...sealers])];
  const usable = signers.flatMap((signer) => {
    const isImpostor = signer?.checks.some((check) => check.code === 'key_trust' && isProblem(check));
    return signer?.key && !signer.isTrusted && !isImpostor ? [signer.key, ...(signer.records?.deciding ?? [])] : [];
  });
  return [...groupBy(usable, (key) => key.fingerprint).values()].flatMap((records) => {
    // A key inside a receipt is described only by that receipt. It gets one owner: the one that the user is shown.
    const first = <Name extends keyof PublicKey>(name: Name) => records.find((key) => key[name] !== undefined)?.[name];
    const owner = {
      kid: first('kid'),
      agent: first('agent'),
      issuer: first('issuer'),
      organization: first('organization'),
    };
    return records.map((key) => ({ ...key, ...owner }));
  });
}

function describeAll(entries: readonly Trusted[]): TrustEntry[] {
  return [...groupBy(entries, idOf)].map(([id, same]) => ({ id, ...describe(same as [Trusted, ...Trusted[]]) }));
}

function describe(same: [Trusted, ...Trusted[]]): Omit<TrustEntry, 'id'> {
  const [first] = same;
  const { kind } = first;
  if (kind === 'header') {
    const { height, time, hash } = first.header;
    return { kind, label: `Bitcoin block ${height}`, description: formatTime(time), fingerprint: hash };
  }
  if (kind === 'authority') {
    const { subject, fingerprint } = first.authority;
    return { kind, label: visible(subject, 200), description: 'Timestamp authority', fingerprint };
  }
  const keys = same.flatMap((entry) => (entry.kind === 'key' ? entry.key : []));
  const distinct = (texts: (string | undefined)[]): string => [...new Set(texts.filter(Boolean))].join(', ');
  const withdrawn = keys.find(isWithdrawn);
  const status = withdrawn
    ? ((withdrawn.status === 'active' ? undefined : withdrawn.status) ?? 'revoked')
    : distinct(keys.map((key) => key.status));
  const parts = [
    first.key.algorithm,
    distinct(keys.map(({ agent }) => agent && `agent ${agent}`)),
    distinct(
      keys.map(({ organization, issuer }) =>
        issuer && organization !== issuer ? organization && `organization ${organization}` : undefined,
      ),
    ),
    status,
  ];
  return {
    kind,
    label: distinct(keys.map(ownerOf)),
    description: visible(parts.filter(Boolean).join(' · '), 300),
    fingerprint: first.key.thumbprint,
  };
}
