import { decodeBase64, decodeHex } from '../../bytes';
import { rfc8785 } from '../../json/canonical';
import { omit, type JsonObject, type JsonPath } from '../../json/value';
import { ALGORITHMS, type Algorithm } from '../../keys/key';
import { cite, listOf } from '../../text/visible';
import { unchecked, type Check } from '../../model/verdict';

/** Its spelling is not signed, so every format takes both hex and base64. */
export function decodeSignature(text: unknown, algorithm: Algorithm): Uint8Array | undefined {
  const { signatureBytes } = ALGORITHMS[algorithm];
  const bytes = typeof text === 'string' && text.length === signatureBytes * 2 ? decodeHex(text) : decodeBase64(text);
  return bytes?.length === signatureBytes ? bytes : undefined;
}

export function unknownAlgorithm(name: unknown, at: JsonPath): Check {
  const message = `The algorithm ${cite(name)} is not one that can be checked here.`;
  return unchecked('signature', message, at, 'Only ML-DSA-65, Ed25519 and ES256 signatures can be checked.');
}

/** A signature that holds only over the bytes of a known, faulty writer is neither proof nor tampering. */
export function faultyWriter(writer: string, signed: string | Uint8Array): { message: Uint8Array; check: Check } {
  const advice = 'Ask the issuer to update its writer. Nothing suggests tampering.';
  const check = unchecked('signature', `The signature holds only over the bytes of ${writer}.`, undefined, advice);
  return { message: Buffer.from(signed), check };
}

/** Where a signature covers a whole record, whatever a log shipper adds breaks it. */
export function withoutAddedMembers(signed: JsonObject, own: readonly string[]): { message: Uint8Array; check: Check } {
  const added = Object.keys(omit(signed, own));
  const message = `The signature holds only without these members, which were added later: ${listOf(added)}.`;
  const check = unchecked('signature', message, added.slice(0, 1), 'Ask for the log as it was written.');
  return { message: Buffer.from(rfc8785(omit(signed, added))), check };
}
