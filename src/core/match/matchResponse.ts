// Compares one file with the digests that receipts carry, or with a digest that the user gave.
import { uniqueBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import type { Runner } from '../inspection/pool';
import { labelOf } from '../intake/inputs';
import { InputError } from '../limits';
import { signatureHolds, type Entry } from '../model/evidence';
import type { CallOptions } from '../../peer';
import type { HashedResponse, WantedDigests } from '../responses/compare';
import { claimsOf, DigestIndex, type Pairing } from '../responses/digestIndex';
import type { Mismatch } from '../responses/mismatch';
import type { Source } from '../sources/source';
import { answerMatch, answerMismatch, answerNoDigest, answerOnDigest, type Statement } from './wording';
import { ReceiptLister } from './receiptLister';
import type { MatchAnswer, MatchedReceipt } from './matchView';

export interface Against {
  inspections: readonly Inspection[];
  /** The receipts that the user asked about, where that is not all of them. */
  chosen?: readonly Entry[];
  /** Stands in for the receipts. */
  digest?: string;
}

export type Hasher = (wanted: WantedDigests) => Promise<HashedResponse>;

export function hasherOf(source: Source, runner: Runner, options?: CallOptions): Hasher {
  return async (wanted) => {
    const hashed = await runner.run('compare', { source, wanted }, options);
    if (typeof hashed === 'string') throw new InputError(`${labelOf(source)} cannot be compared: ${hashed}.`);
    return hashed;
  };
}

const TONE_OF = { proved: 'good', disproved: 'bad', open: 'warning' } as const;

/** Lists up to `limit` receipts. `concerned` gives all that bind the file or, if none does, that it was compared with. */
export async function matchResponse(
  response: string,
  { inspections, chosen, digest }: Against,
  hash: Hasher,
  limit: number,
): Promise<{ answer: MatchAnswer; concerned(): MatchedReceipt[] }> {
  const lister = new ReceiptLister(inspections);
  const statement = digest
    ? answerOnDigest(digest, await hash(new Map([[digest, 'result']])))
    : await compareWithReceipts(inspections, chosen, hash, lister);
  const { receipts = [], others = [], compared = receipts, hasCanonicalForm = false, ...said } = statement;
  const isSpoilt = said.result === 'no-digest' && inspections.some(({ verdict }) => verdict === 'invalid');
  const answer: MatchAnswer = {
    ...said,
    standing: isSpoilt ? 'disproved' : said.standing,
    response,
    tone: said.result === 'no-digest' ? 'neutral' : TONE_OF[said.standing],
    receipts: lister.list(receipts, limit),
    others: lister.list(others, limit),
    suggested: said.result === 'mismatch' ? [] : lister.remediesFor(receipts[0]),
    hasCanonicalForm,
  };
  return { answer, concerned: () => lister.list(compared, Infinity).shown };
}

async function compareWithReceipts(
  inspections: readonly Inspection[],
  chosen: readonly Entry[] | undefined,
  hash: Hasher,
  lister: ReceiptLister,
): Promise<Statement> {
  const entries = inspections.flatMap(({ entries, companions }) => [...entries, ...companions]);
  // One receipt may be open twice, or lie in two files. Copies differ only if the checks tell them apart.
  const all = new DigestIndex(uniqueBy(entries, (entry) => lister.identityOf(entry)).flatMap(claimsOf));
  const asked = chosen ? new DigestIndex(chosen.flatMap(claimsOf)) : all;
  if (all.claims.length === 0) return answerNoDigest(inspections);
  const { candidates, mismatch } = await hash(asked.wanted);
  const best = (index: DigestIndex): Pairing[] => {
    const pairings = index.pair(candidates);
    const weighed = pairings.filter(({ candidate }) => candidate.result === pairings[0]?.candidate.result);
    return weighed.sort((a, b) => weightOf(b, lister) - weightOf(a, lister));
  };
  const [first, ...rest] = best(asked);
  if (first) return answerMatch(first, rest, lister);
  return answerMismatch(mismatch as Mismatch, asked.claims, best(all), chosen !== undefined);
}

/** An invalid receipt is never hidden behind a good one. */
function weightOf({ claim }: Pairing, lister: ReceiptLister): number {
  if (claim.entry.verdict === 'invalid') return 5;
  return lister.proves(claim) ? 4 : Number(claim.kind === 'result') * 2 + Number(signatureHolds(claim.entry));
}
