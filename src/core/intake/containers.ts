import type { Part } from '../model/evidence';
import { readContainer, type Container } from '../formats/container';
import { JsonError, parseJson } from '../json/parse';
import { LIMITS } from '../limits';
import type { Section } from '../sources/scan';
import type { Source } from '../sources/source';
import { readWrapper } from '../sources/wrapper';
import { unchecked } from '../model/verdict';

/** What the containers read so far take up. They all stay in memory, so they share one limit. */
export type Held = Container['size'];

/** A section with its container read, and its records still to be. */
export function toPart(source: Source, section: Section, held: Held): Part {
  const container = containerOf(source, section, held);
  hold(container, held);
  return { ...section, container, readings: section.spans.map(() => undefined) };
}

export function hold(container: Container | undefined, held: Held): void {
  held.bytes += container?.size.bytes ?? 0;
  held.values += container?.size.values ?? 0;
}

function containerOf(source: Source, { wrapper }: Section, held: Held): Container | undefined {
  if (!wrapper) return undefined;
  const { before, after } = wrapper;
  const unreadable = (cause: string, offset?: number): Container => ({
    kind: 'bundle',
    members: {},
    keys: [],
    size: { bytes: 0, values: 0 },
    problem: unchecked(
      'json',
      `What surrounds the receipts cannot be read, so no seal can be checked: ${cause}.`,
      offset,
    ),
  });
  const bytes = before.end - before.start + after.end - after.start;
  if (bytes > LIMITS.documentBytes) return unreadable('it is past the limit of 256 MiB');
  if (held.bytes + bytes > LIMITS.containerBytes)
    return unreadable('with the other packs, it is past the limit of 1 GiB');
  const { text } = readWrapper(source, wrapper) ?? {};
  if (text === undefined) return unreadable('it is not UTF-8 text');
  try {
    return readContainer(parseJson(text, held.values));
  } catch (error) {
    if (error instanceof JsonError) return unreadable(error.message, error.offset);
    throw error;
  }
}
