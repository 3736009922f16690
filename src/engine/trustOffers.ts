import { groupBy } from '../core/collections';
import type { Inspection, Trust } from '../core/inspection/inspector';
import { InputError } from '../core/limits';
import { isWithdrawn, type PublicKey } from '../core/keys/key';
import { isProblem } from '../core/model/verdict';
import type { Evidence, OfferedEntry, TrustOffer } from '../protocol';
import { describeTrusted } from './trustEntries';
import { idOf, listOf, textOfStored, type Trusted } from './trustStore';
import type { UserTrust } from './userTrust';

/** The timeline in which an offer is made. It has no inspection while it has no verdict. */
export interface Occasion {
  evidence?: Evidence;
  inspection?: Inspection;
}

/** Shows what would be trusted, and stores exactly what was shown. */
export class TrustOffers {
  private readonly offers = new Map<number, Trusted[]>();
  private lastOffer = 0;

  constructor(private readonly user: UserTrust) {}

  offer(trust: Trust, { evidence, inspection }: Occasion): TrustOffer {
    const { sample } = this.user;
    const offered = listOf(trust);
    this.offers.delete(this.lastOffer - 8);
    this.offers.set(++this.lastOffer, offered);

    const held = listOf(this.user.trustFor(evidence));
    const [heldIds, heldTexts] = [new Set(held.map(idOf)), new Set(held.map(textOfStored))];
    const withNews = new Set(offered.filter((trusted) => !heldTexts.has(textOfStored(trusted))).map(idOf));
    const signed = inspection && new Set(signersIn(inspection).map((signer) => signer?.key?.fingerprint));
    const entries = describeTrusted(offered, sample).map((entry): OfferedEntry => ({
      ...entry,
      novelty: !heldIds.has(entry.id) ? 'new' : withNews.has(entry.id) ? 'update' : 'none',
      hasSigned: entry.kind === 'key' ? signed?.has(entry.id) : undefined,
    }));
    const isInSample = evidence !== undefined && sample.isOwnTimeline(evidence);
    return {
      offer: this.lastOffer,
      entries,
      isInSample,
      isPartial: trust.keys.some(({ isFromOnePage }) => isFromOnePage),
    };
  }

  accept(offer: number, ids: readonly string[]): void {
    const [entries, chosen] = [this.offers.get(offer), new Set(ids)];
    if (!entries) throw new InputError('That choice has lapsed. Start again.');
    const storable = entries.filter((entry) => chosen.has(idOf(entry)) && !this.user.sample.includes(entry));
    // A revocation is written first, so that a crash cannot leave the key trusted without it.
    const isLenient = (entry: Trusted): number => Number(entry.kind !== 'key' || !isWithdrawn(entry.key));
    this.user.store.add(storable.sort((a, b) => isLenient(a) - isLenient(b)));
  }
}

function signersIn({ entries, sealers }: Inspection) {
  return [...new Set([...entries.map(({ signer }) => signer), ...sealers])];
}

/** The keys that signed this evidence and came with it, with all that the evidence says of them. */
export function carriedSigners(inspection: Inspection): PublicKey[] {
  const usable = signersIn(inspection).flatMap((signer) => {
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
