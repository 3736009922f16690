// Puts the outcome of a comparison into words.
import type { Inspection } from '../inspection/inspector';
import { nameOf } from '../model/evidence';
import type { Candidate } from '../responses/candidates';
import type { HashedResponse } from '../responses/compare';
import { nonconformanceOf } from '../responses/conformance';
import type { DigestClaim, Pairing } from '../responses/digestIndex';
import { guessableValue } from '../responses/guessable';
import type { Mismatch } from '../responses/mismatch';
import { RAW_BYTES } from '../responses/textForms';
import { capitalised, cite, plural } from '../text/visible';
import { guessableNote } from '../timeline/passages';
import { firstProblem } from '../timeline/rows';
import type { ReceiptLister } from './receiptLister';
import type { MatchAnswer, MatchedReceipt } from './matchView';

type Said = 'result' | 'standing' | 'headline' | 'notes' | 'form' | 'digest' | 'given' | 'nonconformance';

export interface Statement extends Pick<MatchAnswer, Said> {
  receipts?: readonly DigestClaim[];
  others?: readonly DigestClaim[];
  /** After a mismatch: all that the file was compared with. */
  compared?: readonly DigestClaim[];
  hasCanonicalForm?: boolean;
}

export function answerNoDigest(inspections: readonly Inspection[]): Statement {
  const spoilt = inspections
    .flatMap(({ entries }) => entries)
    .find(({ summary, verdict }) => !summary || verdict === 'invalid');
  return {
    result: 'no-digest',
    standing: 'open',
    headline: 'No receipt here carries a digest to compare it with.',
    notes: spoilt ? [`${capitalised(nameOf(spoilt))}: ${firstProblem(spoilt)?.message}`] : [],
  };
}

export function answerMatch({ claim, candidate }: Pairing, rest: readonly Pairing[], lister: ReceiptLister): Statement {
  const { result, form, digest } = candidate;
  const { entry, kind } = claim;
  const receipt = lister.describe(claim);
  const what = kind === 'arguments' ? 'arguments' : 'response';
  const sharing = rest.filter((other) => other.claim.digest === digest).length;
  const whose = nameOf(entry) + (sharing > 0 ? ` and ${plural(sharing, 'other')}` : '');
  const finding = {
    match: `This file holds the ${what} whose digest is in ${whose}.`,
    'part-match': `A part of this file is the ${what} whose digest is in ${whose}.`,
    ambiguous: `This file matches the ${what} digest in ${whose} only if something in it is lost.`,
  }[result];
  const notes = notesOn(candidate);
  if (kind === 'arguments') notes.push('These are the call’s arguments. They say nothing of its response.');
  const around = lister.inspectionOf(entry).verdict;
  if (entry.verdict === 'verified' && around !== 'verified' && !receipt.isSealBroken)
    notes.push(`The evidence around the receipt is ${around}. Verify it to see why.`);
  return {
    result,
    standing:
      entry.verdict === 'invalid' ? 'disproved' : result === 'match' && lister.proves(claim) ? 'proved' : 'open',
    headline: `${finding} ${standingOf(receipt)}`,
    form,
    digest,
    notes,
    nonconformance: nonconformanceOf(candidate, entry, kind),
    receipts: [claim, ...rest.map((other) => other.claim)],
  };
}

function standingOf({ signed, verdict, isSealBroken }: MatchedReceipt): string {
  if (verdict === 'invalid') return 'But the receipt is invalid, so its digest proves nothing.';
  if (!signed) return 'That digest is not signed, so it proves nothing.';
  if (isSealBroken) return 'But the seal of the pack that holds the receipt is broken.';
  if (verdict === 'verified') return 'The receipt is verified.';
  return `But the receipt is ${verdict === 'self-consistent' ? 'only ' : ''}${verdict}.`;
}

function notesOn({ caveat, digest }: Pick<Candidate, 'caveat' | 'digest'>): string[] {
  const guessed = guessableValue(digest);
  return [caveat, guessed && guessableNote(guessed)].filter((note) => note !== undefined);
}

function hashedAs({ digest, form }: Mismatch) {
  return { digest, form, hasCanonicalForm: form !== RAW_BYTES };
}

function untested({ findings, redaction }: Mismatch): string[] {
  return redaction ? [...findings, redaction] : findings;
}

/** `elsewhere` are the receipts that the file does match, where the user chose another. */
export function answerMismatch(
  mismatch: Mismatch,
  asked: readonly DigestClaim[],
  elsewhere: readonly Pairing[],
  isChosen: boolean,
): Statement {
  const results = asked.filter(({ kind }) => kind === 'result');
  const compared = results.length > 0 ? results : asked;
  // Among several receipts, nothing says which one the file was meant for.
  const only = compared.length === 1 ? compared[0] : undefined;
  const others = elsewhere.map(({ claim }) => claim);
  const [other] = elsewhere;
  const instead = other
    ? ` It ${other.candidate.result === 'match' ? 'does match' : 'partly matches'} ${nameOf(other.claim.entry)}, a call of ${cite(other.claim.entry.summary?.call.title)}.`
    : '';
  const found = {
    ...hashedAs(mismatch),
    notes: other ? [] : [...untested(mismatch), ...(only ? notesOn(only) : [])],
    receipts: only ? [only] : [],
    others,
    compared,
  };
  if (results.length === 0) {
    const headline = isChosen
      ? 'This call has no result digest, and this file is not its arguments.'
      : 'No receipt here carries a result digest, and this file is not the arguments of any.';
    return { ...found, result: 'no-digest', standing: 'open', headline: headline + instead, notes: [] };
  }
  const headline = only
    ? `This file is not the response whose digest is in ${nameOf(only.entry)}.`
    : `This file matches none of the ${plural(results.length, 'result digest')} here.`;
  return { ...found, result: 'mismatch', standing: 'disproved', headline: headline + instead };
}

export function answerOnDigest(given: string, { candidates, mismatch }: HashedResponse): Statement {
  const candidate = candidates.find(({ digest }) => digest === given);
  if (!candidate) {
    const notes = [...untested(mismatch as Mismatch), ...notesOn({ digest: given })];
    const headline = 'This file does not have the digest that you gave.';
    return { ...hashedAs(mismatch as Mismatch), result: 'mismatch', standing: 'disproved', headline, notes, given };
  }
  const { result, form, fix } = candidate;
  const finding = {
    match: 'This file has the digest that you gave.',
    'part-match': 'A part of this file has the digest that you gave.',
    ambiguous: 'This file has the digest that you gave only if something in it is lost.',
  }[result];
  return {
    result,
    standing: 'open',
    headline: `${finding} No receipt was checked, so nothing shows who made that digest.`,
    form,
    digest: given,
    given,
    notes: notesOn(candidate),
    nonconformance: fix
      ? { finding: 'That form does not conform to a format that asks for RFC 8785.', fix }
      : undefined,
  };
}
