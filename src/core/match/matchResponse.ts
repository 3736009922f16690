// Compares one file with the digests that receipts carry.
import type { CallOptions } from '../../peer';
import { nameOf, signatureHolds, type Entry } from '../model/evidence';
import type { Inspection } from '../inspection/inspector';
import { labelOf } from '../intake/inputs';
import type { Runner } from '../inspection/pool';
import { InputError } from '../limits';
import type { Candidate } from '../responses/candidates';
import { guessableValue } from '../responses/guessable';
import type { Mismatch } from '../responses/mismatch';
import { RAW_BYTES } from '../responses/textForms';
import { pathOf, type Source } from '../sources/source';
import { capitalised, cite, plural, visible } from '../text/visible';
import { guessableNote } from '../timeline/passages';
import { firstProblem } from '../timeline/rows';
import type { MatchAnswer, MatchedReceipt } from './view';

/** A digest that a receipt carries. */
interface Claim extends Pick<MatchedReceipt, 'index' | 'digest' | 'value' | 'signed'> {
  entry: Entry;
}

export interface Comparison {
  response: Source;
  inspections: readonly Inspection[];
  /** The receipts that the user asked about, where that is not all of them. */
  chosen?: readonly Entry[];
}

/** Lists every receipt concerned: views show the first few. */
export async function matchResponse(
  { response, inspections, chosen }: Comparison,
  runner: Runner,
  options?: CallOptions,
): Promise<MatchAnswer> {
  const claims = inspections.flatMap(({ entries, companions }) => [...entries, ...companions].flatMap(claimsOf));
  const asked = chosen ? claims.filter(({ entry }) => chosen.includes(entry)) : claims;
  const base = { response: labelOf(response), receipts: [], others: [], hasCanonicalForm: false };
  if (asked.length === 0) {
    const unreadable = inspections.flatMap(
      ({ entries }) => entries.find((entry) => !entry.summary || entry.verdict === 'invalid') ?? [],
    );
    const notes = unreadable
      .slice(0, 1)
      .map((entry) => `${capitalised(nameOf(entry))}: ${firstProblem(entry)?.message}`);
    return {
      ...base,
      result: 'no-digest',
      tone: 'neutral',
      headline: 'No receipt here carries a digest to compare it with.',
      notes,
    };
  }
  const compare = async (wanted: readonly Claim[]) => {
    const request = { source: response, wanted: new Set(wanted.map(({ value }) => value)) };
    const found = await runner.run('compare', request, options);
    if (typeof found === 'string') throw new InputError(`${base.response} cannot be compared: ${found}.`);
    return found;
  };
  const { candidates, mismatch } = await compare(asked);
  const matching = (found: readonly Candidate[], among: readonly Claim[]): Claim[] => {
    const digests = new Set(found.filter(({ result }) => result === found[0]?.result).map(({ digest }) => digest));
    return among.filter(({ value }) => digests.has(value)).sort((a, b) => weightOf(b) - weightOf(a));
  };
  const matched = matching(candidates, asked);
  const candidate = candidates.find(({ digest }) => digest === matched[0]?.value);
  if (candidate) return { ...base, ...describeMatch(candidate, matched, inspections) };
  const others = asked.length < claims.length ? matching((await compare(claims)).candidates, claims) : [];
  return { ...base, ...describeMismatch(mismatch as Mismatch, asked, others) };
}

function claimsOf(entry: Entry, index: number): Claim[] {
  const { resultDigest, unsignedResultDigest, argumentsDigest, signing } = entry.summary ?? {};
  const signed = signing === 'signed';
  const claims = [
    {
      digest: 'result' as const,
      value: resultDigest ?? unsignedResultDigest,
      signed: signed && resultDigest !== undefined,
    },
    { digest: 'arguments' as const, value: argumentsDigest, signed },
  ];
  return claims.flatMap(({ value, ...claim }) => (value ? { ...claim, value, entry, index } : []));
}

export function isProof({ digest, signed, verdict }: Pick<MatchedReceipt, 'digest' | 'signed' | 'verdict'>): boolean {
  return digest === 'result' && signed && verdict === 'verified';
}

