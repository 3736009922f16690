import fc from 'fast-check';

const digits = (maxLength) => fc.string({ unit: fc.constantFrom(...'0001234567899'), minLength: 1, maxLength });
const optional = (arbitrary) => fc.oneof(fc.constant(''), arbitrary);
export const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));

/** Finite numbers, in every spelling that JSON allows. */
export const numberLiteral = fc
  .oneof(
    joined(
      fc.constantFrom('', '-'),
      fc.oneof(digits(2), digits(24)).map((text) => String(BigInt(text))),
      optional(joined(fc.constantFrom('.', '.000', '.0000'), fc.oneof(digits(2), digits(18)))),
      optional(joined(fc.constantFrom('e', 'E', 'e+', 'e-'), digits(3))),
    ),
    fc.double({ noNaN: true }).map(String),
    fc.constantFrom('1e-20', '2e-20', '-0', '-0.0', '0.0001', '1e16', '9999999999999998.0', '9007199254740992'),
  )
  .filter((text) => Number.isFinite(Number(text)));

const awkward = fc.constantFrom(...'"\\{}[]:,\n\0\x7f 01.eé\u2028＠\uffff😀𐀀');
export const anyText = fc.oneof(
  fc.string({ unit: awkward, maxLength: 4 }),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: awkward, maxLength: 90, size: 'max' }),
  fc.constantFrom('__proto__', 'toJSON', 'text', '2', '10'),
);

export const space = fc.constantFrom('', '', ' ', '\n', '\r\n\t');

/** JSON text with any layout and any spelling of numbers. No name is repeated. */
export const jsonText = fc.letrec((tie) => ({
  value: joined(
    space,
    fc.oneof(
      { maxDepth: 3 },
      numberLiteral,
      anyText.map((text) => JSON.stringify(text)),
      fc.constantFrom('null', 'true', 'false'),
      fc.array(tie('value'), { maxLength: 4 }).map((items) => `[${items}]`),
      fc
        .uniqueArray(fc.tuple(anyText, space, tie('value')), { maxLength: 4, selector: ([name]) => name })
        .map((members) => `{${members.map(([name, gap, value]) => `${JSON.stringify(name)}${gap}:${value}`)}}`),
    ),
    space,
  ),
})).value;

/** The text with a few characters dropped, added or replaced. */
export function mutated(texts) {
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', ...'"\\{}[]:,\n-+.e01x'));
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([original, edits]) =>
    edits.reduce((text, [place, dropped, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + dropped);
    }, original),
  );
}
