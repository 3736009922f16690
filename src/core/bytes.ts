import { hash } from 'node:crypto';
import { TextDecoder } from 'node:util';

export function sha256Hex(data: string | Uint8Array): string {
  return hash('sha256', data);
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Drops a byte order mark. Bytes that are not UTF-8 give undefined, since replacing them would hide a difference. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  return decodeWith(utf8, bytes);
}

/** The mark of UTF-32 starts with that of UTF-16, and goes on with two zeros. */
export function startsAsUtf16([first, second, third, fourth]: Uint8Array): boolean {
  return (first === 0xff && second === 0xfe && (third !== 0 || fourth !== 0)) || (first === 0xfe && second === 0xff);
}

/** A strict decoder for text that starts with these bytes: UTF-16 if its byte order mark says so, and else UTF-8. */
export function decoderFor(start: Uint8Array): TextDecoder {
  const encoding = !startsAsUtf16(start) ? 'utf-8' : start[0] === 0xff ? 'utf-16le' : 'utf-16be';
  return new TextDecoder(encoding, { fatal: true });
}

/** The text of a whole file, in UTF-8 or in UTF-16 with a byte order mark. */
export function decodeText(bytes: Uint8Array): string | undefined {
  return decodeWith(startsAsUtf16(bytes) ? decoderFor(bytes) : utf8, bytes);
}

function decodeWith(decoder: TextDecoder, bytes: Uint8Array): string | undefined {
  try {
    return decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

/** Takes either alphabet, padded or not. Node skips stray characters and bits, so both are refused here. */
export function decodeBase64(text: unknown): Buffer | undefined {
  if (typeof text !== 'string' || Buffer.byteLength(text) !== text.length) return undefined;
  const length = text.length - (text.endsWith('==') ? 2 : text.endsWith('=') ? 1 : 0);
  const last = text[length - 1] ?? '';
  const exact = [true, false, 'AQgw'.includes(last), 'AEIMQUYcgkosw048'.includes(last)][length % 4];
  const bytes = Buffer.from(text, 'base64');
  // A skipped character leaves the result short. That is far quicker to see than to search for.
  return exact && bytes.length === Math.floor((length * 3) / 4) ? bytes : undefined;
}

export function decodeHex(text: unknown): Buffer | undefined {
  if (typeof text !== 'string' || text.length % 2 !== 0 || !/^[0-9a-f]+$/i.test(text)) return undefined;
  return Buffer.from(text, 'hex');
}

/** The hex of a `sha256:<hex>` digest. */
export function prefixedDigest(text: unknown): string | undefined {
  return typeof text === 'string' && /^sha256:[0-9a-f]{64}$/.test(text) ? text.slice(7) : undefined;
}

export function bareDigest(text: unknown): string | undefined {
  return typeof text === 'string' && /^[0-9a-f]{64}$/.test(text) ? text : undefined;
}

export function anyDigest(text: unknown): string | undefined {
  return bareDigest(text) ?? prefixedDigest(text);
}

/** A head as people paste it: in either case, with or without `sha256:`. */
export function readHead(text: string): string | undefined {
  return anyDigest(text.trim().toLowerCase());
}
