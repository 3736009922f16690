import { createHash } from 'node:crypto';
import { NUMBERS, ORDERS, type Dialect } from '../json/canonical';
import { fillFrame, frameJson, hasSpellings, type Frame, type FramedDocument } from '../json/frame';
import type { SpelledNumber } from '../json/value';
import { visible } from '../text/visible';

/** One way that a producer may have written a value. */
export interface JsonForm {
  name: string;
  digest: string;
  /** What the file shows and this form does not, as a sentence. */
  loss?: string;
}

/** Likeliest first: Asqav's hook and server are written in Python. */
const NUMBER_STYLES = [
  { write: NUMBERS.python, trait: 'Python’s numbers' },
  { write: NUMBERS.ecmascript, trait: 'exact big integers' },
  { write: NUMBERS.mixed, trait: 'Python’s fractions' },
  { write: NUMBERS.rounded, trait: undefined },
];

export function likeliestText({ frame }: FramedDocument): string {
  return [...fillFrame(frame, NUMBERS.python)].join('');
}

/** The canonical forms of a document, or of the part of it that `pick` gives. */
export function* jsonForms(
  document: FramedDocument,
  pick = ({ frame }: FramedDocument): Frame => frame,
): Generator<JsonForm> {
  yield* formsOf(pick(document), document);
  const reordered = document.ordersDiffer && frameJson(document.text, ORDERS.codePoint);
  if (reordered) yield* formsOf(pick(reordered), document, 'members in code-point order');
}

function* formsOf(frame: Frame, { hasDuplicates }: FramedDocument, orderTrait?: string): Generator<JsonForm> {
  for (const { write, trait } of NUMBER_STYLES) {
    const { digest, isStandard, rounding } = digestInStyle(frame, write);
    const traits = [isStandard ? undefined : trait, orderTrait].filter(Boolean).join(' and ');
    const name = traits ? `canonical JSON with ${traits}` : 'canonical JSON (RFC 8785)';
    const loss = hasDuplicates ? 'The file repeats a member name, and only the last such member was hashed.' : rounding;
    yield { name, digest, loss };
    if (!hasSpellings(frame)) return;
  }
}

function digestInStyle(
  frame: Frame,
  write: Dialect['number'],
): { digest: string; isStandard: boolean; rounding?: string } {
  let isStandard = true;
  let rounding: string | undefined;
  const writeAndWatch = (number: SpelledNumber): string => {
    const written = write(number);
    isStandard &&= write === NUMBERS.rounded || written === NUMBERS.rounded(number);
    if (!rounding && written !== number.text && number.rounds) {
      rounding = `The file has ${visible(number.text, 40)}, which was hashed as ${written}.`;
    }
    return written;
  };
  const hash = createHash('sha256');
  for (const piece of fillFrame(frame, writeAndWatch)) hash.update(piece);
  return { digest: hash.digest('hex'), isStandard, rounding };
}
