import { CHECK_CODES, type CheckCode } from './checkCodes';
import type { JsonPath } from '../json/value';

/** Worst first: the whole takes the first of these that any of its parts has. No single receipt is `incomplete`. */
export const VERDICTS = ['invalid', 'unverifiable', 'unsigned', 'self-consistent', 'incomplete', 'verified'] as const;
export type Verdict = (typeof VERDICTS)[number];

/** A `pass` or a `note` never changes a verdict. */
export type CheckState = 'pass' | 'fail' | 'unchecked' | 'missing' | 'note';

const AT_BEST: Record<CheckState, Verdict> = {
  fail: 'invalid',
  unchecked: 'unverifiable',
  missing: 'incomplete',
  note: 'verified',
  pass: 'verified',
};

export interface Check {
  code: CheckCode;
  state: CheckState;
  /** One plain sentence. Text from the evidence enters it only through `cite` or `visible`. */
  message: string;
  /** The member concerned, or an offset into the record's text. */
  at?: JsonPath | number;
  /** What to do next, where that is more particular than the code's own advice. */
  advice?: string;
}

function inState(state: CheckState) {
  return (code: CheckCode, message: string, at?: Check['at'], advice?: string): Check => ({
    code,
    state,
    message,
    at,
    advice,
  });
}

export const pass = inState('pass');
export const fail = inState('fail');
export const unchecked = inState('unchecked');
export const missing = inState('missing');
export const note = inState('note');

export function isProblem({ state }: Check): boolean {
  return AT_BEST[state] !== 'verified';
}

export function adviceFor(check: Check): string | undefined {
  return check.advice ?? (isProblem(check) ? CHECK_CODES[check.code].advice : undefined);
}

export function worse(a: Verdict, b: Verdict): Verdict {
  return VERDICTS.indexOf(a) <= VERDICTS.indexOf(b) ? a : b;
}

/** `atBest` is what the signer's standing allows when every check holds. */
export function verdictOf(checks: readonly Check[], atBest: Verdict): Verdict {
  return checks.reduce((verdict, { state }) => worse(verdict, AT_BEST[state]), atBest);
}
