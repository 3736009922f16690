// The white space and escapes that some writers add to compact JSON.

/** `spaced` has a space after each comma and colon. A number is the width of an indent. */
export type Layout = 'compact' | 'spaced' | 2 | 4;

/** Which characters are written as `\uXXXX`: all beyond ASCII, as by Python, or those that Go escapes. */
export type Escapes = 'ascii' | 'html' | 'separators';

export const ESCAPED: Record<Escapes, RegExp> = {
  ascii: /[\u007f-\uffff]/,
  html: /[<>&\u2028\u2029]/,
  separators: /[\u2028\u2029]/,
};

const CHUNK_BYTES = 64 * 1024;
/** Room for the longest line break, at the limit of nesting. */
const SLACK_BYTES = 1024;
const HEX = Buffer.from('0123456789abcdef');
const output = Buffer.allocUnsafeSlow(CHUNK_BYTES + SLACK_BYTES);

/** 1 for each byte that may be more than copied. */
const NOTABLE = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 0x7f || '"\\,:[]{}<>&'.includes(String.fromCharCode(byte))),
);

/**
 * Rewrites compact JSON, in UTF-8. It works on bytes, since a text can have a comma or an escape in every other place,
 * and strings are far slower to splice. A chunk lasts only until `write` returns.
 */
export function restyle(json: Buffer, layout: Layout, escapes: Escapes | undefined, write: (chunk: Buffer) => void) {
  if (layout === 'compact' && !escapes) return write(json);
  const indent = typeof layout === 'number' ? layout : 0;
  const isSpaced = layout !== 'compact';
  const [isAscii, isHtml] = [escapes === 'ascii', escapes === 'html'];
  let length = 0;
  let depth = 0;
  let isInString = false;
  for (let at = 0, end = json.length; at < end; at++) {
    if (length > CHUNK_BYTES) {
      write(output.subarray(0, length));
      length = 0;
    }
    const byte = json[at] as number;
    if (NOTABLE[byte] === 0) {
      output[length++] = byte;
      continue;
    }
    if (byte === 0x22) isInString = !isInString;
    if (!isInString) {
      if (indent > 0 && (byte === 0x5d || byte === 0x7d)) length = breakLine(length, --depth * indent);
      output[length++] = byte;
      if (isSpaced && (byte === 0x3a || (byte === 0x2c && indent === 0))) output[length++] = 0x20;
      else if (indent === 0) continue;
      else if (byte === 0x2c) length = breakLine(length, depth * indent);
      else if (byte !== 0x5b && byte !== 0x7b) continue;
      else if (json[at + 1] === byte + 2) output[length++] = json[++at] as number;
      else length = breakLine(length, ++depth * indent);
    } else if (byte >= 0x7f && (isAscii || (escapes && isLineSeparator(json, at)))) {
      const more = byte < 0x80 ? 0 : byte < 0xe0 ? 1 : byte < 0xf0 ? 2 : 3;
      let point = more === 0 ? byte : byte & (0x3f >> more);
      for (const last = at + more; at < last;) point = (point << 6) | ((json[++at] as number) & 0x3f);
      if (point > 0xffff) length = escapeUnit(length, 0xd7c0 + (point >> 10));
      length = escapeUnit(length, point > 0xffff ? 0xdc00 | (point & 0x3ff) : point);
    } else if (isHtml && (byte === 0x3c || byte === 0x3e || byte === 0x26)) length = escapeUnit(length, byte);
    else {
      output[length++] = byte;
      if (byte === 0x5c) output[length++] = json[++at] as number;
    }
  }
  write(output.subarray(0, length));
}

/** U+2028 or U+2029. */
function isLineSeparator(json: Buffer, at: number): boolean {
  return json[at] === 0xe2 && json[at + 1] === 0x80 && (json[at + 2] === 0xa8 || json[at + 2] === 0xa9);
}

/** Like `escapeUnit`, it writes at `length` and gives the new length. */
function breakLine(length: number, spaces: number): number {
  output[length++] = 0x0a;
  for (let left = spaces; left > 0; left--) output[length++] = 0x20;
  return length;
}

function escapeUnit(length: number, unit: number): number {
  output[length++] = 0x5c;
  output[length++] = 0x75;
  for (let shift = 12; shift >= 0; shift -= 4) output[length++] = HEX[(unit >> shift) & 15] as number;
  return length;
}
