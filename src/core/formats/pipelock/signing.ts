// What every signed Pipelock record shares: one algorithm, one spelling of the signature, and keys in hex.
import { decodeHex, sha256Hex } from '../../bytes';
import { boundedCache } from '../../collections';
import type { JsonDocument } from '../../json/parse';
import { numberOf, textOf, type Json, type JsonPath } from '../../json/value';
import type { SignerClaim } from '../../keys/keyring';
import type { Signature } from '../../model/receipt';
import { unchecked, type Check } from '../../model/verdict';
import { cite } from '../../text/visible';
import { findAmbiguousValue, findRepeatedMember, type NumberRule } from '../common/ambiguity';

export const FORMAT_ID = 'pipelock';

/** A record, and where in it the part to be read lies. */
export interface Site {
  document: JsonDocument;
  base: JsonPath;
  /** The session that its recorder entry names. */
  session?: string;
}

// Go reads an absent member as the zero of its type.
export const stringOf = (value: Json | undefined): string => textOf(value) ?? '';
export const integerOf = (value: Json | undefined): number => numberOf(value) ?? 0;

export function hexKeyOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' && /^[0-9a-f]{64}$/i.test(value) ? value.toLowerCase() : undefined;
}

const claims = boundedCache<SignerClaim>(256);
const NO_CLAIM: SignerClaim = { format: FORMAT_ID, algorithm: 'Ed25519' };

/** `signer` is a public key in hex, which names exactly one key, or else a label. */
export function signatureOf(
  text: Json | undefined,
  message: Uint8Array,
  signer: Json | undefined,
  at: JsonPath,
): Signature {
  const key = hexKeyOf(signer);
  const claim = key
    ? claims(key, () => ({ ...NO_CLAIM, fingerprint: sha256Hex(Buffer.from(key, 'hex')) }))
    : { ...NO_CLAIM, kid: textOf(signer) };
  const isSpelled = typeof text === 'string' && text.length === 136 && text.startsWith('ed25519:');
  return { claim, bytes: isSpelled ? decodeHex(text.slice(8)) : undefined, message, embeddedKey: key, at };
}

const isWhole: NumberRule = (number) => (number.isInteger || !number.rounds ? undefined : 'is not an integer');

export function findAmbiguity({ document, base }: Site, signed: Json, ...path: JsonPath): Check | undefined {
  return findRepeatedMember(document) ?? findAmbiguousValue(document, signed, [...base, ...path], isWhole);
}

export function unknownVersion(version: Json | undefined, at: JsonPath): Check {
  return unchecked('format', `It is of version ${cite(version)}, which cannot be read here.`, at);
}

export function unlistedMember(at: JsonPath): Check {
  const message = `Pipelock defines no member ${cite(at.at(-1))} here, so the signature does not cover it.`;
  return unchecked('structure', message, at, 'Ask for the file as Pipelock wrote it, or update this tool.');
}
