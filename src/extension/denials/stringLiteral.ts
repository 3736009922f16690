// Debuggers show a string as their language writes one. JavaScript, Go and Python share the escapes of C.
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,6})\}|U([\da-fA-F]{8})|(.))/gs;
const LETTERS: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The string that a literal stands for. Undefined for any other value. */
export function readLiteral(value: string): string | undefined {
  return bodyOf(value)?.replace(ESCAPE, characterOf);
}

/** In Go, `\x` stands for a byte, which can be part of a character. */
export function readGoLiteral(value: string): Buffer | undefined {
  const asLatin1 = (text: string): string => Buffer.from(text).toString('latin1');
  const body = bodyOf(value);
  if (body === undefined) return undefined;
  const bytes = asLatin1(body).replace(ESCAPE, (escape, ...groups: (string | undefined)[]) =>
    groups[0] ? characterOf(escape, ...groups) : asLatin1(characterOf(escape, ...groups)),
  );
  return Buffer.from(bytes, 'latin1');
}

function bodyOf(value: string): string | undefined {
  const [quote = '', body] = [value[0], value.slice(1, -1)];
  const isQuoted = value.length > 1 && '"\'`'.includes(quote) && value.endsWith(quote);
  const unescaped = isQuoted ? body.replace(/\\./gs, '') : quote;
  return unescaped.includes(quote) || unescaped.endsWith('\\') ? undefined : body;
}

function characterOf(_escape: string, ...groups: (string | undefined)[]): string {
  const [hex, letter = ''] = [groups.slice(0, 4).find(Boolean), groups[4]];
  return hex ? String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff)) : (LETTERS[letter] ?? letter);
}
