// What can keep a record's signature from being checked.
import { bareDigest } from '../../bytes';
import type { JsonDocument } from '../../json/parse';
import { findPath, isObject, numberOf, type JsonObject } from '../../json/value';
import { listOf } from '../../text/visible';
import { unchecked, type Check } from '../../model/verdict';
import { findAmbiguousValue, findRepeatedMember, keepsItsDigits, type NumberRule } from '../common/ambiguity';
import { missingFlatMembers, type Shape } from './shapes';
import { missingMembers } from './structure';

const EXPORT_AGAIN = 'Ask for an audit pack made with “asqav audit-pack export --include-signed-bytes”.';

export function findAmbiguity({ signed, path, rules, verbatim }: Shape, document: JsonDocument): Check | undefined {
  const repeated = findRepeatedMember(document);
  if (repeated || !verbatim) return repeated ?? findAmbiguousValue(document, signed, path, numberRule(signed));
  const message = verbatim.document;
  if (!isObject(message?.value)) return unchecked('structure', 'Its message is not a JSON object.', path);
  const inMessage =
    findRepeatedMember(message) ??
    (rules === 'message' ? undefined : findAmbiguousValue(message, signed, path, numberRule(signed)));
  return inMessage && { ...inMessage, at: path };
}

function numberRule({ v }: JsonObject): NumberRule {
  return (number) => {
    if (number.isInteger) return 'lies outside ±(2^53 − 1)';
    return (
      keepsItsDigits(number) ??
      (numberOf(v) === 1 && Number.isInteger(number.toJSON()) ? 'is an integer written as a float' : undefined)
    );
  };
}

/** Why the record may not hold all that was signed. Anyone can add such a reason, so it never spares a check. */
export function findWithholding(
  { signed, rules, isPartial, path, seal }: Shape,
  record: JsonObject,
): Check | undefined {
  const isWithheld = (leaf: unknown): boolean =>
    typeof leaf === 'string' && leaf.startsWith('withheld: re-export with');
  if (record.signed_bytes_withheld === true || ('message_sha256' in record && findPath(signed, isWithheld))) {
    return unchecked(
      'signed_bytes',
      'The export withheld the signed bytes, as it does by default.',
      path,
      EXPORT_AGAIN,
    );
  }
  if (record.type === 'signature' || 'verification_detail' in record) {
    return unchecked(
      'signed_bytes',
      'This is a hosted /verify reply, which redacts the signed bytes.',
      path,
      EXPORT_AGAIN,
    );
  }
  if (!seal && 'signature_preview' in record) {
    return unchecked('signed_bytes', 'It holds only a preview of its signature.', ['signature_preview'], EXPORT_AGAIN);
  }
  if (!isPartial || !seal) return undefined;
  const lacks =
    rules === 'flat' ? `the signed members ${listOf(missingFlatMembers(signed))}` : 'the bytes that were signed';
  return unchecked('signed_bytes', `It has a signature, but lacks ${lacks}.`, path, EXPORT_AGAIN);
}

/** Whether a record that says so plainly lacks its signed bytes. Otherwise its signature is worth trying. */
export function lacksSignedBytes({ signed, rules, isPartial }: Shape, record: JsonObject, hash: string): boolean {
  const isRedacted = rules === 'envelope' && missingMembers(signed).length > 0;
  return isPartial === true || isRedacted || (bareDigest(record.message_sha256) ?? hash) !== hash;
}
