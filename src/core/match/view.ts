// What the match panel draws. Every string is finished, yet may hold text from the evidence.
import type { Verdict } from '../model/verdict';
import type { Tone } from '../timeline/view';

export type MatchResult = 'match' | 'part-match' | 'ambiguous' | 'mismatch' | 'no-digest';

export interface MatchedReceipt {
  /** Its position among the receipts, from 0. */
  index: number;
  /** Such as "Receipt 3 of pack.json". */
  title: string;
  tool?: string;
  time?: number;
  verdict: Verdict;
  /** Why it is not `verified`. */
  problem?: string;
  digest: 'result' | 'arguments';
  /** The digest that it carries. */
  value: string;
  signed: boolean;
  /** The file that holds it, where that is on disk. */
  path?: string;
  row: string;
}

export interface MatchAnswer {
  result: MatchResult;
  tone: Tone;
  /** The file that was hashed. */
  response: string;
  headline: string;
  /** How the file was hashed, and what came out. */
  form?: string;
  digest?: string;
  /** What is not covered, likely causes of a mismatch, a guessable digest. */
  notes: string[];
  /** The receipts that bind the file or, after a mismatch, those that it was compared with. The first few. */
  receipts: MatchedReceipt[];
  /** After a mismatch with the chosen receipt: other receipts that do bind the file. */
  others: MatchedReceipt[];
  hasCanonicalForm: boolean;
}
