import { sha256Hex } from '../bytes';
import { NUMBERS, ORDERS, ordersDiffer, writeJson, type Dialect } from '../json/canonical';
import type { JsonDocument } from '../json/parse';
import type { Json, SpelledNumber } from '../json/value';
import { visible } from '../text/visible';

/** One way that a producer may have written a value. */
export interface JsonForm {
  name: string;
  text: string;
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

/** Canonical JSON escapes control characters, so one can stand in for a number. */
const GAP = '\0';

/** The canonical forms of a document's value, or of a part of it. Forms that come out the same are written once. */
export function* jsonForms(value: Json, document: JsonDocument): Generator<JsonForm> {
  yield* formsInOrder(value, document, ORDERS.utf16);
  if (ordersDiffer(value)) yield* formsInOrder(value, document, ORDERS.codePoint, 'members in code-point order');
}

/** Walks the value once, leaving gaps for the numbers on which dialects disagree. */
function* formsInOrder(
  value: Json,
  document: JsonDocument,
  order: Dialect['order'],
  orderTrait?: string,
): Generator<JsonForm> {
  const numbers: SpelledNumber[] = [];
  const leaveGap = (number: SpelledNumber) => (numbers.push(number), GAP);
  const frame = writeJson(value, { number: leaveGap, order }, document.hasEscapes);
  const tried: string[][] = [];
  for (const { write, trait } of NUMBER_STYLES) {
    const written = numbers.map(write);
    if (tried.some((earlier) => earlier.every((text, index) => text === written[index]))) continue;
    tried.push(written);
    const text = fillGaps(frame, written);
    const isStandard = !trait || numbers.every((number, index) => NUMBERS.rounded(number) === written[index]);
    const traits = [isStandard ? undefined : trait, orderTrait].filter(Boolean).join(' and ');
    const name = traits ? `canonical JSON with ${traits}` : 'canonical JSON (RFC 8785)';
    yield { name, text, digest: sha256Hex(text), loss: lossIn(document, numbers, written) };
  }
}

function fillGaps(frame: string, numbers: string[]): string {
  let next = 0;
  return frame.replace(/\0/g, () => numbers[next++] as string);
}

function lossIn(document: JsonDocument, numbers: SpelledNumber[], written: string[]): string | undefined {
  if (document.hasDuplicates) return 'The file repeats a member name, and only the last such member was hashed.';
  const index = numbers.findIndex((number, at) => number.text !== written[at] && number.rounds);
  const rounded = numbers[index];
  return rounded && `The file has ${visible(rounded.text, 40)}, which was hashed as ${written[index]}.`;
}
