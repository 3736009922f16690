import { canonicalBytes, digestOf, sha256 } from '../encoding';

export interface Response {
  file: string;
  content: string;
  digest: string;
}

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export function jsonResponse(name: string, value: unknown): Response {
  return { file: `${name}.json`, content: prettyJson(value), digest: digestOf(value) };
}

/** Text is hashed as a JSON string, quotes included. */
export function textResponse(name: string, text: string): Response {
  return { file: `${name}.txt`, content: text, digest: digestOf(text) };
}

/** The receipt binds `value`, but the file was changed afterwards. */
export function alteredResponse(name: string, value: object, changes: object): Response {
  return { ...jsonResponse(name, value), content: prettyJson({ ...value, ...changes }) };
}

/** Adds an integer beyond 2^53, with every digit kept, as a producer in Python would hash it. */
export function largeIntegerResponse(name: string, value: object, member: string, integer: bigint): Response {
  const withDigits = { ...value, [member]: String(integer) };
  const unquote = (json: string) => json.replace(`"${integer}"`, String(integer));
  return {
    file: `${name}.json`,
    content: unquote(prettyJson(withDigits)),
    digest: `sha256:${sha256(unquote(canonicalBytes(withDigits).toString())).toString('hex')}`,
  };
}
