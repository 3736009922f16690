// What the match panel draws. Every string is finished, yet may hold text from the evidence.
import type { Verdict } from '../model/verdict';
import type { DigestKind } from '../responses/compare';
import type { Nonconformance } from '../responses/conformance';
import type { Action, Tone } from '../timeline/view';

export type MatchResult = 'match' | 'part-match' | 'ambiguous' | 'mismatch' | 'no-digest';

export interface MatchedReceipt {
  /** Which of the compared bodies of evidence holds it, and its position among that one's receipts, both from 0. */
  body: number;
  index: number;
  row: string;
  /** Such as "Receipt 3 of pack.json". */
  title: string;
  tool?: string;
  time?: number;
  verdict: Verdict;
  /** Why it is not `verified`, or what is wrong with the pack that holds it. */
  problem?: string;
  isSealBroken: boolean;
  digest: DigestKind;
  /** The digest that it carries. */
  value: string;
  signed: boolean;
}

export interface ReceiptList {
  /** The first of them, as many as were asked for. */
  shown: MatchedReceipt[];
  count: number;
}

export interface MatchAnswer {
  result: MatchResult;
  /** `proved` takes a whole match to the signed result digest of a verified receipt. */
  standing: 'proved' | 'disproved' | 'open';
  tone: Tone;
  /** The file that was hashed. */
  response: string;
  headline: string;
  /** How the file was hashed, and what came out. */
  form?: string;
  digest?: string;
  /** The digest that the user gave in place of a receipt. */
  given?: string;
  /** What is not covered, what was ruled out, a guessable digest. */
  notes: string[];
  /** Where the producer's form is not the one that it should have hashed. */
  nonconformance?: Nonconformance;
  /** The receipts that bind the file or, after a mismatch, the only one that it could have belonged to. */
  receipts: ReceiptList;
  /** After a mismatch with the chosen receipt: other receipts that do bind the file. */
  others: ReceiptList;
  /** What would let the first receipt be verified. */
  suggested: Action[];
  hasCanonicalForm: boolean;
}

/** The panel shows an answer only while it is true of the files. In between it is `working`. */
export type MatchState =
  { state: 'done'; answer: MatchAnswer; isUnsaved: boolean } | { state: 'working' | 'failed'; text: string };
