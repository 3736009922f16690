import { startsAsUtf16 } from '../bytes';
import { firstInteger, hasWholeFloat, type FramedDocument } from '../json/frame';
import { findSyntaxError } from '../json/positions';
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
    return ['The file is past the limit of 256 MiB for comparing as text, so only its raw bytes were compared.'];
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

function jsonCauses({ frame, hasDuplicates }: FramedDocument): string[] {
  const causes = hasDuplicates ? ['It repeats a member name, so readers can disagree on its value.'] : [];
  // A file that still has a 1.0 was not re-saved by JavaScript.
  const whole = hasWholeFloat(frame) ? undefined : firstInteger(frame);
  if (whole === undefined) return causes;
  return [...causes, `A whole number such as ${whole} may have been ${whole}.0 before JavaScript re-saved the file.`];
}

function syntaxCauses(text: string): string[] {
  // JSON is often saved under a Markdown fence or a comment.
  if (!/^\s*((```|\/\/|#).*\s+)?[{[]/.test(text.slice(0, 1000))) return [];
  const { reason, offset } = findSyntaxError(text);
  const { line, column } = placeRange({ line: 0, column: 0 }, text, { start: offset, end: offset }).start;
  return [`It is not JSON (${reason}, at line ${line + 1}, column ${column + 1}), so it was compared as text.`];
}

function decodingCauses(text: string): string[] {
  return text.includes('\ufffd') ? ['It holds U+FFFD, which a program leaves for bytes that it could not decode.'] : [];
}
