export interface Quote {
  source: string;
  body: string;
}

/** Something that reads as Shield's wrapper tag. Shield escapes one by putting a backslash after its bracket. */
export interface Tag {
  start: number;
  end: number;
  escaped: boolean;
}

const HEADER = /^<untrusted_content source="([a-z0-9_.-]+)">\n/;
const FOOTER = '\n</untrusted_content>';

/** Only text that is exactly one quote, as Shield would have written it. */
export function parseQuote(text: string): Quote | undefined {
  const header = HEADER.exec(text);
  if (!header || !text.endsWith(FOOTER) || text.length < header[0].length + FOOTER.length) return undefined;
  const body = text.slice(header[0].length, -FOOTER.length);
  return findTags(body).every((tag) => tag.escaped) ? { source: header[1] as string, body } : undefined;
}

export function unquoted(text: string): string {
  return parseQuote(text)?.body ?? text;
}

const BRACKETS = /[<\u02c2\u2039\u1438\u3008\u27e8\uff1c\ufe64\u2329]/g;
const TAG_NAME = /^ ?\/? ?untrusted[ _]?content/;
const LONGEST_TAG_NAME = ' / untrusted_content'.length;

export function findTags(text: string): Tag[] {
  const tags: Tag[] = [];
  for (const { index: start } of text.matchAll(BRACKETS)) {
    const escaped = text[start + 1] === '\\';
    const end = tagNameEnd(text, start + (escaped ? 2 : 1));
    if (end !== undefined) tags.push({ start, end: text[end] === '>' ? end + 1 : end, escaped });
  }
  return tags;
}

function tagNameEnd(text: string, from: number): number | undefined {
  let folded = '';
  for (let at = from; at < text.length && folded.length < LONGEST_TAG_NAME;) {
    const character = String.fromCodePoint(text.codePointAt(at) ?? 0);
    at += character.length;
    for (const letter of fold(character)) {
      if (!' _/untrsedco'.includes(letter)) return TAG_NAME.test(folded) ? at : undefined;
      const continuesGap = ' _'.includes(letter) && /[ _]$/.test(folded);
      if (!continuesGap) folded += letter;
      else if (letter === '_') folded = `${folded.slice(0, -1)}_`;
    }
    if (TAG_NAME.test(folded)) return at;
  }
  return undefined;
}

const LOOKALIKES = new Map(
  Object.entries({
    u: '\u03c5\u03bc\u057d\u1d1c\u028b',
    n: '\u043f\u03b7\u039d\u03bd\u0578\u057c\u0274',
    t: '\u0442\u03c4\u03a4\u1d1b',
    r: '\u0433\u0280',
    s: '\u0455\ua731',
    e: '\u0435\u04bd\u0395\u03b5\u1d07',
    d: '\u0501\u1d05',
    c: '\u0441\u03f2\u03c2\u1d04',
    o: '\u043e\u03bf\u039f\u0585\u1d0f',
    h: '\u0397',
    y: '\u03a5',
    '/': '\u2044\u2215\u29f8\u2571\u27cb',
    _: '-\u2010\u2011\u2012\u2013\u2014\u2015\u2212\u2e3a\u2e3b',
  }).flatMap(([letter, others]) => [...others].map((other) => [other, letter] as const)),
);

const SKIPPED = /[\p{M}\p{Cf}\u{e0000}-\u{e007f}\u115f\u1160\u3164\uffa0]/u;

/** What Shield reads a character as. */
function fold(character: string): string {
  let folded = '';
  for (const part of character.normalize('NFKD')) {
    if (SKIPPED.test(part)) continue;
    const lower = part.toLowerCase();
    folded += /\p{White_Space}/u.test(part) ? ' ' : (LOOKALIKES.get(part) ?? LOOKALIKES.get(lower) ?? lower);
  }
  return folded;
}
