// The bytes that a conforming producer hashes.
import { sha256Hex } from '../bytes';
import { uniqueBy } from '../collections';
import { NUMBERS } from '../json/canonical';
import { fillFrame } from '../json/frame';
import { InputError } from '../limits';
import type { Source } from '../sources/source';
import { fitsAsString } from './causes';
import { readContent } from './content';
import { canonicalForms, hashFrame, RFC_8785, type FramedValue } from './jsonForms';
import { JSON_STRING, RAW_BYTES } from './textForms';

/** The exact text behind a mismatch's digest. Undefined for raw bytes. */
export function canonicalText(source: Source): string | undefined {
  const content = readContent(source);
  if (content.kind !== 'text') return undefined;
  if (content.document) return [...fillFrame(content.document.inOrder('utf16'), NUMBERS.python)].join('');
  return fitsAsString(content.text) ? JSON.stringify(content.bytes.toString()) : undefined;
}

export interface ConformingDigest {
  digest: string;
  /** Completes "hashed as …". */
  form: string;
  /** What the file shows and the digest does not cover, as a sentence. */
  loss?: string;
  /** The digests of the other canonical forms that match this file as a whole. */
  variants: { form: string; digest: string }[];
  /** The text that was hashed, in pieces. Absent for raw bytes. */
  text?: Iterable<string>;
}

/** JSON is written by RFC 8785, other text is a JSON string, and anything else can only be its bytes. */
export function conformingDigest(source: Source): ConformingDigest {
  const content = readContent(source);
  if (content.limit) throw new InputError(content.limit);
  if (content.kind === 'binary') return { digest: content.digest, form: RAW_BYTES, variants: [] };
  if (content.kind !== 'text' || !(content.document ?? fitsAsString(content.text)))
    throw new InputError('it is past the limit for writing text as a JSON string');
  if (!content.document) {
    const text = JSON.stringify(content.text);
    return { digest: sha256Hex(text), form: JSON_STRING, variants: [], text: [text] };
  }
  return digestOfValue(content.document);
}

function digestOfValue(value: FramedValue): ConformingDigest {
  const frame = value.inOrder('utf16');
  const { digest, loss } = hashFrame(frame, value, (number) => {
    if (Number.isFinite(number.toJSON())) return NUMBERS.rounded(number);
    throw new InputError('it holds a number that is too large for RFC 8785');
  });
  const others = [...canonicalForms(value)].filter((form) => form.digest !== digest && !form.loss);
  const variants = uniqueBy(others, (form) => form.digest).map((form) => ({ form: form.name, digest: form.digest }));
  return { digest, form: RFC_8785, loss, variants, text: fillFrame(frame, NUMBERS.rounded) };
}
