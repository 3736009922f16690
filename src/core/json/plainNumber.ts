// A quick test for the numbers that every writer gives back as they are. To parse and print each one instead would
// take most of the time for a response of embeddings.
import { EXACT_DIGITS } from './value';

const MOST_DIGITS = 17;
const HIGH_DIGITS = 9;
/** Each is exact as a double. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** Where the number that starts here ends, if it is certainly plain. Otherwise -1, which says nothing about it. */
export function endOfPlainNumber(text: string, start: number): number {
  const first = text.charCodeAt(start) === 0x2d ? start + 1 : start;
  let [high, low, digits, point] = [0, 0, 0, -1];
  let at = first;
  for (let code; (code = text.charCodeAt(at)) >= 0x2e && code <= 0x39; at++) {
    if (code === 0x2e && point < 0) point = at;
    else if (code < 0x30 || digits === MOST_DIGITS) return -1;
    else if (digits === 0 && code === 0x30) continue;
    else if (++digits <= HIGH_DIGITS) high = high * 10 + (code - 0x30);
    else low = low * 10 + (code - 0x30);
  }
  const wholeLength = (point < 0 ? at : point) - first;
  const hasExponent = (text.charCodeAt(at) | 0x20) === 0x65;
  if (wholeLength === 0 || hasExponent || (wholeLength > 1 && text.charCodeAt(first) === 0x30)) return -1;
  if (point < 0) return digits <= EXACT_DIGITS && (digits > 0 || first === start) ? at : -1;
  const places = at - point - 1;
  // Python writes an exponent below 0.0001.
  if (places === 0 || text.charCodeAt(at - 1) === 0x30 || places - digits > 3) return -1;
  if (digits <= EXACT_DIGITS) return at;
  return isShortest(high * (POWERS_OF_TEN[digits - HIGH_DIGITS] as number), low, POWERS_OF_TEN[places] as number)
    ? at
    : -1;
}

const bits = new DataView(new ArrayBuffer(8));

/**
 * Whether (high + low) / scale is how its nearest double is printed: it is the decimal of its length that lies nearest
 * to that double, and no shorter one rounds to it. Distances are in units of the last digit. A close call gives false.
 */
function isShortest(high: number, low: number, scale: number): boolean {
  const estimate = (high + low) / scale;
  const product = estimate * scale;
  const estimateError = high - product + low - roundingOf(estimate, scale, product);
  const double = estimate + estimateError / scale;
  const error = estimateError - (double - estimate) * scale;
  bits.setFloat64(0, double);
  const upper = bits.getUint32(0);
  // Doubles lie twice as close below a power of two as above it.
  if ((upper & 0xfffff) === 0) return false;
  bits.setUint32(0, (upper & 0x7ff00000) - (53 << 20));
  bits.setUint32(4, 0);
  const halfStep = bits.getFloat64(0) * scale;
  const aboveShorter = (low % 10) - error;
  return (
    Math.abs(error) < 0.999 * Math.min(0.5, halfStep) && Math.min(aboveShorter, 10 - aboveShorter) > 1.001 * halfStep
  );
}

/** Exactly what rounding took from the product of two doubles, by Dekker's method. */
function roundingOf(a: number, b: number, product: number): number {
  const aHigh = upperHalfOf(a);
  const bHigh = upperHalfOf(b);
  return aHigh * bHigh - product + aHigh * (b - bHigh) + (a - aHigh) * bHigh + (a - aHigh) * (b - bHigh);
}

function upperHalfOf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
