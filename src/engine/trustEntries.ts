// Describes keys, authorities and block headers for the dialogs in which the user trusts or removes them.
import { groupBy } from '../core/collections';
import { groupByIssuer } from '../core/keys/issuers';
import { isWithdrawn, ownerOf } from '../core/keys/key';
import { visible } from '../core/text/visible';
import { formatTime } from '../core/time';
import type { TrustEntry } from '../protocol';
import type { SampleKeys } from './sampleKeys';
import { idOf, type Trusted } from './trustStore';

/** One entry for all that is said of each key, authority or header. */
export function describeTrusted(all: readonly Trusted[], sample: SampleKeys): TrustEntry[] {
  const issuers = groupByIssuer(all.flatMap((trusted) => (trusted.kind === 'key' ? trusted.key : [])));
  const issuerOf = new Map(issuers.flatMap(({ ids, keys }) => keys.map((key) => [key.fingerprint, ids[0]])));
  return [...groupBy(all, idOf)].map(([id, same]) => ({
    id,
    ...describe(same as [Trusted, ...Trusted[]]),
    issuer: issuerOf.get(id),
    isSample: same.some((trusted) => sample.includes(trusted)),
  }));
}

export function describeDamaged(id: string): TrustEntry {
  const description = 'Not trusted while it is damaged. Remove it, then trust the key again.';
  return { id, kind: 'key', label: 'Damaged entry', description, fingerprint: id };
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
