import type { Piece } from '../../src/protocol';

const FOLDED_CHARACTERS = 600;
const FOLDED_LINES = 10;
/** A fold that hides less than this saves no room. */
const WORTH_FOLDING = { characters: 120, lines: 3 };

export interface Folded {
  shown: Piece[];
  hiddenCharacters: number;
  /** Chips and escapes below the fold, which the reader should know of. */
  hiddenMarks: number;
}

/** The start of a long text, cut only inside plain text. Undefined for a short one. */
export function fold(pieces: Piece[]): Folded | undefined {
  const whole = pieces.map(({ text }) => text).join('');
  const firstLines = whole.slice(0, FOLDED_CHARACTERS).split('\n', FOLDED_LINES).join('\n');
  const shown: Piece[] = [];
  let length = 0;
  for (const piece of pieces) {
    const room = firstLines.length - length;
    if (room <= 0) break;
    const text = piece.kind === 'text' ? piece.text.slice(0, room).replace(/[\uD800-\uDBFF]$/, '') : piece.text;
    shown.push({ ...piece, text });
    length += text.length;
    if (text !== piece.text) break;
  }
  const rest = whole.slice(length);
  if (rest.length < WORTH_FOLDING.characters && rest.split('\n').length <= WORTH_FOLDING.lines) return undefined;
  const hiddenMarks = pieces.slice(shown.length).filter(({ kind }) => kind !== 'text').length;
  return { shown, hiddenCharacters: rest.length, hiddenMarks };
}
