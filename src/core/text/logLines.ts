// Finding text inside the lines of any log, however often it was wrapped in a string on the way.
export const ESCAPE_LEVELS = 3;

export interface LogLine {
  line: string;
  start: number;
  end: number;
}

/** A pattern for any of these exact texts. */
export function anyOf(texts: readonly string[], flags = ''): RegExp {
  return new RegExp(texts.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), flags);
}

/** The lines in which a pattern occurs. Those between them cost only the search. */
export function* linesWith(text: string, pattern: RegExp): Generator<LogLine> {
  const search = new RegExp(pattern, 'g');
  for (let found; (found = search.exec(text));) {
    const start = text.lastIndexOf('\n', found.index) + 1;
    const lineFeed = text.indexOf('\n', found.index);
    const end = lineFeed < 0 ? text.length : lineFeed;
    yield { line: text.slice(start, end), start, end };
    search.lastIndex = end + 1;
  }
}

/** A selection can start or end anywhere, so this undoes JSON's escapes without needing a whole string. */
export function unescapeOnce(text: string): string {
  return text.replace(/\\(?:u[\da-fA-F]{4}|["\\nrt])/g, (escape) => JSON.parse(`"${escape}"`) as string);
}

export function unescapeFully(text: string): string {
  for (let level = 0; level < ESCAPE_LEVELS; level++) text = unescapeOnce(text);
  return text;
}

/** Cuts a message off where the string that holds it seems to close. */
export function untilClosingQuote(message: string): string {
  const closing = message.search(/["'`](?:[,;}\]]|\s+[\w.]+=|\s*$)|',?\)\s*$/);
  return (closing < 0 ? message : message.slice(0, closing)).trimEnd();
}