/** An invalid receipt is never hidden behind a good one. */
function weightOf({ entry, digest, signed }: Claim): number {
  const { verdict } = entry;
  return verdict === 'invalid'
    ? 5
    : isProof({ digest, signed, verdict })
      ? 4
      : Number(digest === 'result') * 2 + Number(signatureHolds(entry));
}

function describeMatch(candidate: Candidate, claims: Claim[], inspections: readonly Inspection[]) {
  const { result, form, caveat, digest } = candidate;
  const receipts = claims.map(receiptOf);
  const best = receipts[0] as MatchedReceipt;
  const what = best.digest === 'arguments' ? 'arguments' : 'response';
  const whose = `${nameOf((claims[0] as Claim).entry)}${receipts.length > 1 ? ` and ${plural(receipts.length - 1, 'other')}` : ''}`;
  const finding = {
    match: `This file holds the ${what} whose digest is in ${whose}.`,
    'part-match': `A part of this file is the ${what} whose digest is in ${whose}.`,
    ambiguous: `This file matches the ${what} digest in ${whose} only if something in it is lost.`,
  }[result];
  const standing = !best.signed
    ? 'That digest is not signed, so it proves nothing.'
    : best.verdict === 'verified'
      ? 'The receipt is verified.'
      : `But the receipt is ${best.verdict === 'self-consistent' ? 'only ' : ''}${best.verdict}.`;
  const guessed = guessableValue(digest);
  const around = inspections.find(({ entries }) => entries.includes((claims[0] as Claim).entry));
  const notes = [
    caveat,
    what === 'arguments' && 'These are the call’s arguments. They say nothing of its response.',
    guessed && guessableNote(guessed),
    best.verdict === 'verified' &&
      around &&
      around.verdict !== 'verified' &&
      `The file around the receipt is ${around.verdict}. Verify it to see why.`,
  ].filter((note) => typeof note === 'string');
  const tone = best.verdict === 'invalid' ? 'bad' : result === 'match' && isProof(best) ? 'good' : 'warning';
  return { result, tone, headline: `${finding} ${standing}`, form, digest, notes, receipts } as const;
}

function describeMismatch({ digest, form, causes }: Mismatch, asked: readonly Claim[], others: readonly Claim[]) {
  const results = asked.filter((claim) => claim.digest === 'result');
  const [only] = results;
  const found = { form, digest, others: others.map(receiptOf), hasCanonicalForm: form !== RAW_BYTES };
  if (!only) {
    const headline = 'No receipt here carries a result digest, and this file is not the arguments of any.';
    return {
      ...found,
      result: 'no-digest',
      tone: 'neutral',
      headline,
      notes: causes,
      receipts: asked.map(receiptOf),
    } as const;
  }
  const guessed = results.length === 1 ? guessableValue(only.value) : undefined;
  const elsewhere = others[0]
    ? ` It does match ${nameOf(others[0].entry)}, a call of ${cite(others[0].entry.summary?.call.title)}.`
    : '';
  const headline =
    results.length === 1
      ? `This file is not the response whose digest is in ${nameOf(only.entry)}.${elsewhere}`
      : `This file matches none of the ${plural(results.length, 'result digest')} here.${elsewhere}`;
  const notes = guessed ? [guessableNote(guessed), ...causes] : causes;
  return { ...found, result: 'mismatch', tone: 'bad', headline, notes, receipts: results.map(receiptOf) } as const;
}

function receiptOf({ entry, ...claim }: Claim): MatchedReceipt {
  const { summary, verdict, file } = entry;
  const untrusted =
    verdict === 'self-consistent' ? 'Its key came with the evidence, and you have not trusted it.' : undefined;
  return {
    ...claim,
    title: capitalised(nameOf(entry)),
    tool: summary && visible(summary.call.title, 120),
    time: summary?.issuedAt,
    verdict,
    problem: firstProblem(entry)?.message ?? untrusted,
    path: pathOf(file.source),
    row: entry.id,
  };
}
