// Two of Pipelock's hashes cover a member as it was spelled, and not only its value.
import { closingQuote } from '../../json/parse';

/** The text of a member of the object that `json` holds. `json` is known to be well formed. */
export function sourceOf(json: string, name: string): string {
  let [depth, start, lastString] = [0, -1, ''];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') {
      const end = closingQuote(json, at);
      if (depth === 1) lastString = json.slice(at, end + 1);
      at = end;
    } else if (depth === 1 && start >= 0 && (character === ',' || character === '}'))
      return json.slice(start, at).trim();
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    else if (depth === 1 && character === ':' && JSON.parse(lastString) === name) start = at + 1;
  }
  return '';
}

export function withoutLayout(json: string): string {
  let compact = '';
  for (let at = 0; at < json.length;) {
    const opening = json.indexOf('"', at);
    const [start, end] = opening < 0 ? [json.length, json.length] : [opening, closingQuote(json, opening) + 1];
    compact += json.slice(at, start).replace(/\s+/g, '') + json.slice(start, end);
    at = end;
  }
  return compact;
}
