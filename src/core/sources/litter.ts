import { LIMITS } from '../limits';
import { readRange, type Source } from './source';

export const SKIPPED_FOLDER = '.git';

const FINDER_SETTINGS = '\0\0\0\x01Bud1';
const APPLE_DOUBLE = '\0\x05\x16\x07';
/** Old Office documents start like this too, so only with its name is it a cache of thumbnails. */
const COMPOUND_FILE = '\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1';
const DESKTOP_INI = /^(\xef\xbb\xbf)?\s*\[(\.ShellClassInfo|ViewState|LocalizedFileNames)\]/;
const JSON_OBJECT = /\{\s*\\*"[^"\0]{1,80}"\s*:/;

/** Whether an operating system left this file behind. One with JSON in it never counts, or it could hide a receipt. */
export function isLitter(source: Source, head: string): boolean {
  const startsAsLitter =
    head.startsWith(FINDER_SETTINGS) ||
    head.startsWith(APPLE_DOUBLE) ||
    DESKTOP_INI.test(head) ||
    (head.startsWith(COMPOUND_FILE) && /(^|[\\/])(eh)?thumbs\.db$/i.test(source.name));
  return (
    startsAsLitter && source.size <= LIMITS.receiptBytes && !JSON_OBJECT.test(readRange(source).toString('latin1'))
  );
}
