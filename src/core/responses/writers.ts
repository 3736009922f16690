// The serialisers that producers reach for in place of canonical JSON.
import { createHash, type Hash } from 'node:crypto';
import { getOrAdd } from '../collections';
import { NUMBERS, type Dialect } from '../json/canonical';
import { hasSpellings, type Frame } from '../json/frame';
import { ESCAPED, restyle, type Escapes, type Layout } from '../json/layout';
import { writeFrame, type FramedValue, type JsonForm, type MemberOrder } from './jsonForms';

export interface JsonWriter {
  /** Completes "hashed as …". */
  name: string;
  order: MemberOrder;
  numbers: Dialect['number'];
  layout?: Layout;
  escapes?: Escapes;
  fix: string;
  /** The name of the same form with a final newline, where some writer adds one. */
  withNewline?: string;
}

const JAVASCRIPT_FIX = 'Hash canonicalize(value), from the npm package canonicalize.';
const PYTHON_FIX = 'Hash rfc8785.dumps(value), from the PyPI package rfc8785.';
const GO_FIX = 'Hash jcs.Transform(data), from the Go module gowebpki/jcs, with data from json.Marshal.';
export const OWN_BYTES_FIX =
  'Hash the value as JSON, a string with its quotes: canonicalize(value) in JavaScript, rfc8785.dumps(value) in Python.';

function javascript(call: string, order: MemberOrder, layout?: Layout): JsonWriter {
  return { name: `JavaScript’s ${call}`, order, layout, numbers: NUMBERS.rounded, fix: JAVASCRIPT_FIX };
}

/** The defaults come first, so that an option is named only where it changes the bytes. */
function python(layout: Layout): JsonWriter[] {
  const spacing = { spaced: undefined, compact: 'separators=(",", ":")', 2: 'indent=2', 4: 'indent=4' }[layout];
  return [true, false].flatMap((isAscii) =>
    [false, true].map((isSorted): JsonWriter => {
      const options = ['value', isSorted && 'sort_keys=True', spacing, !isAscii && 'ensure_ascii=False'];
      return {
        name: `Python’s json.dumps(${options.filter(Boolean).join(', ')})`,
        order: isSorted ? 'codePoint' : 'asWritten',
        numbers: NUMBERS.python,
        layout,
        escapes: isAscii ? 'ascii' : undefined,
        fix: PYTHON_FIX,
      };
    }),
  );
}

/** Go sorts the keys of a map, and keeps the order of a struct's fields. */
function go(escapes: Escapes, setting = ''): JsonWriter[] {
  return (['codePoint', 'asWritten'] as const).map((order) => ({
    name: `Go’s encoding/json${setting}`,
    withNewline: `Go’s json.Encoder${setting}, with its final newline`,
    order,
    numbers: NUMBERS.ecmascript,
    escapes,
    fix: GO_FIX,
  }));
}

export const PYTHON_WRITERS = [...python('spaced'), ...python('compact')];

export const ONE_LINE_WRITERS = [
  javascript('JSON.stringify(value), in the file’s order', 'asWritten'),
  javascript('JSON.stringify(value), after sorting the members', 'javascript'),
  ...PYTHON_WRITERS,
  ...go('html'),
  ...go('separators', ' without HTML escapes'),
];

export const INDENTING_WRITERS = [
  javascript('JSON.stringify(value, null, 2)', 'asWritten', 2),
  ...python(2),
  ...python(4),
];

/** Writers that would give the same bytes for this value are hashed once, under the name of the first. */
export function* writerForms(
  value: FramedValue,
  writers: readonly JsonWriter[],
  frameFor = (order: MemberOrder): Frame => value.inOrder(order),
): Generator<JsonForm> {
  const [isContainer, isSpelled] = [/^[[{]/.test(value.frame), hasSpellings(value.frame)];
  const needs = new Map<Escapes, boolean>();
  const hashed: { traits: unknown[]; hash: Hash; loss?: string; hasNewline?: boolean }[] = [];
  /** Neighbours in the list mostly differ in layout and escapes alone, so the last two texts are kept. */
  let texts: { traits: unknown[]; json: Buffer; loss?: string }[] = [];
  for (const { name, withNewline, order, fix, numbers, ...writer } of writers) {
    const frame = frameFor(order);
    const layout = (isContainer && writer.layout) || 'compact';
    const escapes = [writer.escapes].find((kind) => kind && getOrAdd(needs, kind, () => ESCAPED[kind].test(frame)));
    const textTraits = [isSpelled && numbers, frame];
    const traits = [layout, escapes, ...textTraits];
    let same = withTraits(hashed, traits);
    if (!same) {
      const text = withTraits(texts, textTraits) ?? { traits: textTraits, ...compactJson(frame, value, numbers) };
      texts = [text, ...texts.filter((other) => other !== text).slice(0, 1)];
      const hash = createHash('sha256');
      restyle(text.json, layout, escapes, (chunk) => hash.update(chunk));
      hashed.push((same = { traits, hash, loss: text.loss }));
      yield { name, fix, loss: same.loss, digest: hash.copy().digest('hex') };
    }
    if (!withNewline || same.hasNewline) continue;
    same.hasNewline = true;
    yield { name: withNewline, fix, loss: same.loss, digest: same.hash.update('\n').digest('hex') };
  }
}

function withTraits<Known extends { traits: unknown[] }>(known: Known[], traits: unknown[]): Known | undefined {
  return known.find((earlier) => earlier.traits.every((trait, at) => trait === traits[at]));
}

function compactJson(frame: Frame, value: FramedValue, numbers: Dialect['number']): { json: Buffer; loss?: string } {
  const pieces: Buffer[] = [];
  const { loss } = writeFrame(frame, value, numbers, (piece) => piece && pieces.push(Buffer.from(piece)));
  return { json: pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces), loss };
}
