import { sha256Hex } from '../bytes';

const TRIVIAL = new Map(['null', '{}', '[]', 'true', 'false', '""'].map((text) => [sha256Hex(text), text]));

/** The JSON text of the trivial response (null, {}, [], true, false, "") that has this digest. */
export function guessableValue(digest: string): string | undefined {
  return TRIVIAL.get(digest);
}
