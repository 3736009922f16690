import { anyDigest, decodeBase64 } from '../../bytes';
import { ASQAV, NUMBERS, writeJson } from '../../json/canonical';
import { membersOf, type Json, type JsonObject } from '../../json/value';
import { algorithmNamed } from '../../keys/key';
import { cite } from '../../text/visible';
import { parseTime } from '../../time';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';
import type { Signature } from '../../model/receipt';
import { decodeSignature } from '../common/signatureText';
import { findAlteration } from './alteration';
import type { Shape } from './shapes';

const AGREE = pass('outer_copies', 'The copies outside the signature agree with the signed values.');
const BY_VALUE = { ...ASQAV, number: NUMBERS.ecmascript };
const OWN_MEMBERS = ['signature', 'anchors'];

/** Exports repeat signed values outside the signature, where a hasty reader would believe them. */
export function checkOuterCopies(shape: Shape, signature: Signature, messageHash: string): Check[] {
  const { signed, unsigned, seal } = shape;
  const { algorithm } = signature.claim;
  const checks: Check[] = [];
  let compared = 0;
  const compare = (name: string, agrees: (copy: Json) => boolean, what = 'the signed value'): void => {
    const copy = unsigned[name];
    if (copy == null) return;
    compared++;
    if (!agrees(copy)) checks.push(fail('outer_copies', `The unsigned ${cite(name)} differs from ${what}.`, [name]));
  };
  const sameSignature = (copy: Json): boolean =>
    copy === seal?.sig || sameBytes(decodeSignature(copy, algorithm), signature.bytes);

  for (const name in unsigned) {
    if (!Object.hasOwn(signed, name) || OWN_MEMBERS.includes(name) || isOwnValue(name, unsigned[name])) continue;
    compare(name, (copy) => sameValue(copy, signed[name]));
  }
  if (signed.type != null) compare('receipt_type', (copy) => copy === signed.type);
  compare('algorithm', (copy) => algorithmNamed(copy) === algorithm, 'the signature’s algorithm');
  compare('signature_b64', sameSignature, 'the signature');
  if (typeof unsigned.signature === 'string' && shape.sealPath[0] !== 'signature') {
    compare('signature', sameSignature, 'the signature');
  }
  if (shape.sealPath[0] !== 'signature_envelope') {
    compare('signature_envelope', (copy) => sameSignature(membersOf(copy).sig ?? null), 'the signature');
  }
  if (unsigned.message_b64 != null) {
    compared++;
    if (!sameBytes(decodeBase64(unsigned.message_b64), signature.message)) checks.unshift(disagreementIn(shape));
  }
  compare('message_sha256', (copy) => anyDigest(copy) === messageHash, 'the digest of the signed bytes');
  if (shape.rules === 'envelope' && !shape.verbatim) compare('compliance_mode', (copy) => copy === true, 'its shape');
  if (isUncheckableTime(signed, unsigned.signed_at)) {
    checks.push(unchecked('outer_copies', 'The unsigned “signed_at” has no signed time to agree with.', ['signed_at']));
  } else compare('signed_at', (copy) => signedTimes(signed).some((time) => sameValue(copy, time)), 'the signed time');
  if (unsigned.corrupted === true)
    checks.push(note('outer_copies', 'The export marks it as corrupted.', ['corrupted']));
  return checks.length === 0 && compared > 0 ? [AGREE] : checks;
}

/** Only the signature can tell which of the two is the original, so this takes no side. */
function disagreementIn(shape: Shape): Check {
  const altered = findAlteration(shape);
  const advice = 'Rely on neither until the signature is checked, and ask for a fresh export.';
  if (!altered) return fail('outer_copies', 'The unsigned “message_b64” is not the payload’s bytes.', ['message_b64']);
  return fail(
    'outer_copies',
    `${altered.name} is ${altered.here}, but in “message_b64” it is ${altered.there}.`,
    altered.at,
    advice,
  );
}

/** A hosted reply has a type of its own. A `/sign` reply, and any log shipper, adds a timestamp of its own. */
function isOwnValue(name: string, value: Json | undefined): boolean {
  return name === 'timestamp' || (name === 'type' && value === 'signature');
}

function signedTimes(signed: JsonObject): (Json | undefined)[] {
  const issued = signed.issued_at ?? signed.server_timestamp ?? signed.timestamp;
  return signed.type === 'protectmcp:observation' ? [issued, membersOf(signed.context).ts] : [issued];
}

function isUncheckableTime(signed: JsonObject, copy: Json | undefined): boolean {
  if (copy == null) return false;
  const times = signedTimes(signed);
  return times.at(-1) == null && !sameValue(copy, times[0]);
}

function sameValue(copy: Json, original: Json | undefined): boolean {
  if (copy === original) return true;
  // A copy that was saved again may spell 3 as 3.0.
  if (typeof copy !== 'string') return writeJson(copy, BY_VALUE) === writeJson(original ?? null, BY_VALUE);
  const meaning = (text: unknown): unknown => parseTime(text) ?? anyDigest(text) ?? text;
  return meaning(copy) === meaning(original);
}

function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a !== undefined && b !== undefined && Buffer.compare(a, b) === 0;
}
