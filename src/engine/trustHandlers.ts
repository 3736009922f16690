import { readWantedTrust } from '../core/intake/trustFiles';
import { uniqueBy } from '../core/collections';
import type { Handlers } from '../peer';
import type { TrustApi } from '../protocol';
import type { Session } from './session';
import { describeDamaged, describeTrusted } from './trustEntries';
import { carriedSigners, TrustOffers } from './trustOffers';
import { listOf } from './trustStore';
import { nameableIssuers, type UserTrust } from './userTrust';
import { watchPath } from './watch';

/** Answers the requests about trust. `onChange` is called once for each change, made in this window or another. */
export function trustHandlers(
  user: UserTrust,
  sessionOf: (id: number) => Session,
  onChange: () => void,
): Handlers<TrustApi> {
  const offers = new TrustOffers(user);
  let { stamp } = user;
  const follow = (): void => {
    if (stamp !== (stamp = user.stamp)) onChange();
  };
  watchPath(user.store.folder, follow);
  watchPath(user.names.folder, follow);

  return {
    async offerTrust(from) {
      if ('path' in from) {
        const session = from.session === undefined ? undefined : sessionOf(from.session);
        const occasion = { evidence: session?.evidence, inspection: session?.timeline?.inspection };
        return offers.offer(readWantedTrust(from.path, from.wanted ?? 'keys'), occasion);
      }
      const session = sessionOf(from.session);
      const { inspection } = await session.finished();
      const carried = { keys: carriedSigners(inspection), authorities: [], headers: [] };
      return offers.offer(carried, { evidence: session.evidence, inspection });
    },
    trust({ offer, ids }) {
      offers.accept(offer, ids);
      follow();
    },
    listTrust() {
      const { stored, sample } = user;
      return [...stored.damaged.map(describeDamaged), ...describeTrusted(listOf(stored), sample)];
    },
    removeTrust({ ids }) {
      user.store.remove(ids);
      follow();
    },
    listIssuers() {
      const issuers = nameableIssuers(user.trustFor().keys);
      const labels = issuers.map(({ ids: [id = ''], keys }) => ({
        id,
        name: keys[0]?.issuerName,
      }));
      return uniqueBy(labels, ({ id }) => id);
    },
    nameIssuer({ id, name }) {
      const issuer = nameableIssuers(user.trustFor().keys).find(({ ids }) => ids.includes(id));
      for (const each of issuer?.ids ?? []) user.names.set(each, name);
      follow();
    },
  };
}
