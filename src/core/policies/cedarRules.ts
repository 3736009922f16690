// Cedar splits the text into rules. This finds where each one is.
import type { PolicyJson } from '@cedar-policy/cedar-wasm/nodejs';
import type { PolicyFile, PolicyRule } from '../model/policy';
import { placeRange, type Position } from '../sources/lines';
import { visible } from '../text/visible';
import { askCedar, CedarError } from './cedarLibrary';
import { ruleId, withoutByteOrderMark } from './ruleText';

export interface CedarRule extends PolicyRule {
  /** `policy0`, `policy1` and so on, as Cedar numbers the rules of all the files. */
  number: string;
  json: PolicyJson;
}

const SEPARATOR = '\n\n';
const BETWEEN_RULES = /(?:[\s\u0085]+|\/\/[^\n\r]*)*/y;
const START: Position = { line: 0, column: 0 };

export function startsAsCedar(text: string): boolean {
  const start = skipToRule(text, 0);
  return /^(@\w|(permit|forbid)\s*\()/.test(text.slice(start, start + 100)) && /\b(permit|forbid)\s*\(/.test(text);
}

/** The rules of these files, read as one text in this order. */
export function parseCedar(files: readonly PolicyFile[]): { rules: CedarRule[]; problem?: string } {
  const whole = files.map(({ text }) => withoutByteOrderMark(text)).join(SEPARATOR);
  try {
    const { policies, policy_templates } = askCedar((cedar) => cedar.policySetTextToParts(whole));
    if (policy_templates.length > 0) return { rules: [], problem: 'it holds a template, which decides nothing alone' };
    const place = placesIn(files);
    let end = 0;
    const rules = inOrderOfText(policies).map((text, index): CedarRule => {
      const start = skipToRule(whole, end);
      end = start + text.length;
      const { file, range } = place(start, end);
      const { json } = askCedar((cedar) => cedar.policyToJson(text));
      const number = `policy${index}`;
      const name = json.annotations?.id || number;
      return { id: ruleId(file.name, text), name, text, file, range, canStop: json.effect === 'forbid', number, json };
    });
    return { rules };
  } catch (error) {
    if (!(error instanceof CedarError)) throw error;
    // An offset is into the whole text only if it was the whole that Cedar refused.
    if (error.offset === undefined) return { rules: [], problem: error.message };
    const offset = Buffer.from(whole).toString('utf8', 0, error.offset).length;
    const { file, range } = placesIn(files)(offset, offset);
    return { rules: [], problem: `${error.message}, at ${visible(file.name, 120)}:${range.start.line + 1}` };
  }
}

/** Cedar sorts the rules by their numbers as text: 0, 1, 10, 2. */
function inOrderOfText(sorted: readonly string[]): string[] {
  const numbers = [...sorted.keys()].map(String).sort();
  const ordered = [...sorted];
  sorted.forEach((text, at) => (ordered[Number(numbers[at])] = text));
  return ordered;
}

/** Searching for a rule's text could find a copy of it in a comment. */
function skipToRule(text: string, from: number): number {
  BETWEEN_RULES.lastIndex = from;
  return from + (BETWEEN_RULES.exec(text)?.[0].length ?? 0);
}

/** Turns offsets in the joined text into places in the files. It is asked in rising order. */
function placesIn(files: readonly PolicyFile[]): (start: number, end: number) => Pick<PolicyRule, 'file' | 'range'> {
  let [index, offset, position] = [0, 0, START];
  let rest = withoutByteOrderMark(files[0]?.text ?? '');
  return (start, end) => {
    while (start > offset + rest.length && index < files.length - 1) {
      [offset, position] = [offset + rest.length + SEPARATOR.length, START];
      rest = withoutByteOrderMark(files[++index]?.text ?? '');
    }
    const skipped = Math.max(0, start - offset);
    const range = placeRange(position, rest, { start: skipped, end: end - offset });
    [offset, position, rest] = [offset + skipped, range.start, rest.slice(skipped)];
    return { file: files[index] as PolicyFile, range };
  };
}
