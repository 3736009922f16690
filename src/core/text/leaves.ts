import { tryParseJson } from '../json/parse';
import { isObject, type Json } from '../json/value';

/** Says whether the producer withheld the value at a dotted path. */
export type IsRedacted = (path: string) => boolean;

/** Each value that has no parts, or that was withheld, with its dotted path. */
export function* leavesOf(value: Json, isRedacted?: IsRedacted, path = ''): Generator<[string, Json]> {
  const children = (Array.isArray(value) || isObject(value)) && !isRedacted?.(path) ? Object.entries(value) : [];
  if (children.length === 0) yield [path, value];
  for (const [name, child] of children) {
    if (child !== undefined) yield* leavesOf(child, isRedacted, path ? `${path}.${name}` : name);
  }
}

/** The value of a body that can be laid out by member. With a repeated name, that would hide one of its values. */
export function jsonOfBody(text: string): Json | undefined {
  const document = /^\s*[{["]/.test(text) ? tryParseJson(text) : undefined;
  return document && !document.hasDuplicates ? document.value : undefined;
}
