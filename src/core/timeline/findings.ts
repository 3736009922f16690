import { CHECK_CODES } from '../model/checkCodes';
import type { Origin } from '../model/evidence';
import { adviceFor, type Check, type CheckState, type Verdict } from '../model/verdict';
import type { Finding, Place, Tone } from './view';

export const TONES: Record<Verdict, Tone> = {
  invalid: 'bad',
  unverifiable: 'warning',
  unsigned: 'neutral',
  'self-consistent': 'warning',
  incomplete: 'warning',
  verified: 'good',
};

export const STATES: CheckState[] = ['fail', 'unchecked', 'missing', 'note', 'pass'];

export function placeOf({ file, start, end, offset }: Origin, at: Check['at'] = offset): Place {
  return { file: file.index, start, end, at };
}

/** Problems first. */
export function findingsOf(checks: readonly (Check & { origin?: Origin })[], record?: Origin): Finding[] {
  return checks
    .map((check): Finding => {
      const { code, state, message, at, origin = record } = check;
      return {
        code,
        title: CHECK_CODES[code].title,
        state,
        message,
        advice: adviceFor(check),
        place: origin && placeOf(origin, at),
      };
    })
    .sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
}
