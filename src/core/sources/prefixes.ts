// Tells records from the other text in a program's output, such as `2026-11-03T09:00:00Z [RECEIPT] {"payload": …}`.
import { isSpace, NEWLINE, OPEN_OBJECT, QUOTE } from './skipper';
import type { ByteWindow } from './window';

const COLON = 0x3a;
const LOOKED_AT = 64;
const SCALAR = String.raw`(-?\d[\d.eE+-]*|true|false|null)`;
const LIST_START = new RegExp(String.raw`^\[\s*([{["\]]|${SCALAR}\s*(,|\][ \t\r]*(\n|$))|${SCALAR}?\s*$)`);

/** Whether a bracket opens a JSON list, and not a tag such as `[INFO]`, `[09:00:00]` or `[1] `. */
export function opensList(window: ByteWindow, bracket: number): boolean {
  let text = '';
  for (let at = bracket; at < window.size && text.length < LOOKED_AT; at++) {
    text += String.fromCharCode(window.at(at));
    if (at > bracket && '{["'.includes(text.slice(-1))) break;
  }
  return LIST_START.test(text);
}

/**
 * Where an object starts on the rest of this line. A prefix is dropped unread, so it may hold neither a member's name
 * nor the zeros that a crash leaves: such a line could be what remains of a receipt, and is kept whole.
 */
export function recordBehindPrefix(window: ByteWindow, from: number): number | 'text' | 'remains' {
  let previous = 0;
  for (let at = from, byte; (byte = window.at(at)) >= 0 && byte !== NEWLINE; at++) {
    if (byte === 0 || (byte === COLON && previous === QUOTE)) return 'remains';
    if (!isSpace(byte)) previous = byte;
    if (byte !== OPEN_OBJECT) continue;
    let next = at + 1;
    while (isSpace(window.at(next))) next++;
    if (window.at(next) === QUOTE || next === window.size) return at;
  }
  return 'text';
}
