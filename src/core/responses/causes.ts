import { startsAsUtf16 } from '../bytes';
import { JsonError, parseJson, type JsonDocument } from '../json/parse';
import { isObject, SpelledNumber, type Json } from '../json/value';
import { placeRange } from '../sources/lines';
import { firstRedaction, REMOVED_INSTRUCTION } from '../text/placeholders';
import { cite } from '../text/visible';
import type { Content } from './content';

/** What a file shows that would explain why it matches no digest, a sentence each. */
export function causesIn(content: Content): string[] {
  if (content.kind === 'text') {
    const { text, document } = content;
    if (text === '') return ['The file is empty.'];
    return [...shieldCauses(text), ...(document ? jsonCauses(document) : syntaxCauses(text)), ...decodingCauses(text)];
  }
  if (content.kind === 'too-large') {
    return ['The file is past the limit of 256 MiB for comparing as JSON, so only its raw bytes were compared.'];
  }
  return startsAsUtf16(content.head)
    ? ['The file is UTF-16, as Windows PowerShell writes it. Save it as UTF-8 and compare it again.']
    : ['The file is not UTF-8 text, so only its raw bytes were compared.'];
}

function shieldCauses(text: string): string[] {
  const causes: string[] = [];
  const redaction = firstRedaction(text);
  if (redaction)
    causes.push(`It holds placeholders such as ${cite(redaction)}, so it may have been redacted after hashing.`);
  if (text.includes(REMOVED_INSTRUCTION)) {
    causes.push('It holds Shield’s marker for a removed instruction, so lines may have been removed after hashing.');
  }
  if (/<\\{1,2}\/?untrusted_content/.test(text)) {
    causes.push('It holds a wrapper tag with a backslash, which Shield may have added after hashing.');
  }
  return causes;
}

function jsonCauses({ value, hasDuplicates, hasSpellings }: JsonDocument): string[] {
  const causes = hasDuplicates ? ['It repeats a member name, so readers can disagree on its value.'] : [];
  // A file that still has a 1.0 was not re-saved by JavaScript.
  const keepsFloats =
    hasSpellings && findLeaf(value, (leaf) => leaf instanceof SpelledNumber && leaf.text.endsWith('.0'));
  const whole = keepsFloats ? undefined : findLeaf(value, Number.isInteger);
  if (whole === undefined) return causes;
  return [...causes, `A whole number such as ${whole} may have been ${whole}.0 before JavaScript re-saved the file.`];
}

function findLeaf(value: Json | undefined, test: (leaf: Json | undefined) => boolean): Json | undefined {
  if (!Array.isArray(value) && !isObject(value)) return test(value) ? value : undefined;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    const leaf = findLeaf(child, test);
    if (leaf !== undefined) return leaf;
  }
  return undefined;
}

function syntaxCauses(text: string): string[] {
  if (!/^\s*[{[]/.test(text)) return [];
  try {
    parseJson(text);
    return [];
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    const { line, column } = placeRange({ line: 0, column: 0 }, text, { start: error.offset, end: error.offset }).start;
    return [
      `It is not JSON (${error.message}, at line ${line + 1}, column ${column + 1}), so it was compared as text.`,
    ];
  }
}

function decodingCauses(text: string): string[] {
  return text.includes('\ufffd') ? ['It holds U+FFFD, which a program leaves for bytes that it could not decode.'] : [];
}
