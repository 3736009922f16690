import type { Part } from '../model/evidence';
import { CONTAINERS, KEY_FILE_LAYOUTS } from '../formats';
import { findAmbiguousValue, findRepeatedMember, keepsItsDigits } from '../formats/common/ambiguity';
import { holdsReceipt } from '../formats/readRecord';
import { membersOf, type Json, type JsonObject } from '../json/value';
import { keysIn, keysListedIn } from '../keys/keyFile';
import type { Container } from '../model/container';
import { JsonError, parseJson, type JsonDocument } from '../json/parse';
import { inMiB, LIMITS } from '../limits';
import type { Section } from '../sources/scan';
import type { Source } from '../sources/source';
import { readWrapper } from '../sources/wrapper';
import { unchecked, type Check } from '../model/verdict';
import { hasSignatureValue } from '../text/signatureMembers';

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

export function sizeOf({ before, after }: NonNullable<Section['wrapper']>): number {
  return before.end - before.start + after.end - after.start;
}

function containerOf(source: Source, { wrapper }: Section, held: Held): Container | undefined {
  if (!wrapper) return undefined;
  const unreadable = (cause: string, offset?: number): Container => ({
    members: {},
    keys: [],
    size: { bytes: 0, values: 0 },
    problem: unchecked(
      'json',
      `What surrounds the receipts cannot be read, so no seal can be checked: ${cause}.`,
      offset,
    ),
  });
  const bytes = sizeOf(wrapper);
  if (bytes > LIMITS.documentBytes) return unreadable(`it is past the limit of ${inMiB(LIMITS.documentBytes)}`);
  if (held.bytes + bytes > LIMITS.containerBytes)
    return unreadable(`with the other packs, it is past the limit of ${inMiB(LIMITS.containerBytes)}`);
  const { text } = readWrapper(source, wrapper) ?? {};
  if (text === undefined) return unreadable('it is not UTF-8 text');
  try {
    return readContainer(parseJson(text, held.values));
  } catch (error) {
    if (error instanceof JsonError) return unreadable(error.message, error.offset);
    throw error;
  }
}

function readContainer(document: JsonDocument): Container {
  const members = membersOf(document.value);
  const claims = CONTAINERS.map(({ kind, detect }) => ({ kind, likelihood: detect(members) }));
  const claim =
    claims.find(({ likelihood }) => likelihood === 'certain') ?? claims.find(({ likelihood }) => likelihood);
  return {
    ...claim,
    members,
    keys: keysIn(keysListedIn(members, KEY_FILE_LAYOUTS) ?? [], KEY_FILE_LAYOUTS),
    size: { bytes: document.text.length, values: document.values },
    problem:
      findRepeatedMember(document) ??
      findAmbiguousValue(document, members, [], keepsItsDigits) ??
      findSignatureAround(members, claim?.likelihood === 'certain' ? undefined : document.text),
  };
}

/** Only the list is checked, so a receipt around it could otherwise borrow the verdict of those that it lists. */
function findSignatureAround(members: JsonObject, unclaimedText = ''): Check | undefined {
  const name = ['payload', 'message_b64', 'signature_b64', 'signature'].find((name) => members[name] != null);
  if (!name && !hasSignatureValue(unclaimedText) && !holdsReceipt(Object.values(members) as Json[])) return undefined;
  const message = `Around its list of receipts it has a ${name ?? 'signature'} of its own, which is not checked.`;
  return unchecked('format', message, name ? [name] : []);
}
