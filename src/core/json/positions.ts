import { findNodeAtLocation, parseTree, printParseErrorCode, visit, type JSONVisitor } from 'jsonc-parser';
import type { JsonPath } from './value';

export interface TextRange {
  start: number;
  end: number;
}

class Stop extends Error {}

/** Visits until a callback reports a finding. */
function visitUntil<T>(text: string, visitorFor: (found: (finding: T) => never) => JSONVisitor): T | undefined {
  let result: T | undefined;
  const visitor = visitorFor((finding) => {
    result = finding;
    throw new Stop();
  });
  try {
    visit(text, visitor, { disallowComments: true });
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
  }
  return result;
}

interface SyntaxProblem {
  reason: string;
  offset: number;
}

export function findSyntaxError(text: string): SyntaxProblem {
  const problem = visitUntil<SyntaxProblem>(text, (found) => ({
    onError(code, offset) {
      const words = printParseErrorCode(code).replace(/(?<=[a-z])[A-Z]/g, ' $&');
      found({ reason: words.toLowerCase(), offset });
    },
  }));
  return problem ?? { reason: 'invalid character', offset: 0 };
}

interface Duplicate {
  name: string;
  offset: number;
}

export function findDuplicate(text: string): Duplicate | undefined {
  const open: Set<string>[] = [];
  return visitUntil<Duplicate>(text, (found) => ({
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(name, offset) {
      if (open.at(-1)?.has(name)) found({ name, offset });
      open.at(-1)?.add(name);
    },
  }));
}

/** The member at a path or, where it is missing, the name of the nearest member around it. */
export function rangeOf(text: string, place: JsonPath | number): TextRange {
  if (typeof place === 'number') {
    const token = /^(?:"(?:[^"\\\n]|\\.)*"|.?)/.exec(text.slice(place, place + 200));
    return { start: place, end: place + (token?.[0].length ?? 0) };
  }
  const root = place.length > 0 ? parseTree(text) : undefined;
  for (let length = place.length; root && length > 0; length--) {
    const node = findNodeAtLocation(root, place.slice(0, length));
    if (!node) continue;
    const member = node.parent?.type === 'property' ? node.parent : node;
    const name = node.children && member !== node ? member.children?.[0] : member;
    return { start: member.offset, end: member.offset + (name ?? member).length };
  }
  return { start: 0, end: Math.min(1, text.length) };
}

/** The JSON of the object at a path, as it is written there. A string there is taken to hold that JSON. */
export function sourceAtPath(text: string, path: JsonPath): string | undefined {
  const tree = parseTree(text);
  const node = tree && findNodeAtLocation(tree, path);
  if (node?.type === 'string') return node.value as string;
  return node?.type === 'object' ? text.slice(node.offset, node.offset + node.length) : undefined;
}
