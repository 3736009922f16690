// Writes a JSON value in a given style, and hashes it.
import { createHash } from 'node:crypto';
import { getOrAdd } from '../collections';
import { NUMBERS, ORDERS, type Dialect } from '../json/canonical';
import { fillFrame, hasSpellings, type Frame } from '../json/frame';
import { sortFrame } from '../json/sortFrame';
import type { SpelledNumber } from '../json/value';
import { visible } from '../text/visible';

/** One way that a producer may have written a value. */
export interface JsonForm {
  /** Completes "hashed as …". */
  name: string;
  digest: string;
  /** What the file shows and this form does not, as a sentence. */
  loss?: string;
  /** For a form that is not canonical: what its producer should hash instead, as a sentence. */
  fix?: string;
}

export type MemberOrder = keyof typeof ORDERS;

/** A JSON value, with its members in whichever order is asked for. */
export class FramedValue {
  readonly hasDuplicates: boolean;
  /** Whether sorting by code point differs from RFC 8785's sorting by UTF-16 unit. */
  readonly ordersDiffer: boolean;
  private readonly frames = new Map<MemberOrder, Frame>();

  /** `around` is the value that this one is a member of. Throws a `JsonError` past a limit. */
  constructor(
    readonly frame: Frame,
    around?: FramedValue,
  ) {
    const sorted = sortFrame(frame, ORDERS.utf16);
    this.hasDuplicates = sorted.hasDuplicates || Boolean(around?.hasDuplicates);
    this.ordersDiffer = sorted.ordersDiffer;
    this.frames.set('utf16', sorted.frame);
    if (!sorted.hasDuplicates) this.frames.set('asWritten', frame);
    if (!sorted.ordersDiffer) this.frames.set('codePoint', sorted.frame);
  }

  inOrder(order: MemberOrder): Frame {
    // JavaScript departs from sorted order only for names like integers.
    if (order === 'javascript' && !/[{,]"\d+":/.test(this.frame)) return this.inOrder('utf16');
    return getOrAdd(this.frames, order, () => sortFrame(this.frame, ORDERS[order]).frame);
  }
}

export const RFC_8785 = 'canonical JSON (RFC 8785)';
export const REPEATED_MEMBER = 'The file repeats a member name, and only the last such member was hashed.';

/** Likeliest first: most agents are written in Python. */
const NUMBER_STYLES = [
  { numbers: NUMBERS.python, trait: 'Python’s numbers' },
  { numbers: NUMBERS.ecmascript, trait: 'exact big integers' },
  { numbers: NUMBERS.mixed, trait: 'Python’s fractions' },
  { numbers: NUMBERS.rounded, trait: undefined },
];

/** RFC 8785, and the near relatives that the formats' own libraries write. */
export function* canonicalForms(value: FramedValue): Generator<JsonForm> {
  for (const order of value.ordersDiffer ? (['utf16', 'codePoint'] as const) : (['utf16'] as const)) {
    const frame = value.inOrder(order);
    for (const { numbers, trait } of NUMBER_STYLES) {
      const { digest, isStandard, loss } = hashFrame(frame, value, numbers);
      const traits = [!isStandard && trait, order === 'codePoint' && 'members in code-point order'].filter(Boolean);
      const name = traits.length > 0 ? `canonical JSON with ${traits.join(' and ')}` : RFC_8785;
      yield { name, digest, loss };
      if (!hasSpellings(frame)) break;
    }
  }
}

export interface FilledFrame {
  /** Whether its numbers came out as RFC 8785 has them. */
  isStandard: boolean;
  loss?: string;
}

/** Writes the numbers of one of the value's frames, and passes on the text in pieces. */
export function writeFrame(
  frame: Frame,
  { hasDuplicates }: FramedValue,
  numbers: Dialect['number'],
  write: (piece: string) => unknown,
): FilledFrame {
  let isStandard = true;
  let loss = hasDuplicates ? REPEATED_MEMBER : undefined;
  const writeAndWatch = (number: SpelledNumber): string => {
    const written = numbers(number);
    isStandard &&= numbers === NUMBERS.rounded || written === NUMBERS.rounded(number);
    if (!loss && written !== number.text && number.rounds) {
      loss = `The file has ${visible(number.text, 40)}, which was hashed as ${written}.`;
    }
    return written;
  };
  for (const piece of fillFrame(frame, writeAndWatch)) write(piece);
  return { isStandard, loss };
}

export function hashFrame(
  frame: Frame,
  value: FramedValue,
  numbers: Dialect['number'],
): FilledFrame & { digest: string } {
  const hash = createHash('sha256');
  return { ...writeFrame(frame, value, numbers, (piece) => hash.update(piece)), digest: hash.digest('hex') };
}
