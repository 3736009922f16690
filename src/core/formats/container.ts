import { decodeBase64 } from '../bytes';
import { ASQAV, NUMBERS, ORDERS, writeJson, type Dialect } from '../json/canonical';
import type { JsonDocument } from '../json/parse';
import { isObject, itemsOf, membersOf, textOf, textsOf, type Json, type JsonObject } from '../json/value';
import { createKey, type PublicKey } from '../keys/key';
import { keysIn } from '../keys/keyFile';
import { unchecked, type Check } from '../model/verdict';
import { findAmbiguousValue, findRepeatedMember, keepsItsDigits } from './common/ambiguity';

/** The object around a list of receipts. */
export interface Container {
  kind: 'pack' | 'merkle' | 'bundle';
  /** With an empty list in place of the receipts. */
  members: JsonObject;
  keys: PublicKey[];
  size: { bytes: number; values: number };
  /** Why its members cannot be relied on. */
  problem?: Check;
}

export const SEAL_MEMBERS = ['bundle_digest', 'bundle_signature', 'bundle_signature_algorithm', 'bundle_public_key'];
const PACK_MARKS = [
  'algorithm_registry_version',
  'regime_mapping',
  'revocation_manifest',
  'only_compliance',
  'exit_manifest',
];

export function readContainer(document: JsonDocument): Container {
  const members = membersOf(document.value);
  const isPack =
    [...SEAL_MEMBERS, ...PACK_MARKS].some((name) => name in members) ||
    ('organization_id' in members && 'receipt_count' in members);
  return {
    kind: isPack ? 'pack' : 'merkle_root' in members ? 'merkle' : 'bundle',
    members,
    keys: keysIn({ jwks: members.jwks, verification: members.verification }),
    size: { bytes: document.text.length, values: document.values },
    problem:
      findRepeatedMember(document) ??
      findAmbiguousValue(document, members, [], keepsItsDigits) ??
      findReceiptAround(members),
  };
}

/** Only the list is checked, so a receipt could otherwise borrow the verdict of those that it lists. */
function findReceiptAround(members: JsonObject): Check | undefined {
  const name = ['payload', 'message_b64', 'signature_b64', 'signature'].find((name) => members[name] != null);
  const message = `Around its list of receipts it has a ${name} of its own, which is not checked.`;
  return name === undefined ? undefined : unchecked('format', message, [name]);
}

const SEALED_WHEN_SET = [
  'jwks',
  'exit_manifest',
  'content_disclosure',
  'regime_mapping_disclaimer',
  'regime_provenance',
  'tsa_trust',
];
const ALWAYS_SEALED = ['organization_id', 'start', 'end', 'agent_id', 'only_compliance', 'algorithm_registry_version'];

export function sealedMembers(members: JsonObject, count: number): JsonObject {
  const sealed: JsonObject = { receipt_count: count, receipts: [], revocation_manifest: [], regime_mapping: {} };
  for (const name of Object.keys(sealed)) if (name in members) sealed[name] = members[name];
  for (const name of ALWAYS_SEALED) sealed[name] = members[name] ?? null;
  for (const name of SEALED_WHEN_SET) if (members[name] != null) sealed[name] = members[name];
  const coverage = members.attested_framework_coverage;
  if (isObject(coverage) && Object.keys(coverage).length > 0) sealed.attested_framework_coverage = coverage;
  return sealed;
}

/** The sealed bytes before and after the entries, which are streamed between them. */
export function sealedText(members: JsonObject, count: number): [string, string] {
  const sealed = Object.entries(sealedMembers(members, count));
  const part = (keep: (name: string) => boolean): string =>
    writeJson(Object.fromEntries(sealed.filter(([name]) => keep(name))), ASQAV).slice(1, -1);
  return [`{${part((name) => name < 'receipts')},"receipts":[`, `],${part((name) => name > 'receipts')}}`];
}

export function sealingKey(members: JsonObject): PublicKey | undefined {
  const organization = textOf(members.organization_id);
  return createKey(decodeBase64(members.bundle_public_key), { organization });
}

export function mappedSignatureIds(members: JsonObject): string[] {
  return Object.values(membersOf(members.regime_mapping)).flatMap(textsOf);
}

/** The manifest's layout is not public, so any mention of a key counts. */
export function namesInRevocations(members: JsonObject): string[] {
  const names: string[] = [];
  const collect = (value: Json | undefined): void => {
    if (typeof value === 'string') names.push(value);
    else (isObject(value) ? Object.values(value) : itemsOf(value)).forEach(collect);
  };
  collect(members.revocation_manifest);
  return names;
}

/** How the client compliance bundle writes an entry before hashing it. */
export const MERKLE_LEAF: Dialect = { number: NUMBERS.python, order: ORDERS.codePoint, asciiOnly: true };
