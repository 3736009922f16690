import type { JsonDocument } from '../../json/parse';
import { findDuplicate } from '../../json/positions';
import { findPath, SpelledNumber, type Json, type JsonPath } from '../../json/value';
import { cite, visible } from '../../text/visible';
import { unchecked, type Check } from '../../model/verdict';

export function findRepeatedMember({ hasDuplicates, text }: JsonDocument): Check | undefined {
  if (!hasDuplicates) return undefined;
  const { name, offset } = findDuplicate(text) ?? {};
  return unchecked('json', `The member ${cite(name)} appears twice, so readers can disagree on its value.`, offset);
}

/** Says what is wrong with a number, as a clause. */
export type NumberRule = (number: SpelledNumber) => string | undefined;

export const keepsItsDigits: NumberRule = (number) =>
  number.rounds ? 'has more digits than a signature can cover' : undefined;

/** A value that canonical form would change, so that what is shown might not be what was signed. */
export function findAmbiguousValue(
  document: JsonDocument,
  signed: Json,
  path: JsonPath,
  rule: NumberRule,
): Check | undefined {
  const { hasSpellings, hasEscapes, text } = document;
  // JSON that was itself a string can hold half of a pair unescaped.
  if (!hasSpellings && !(hasEscapes && /\\ud[89a-f]/i.test(text)) && text.isWellFormed()) return undefined;
  let problem: string | undefined;
  const found = findPath(signed, (leaf) => {
    if (typeof leaf === 'string' && !leaf.isWellFormed()) problem = 'A string holds half of a surrogate pair';
    const clause = leaf instanceof SpelledNumber ? rule(leaf) : undefined;
    if (clause) problem = `The number ${visible((leaf as SpelledNumber).text, 40)} ${clause}`;
    return problem !== undefined;
  });
  return found && unchecked('json', `${problem}, so it has no single canonical form.`, [...path, ...found]);
}
