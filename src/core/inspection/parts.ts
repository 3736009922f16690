import type { Part } from '../checks/evidence';
import { readContainer, type Container } from '../formats/container';
import { JsonError, parseJson } from '../json/parse';
import { LIMITS } from '../limits';
import type { Section } from '../sources/scan';
import type { Source } from '../sources/source';
import { readWrapper } from '../sources/wrapper';
import { unchecked } from '../verdict';

/** A section with its container read, and its records still to be. */
export function toPart(source: Source, section: Section): Part {
  return { ...section, container: containerOf(source, section), readings: section.spans.map(() => undefined) };
}

function containerOf(source: Source, { wrapper }: Section): Container | undefined {
  if (!wrapper) return undefined;
  const { before, after } = wrapper;
  const unreadable = (cause: string, offset?: number): Container => ({
    kind: 'bundle',
    members: {},
    keys: [],
    problem: unchecked(
      'json',
      `What surrounds the receipts cannot be read, so no seal can be checked: ${cause}.`,
      offset,
    ),
  });
  if (before.end - before.start + after.end - after.start > LIMITS.documentBytes)
    return unreadable('it is past the limit of 256 MiB');
  const { text } = readWrapper(source, wrapper) ?? {};
  if (text === undefined) return unreadable('it is not UTF-8 text');
  try {
    return readContainer(parseJson(text));
  } catch (error) {
    if (error instanceof JsonError) return unreadable(error.message, error.offset);
    throw error;
  }
}
