// The bytes that an audit pack's seal covers.
import { decodeBase64 } from '../../bytes';
import { ASQAV, writeJson, type Dialect } from '../../json/canonical';
import type { JsonDocument } from '../../json/parse';
import { isObject, numberOf, textOf, type JsonObject } from '../../json/value';
import { createKey, type PublicKey } from '../../keys/key';
import type { Seal } from '../../model/container';
import { findAmbiguousValue, keepsItsDigits, type NumberRule } from '../common/ambiguity';
import { decodeSignature } from '../common/signatureText';

export const SEAL_MEMBERS = ['bundle_digest', 'bundle_signature', 'bundle_signature_algorithm', 'bundle_public_key'];
const SEALED_WHEN_SET = `jwks exit_manifest content_disclosure regime_mapping_disclaimer regime_provenance
  tsa_trust`.split(/\s+/);
const ALWAYS_SEALED = ['organization_id', 'start', 'end', 'agent_id', 'only_compliance', 'algorithm_registry_version'];

export function sealedMembers(members: JsonObject, count: number): JsonObject {
  const sealed: JsonObject = { receipt_count: count, receipts: [], revocation_manifest: [], regime_mapping: {} };
  for (const name of Object.keys(sealed)) if (name in members) sealed[name] = members[name];
  for (const name of ALWAYS_SEALED) sealed[name] = members[name] ?? null;
  for (const name of SEALED_WHEN_SET) if (members[name] != null) sealed[name] = members[name];
  const coverage = members.attested_framework_coverage;
  if (isObject(coverage) && Object.keys(coverage).length > 0) sealed.attested_framework_coverage = coverage;
  // A count is an integer, however it was saved.
  if (numberOf(sealed.receipt_count) === count) sealed.receipt_count = count;
  return sealed;
}

export function readSeal(members: JsonObject, count: number): Seal {
  const sealed = Object.entries(sealedMembers(members, count));
  const part = (keep: (name: string) => boolean): string =>
    writeJson(Object.fromEntries(sealed.filter(([name]) => keep(name))), ASQAV).slice(1, -1);
  const key = sealingKey(members);
  return {
    key,
    signature: key && decodeSignature(members.bundle_signature, key.algorithm),
    head: `{${part((name) => name < 'receipts')},"receipts":[`,
    tail: `],${part((name) => name > 'receipts')}}`,
  };
}

export function sealingKey(members: JsonObject): PublicKey | undefined {
  return createKey(decodeBase64(members.bundle_public_key), { organization: textOf(members.organization_id) });
}

/** Python keeps every digit of an integer. */
const asPythonReads: NumberRule = (number) => (number.isInteger ? undefined : keepsItsDigits(number));

export function writeAsPython(document: JsonDocument, dialect: Dialect = ASQAV): string | undefined {
  if (document.hasDuplicates || findAmbiguousValue(document, document.value, [], asPythonReads)) return undefined;
  return writeJson(document.value, dialect, document.hasEscapes);
}

/** Whether a count is written as 3.0, which shows that some program saved the file's integers as floats. */
export function wasSavedAsFloats({ receipt_count: count }: JsonObject): boolean {
  return typeof count !== 'number' && Number.isInteger(numberOf(count));
}
