import { bareDigest, decodeBase64, decodeUtf8, sha256Hex } from '../../bytes';
import { tryParseJson, type JsonDocument } from '../../json/parse';
import { itemsOf, membersOf, omit, textOf, type JsonObject } from '../../json/value';
import { ALGORITHM_NAMES, ALGORITHMS, type Algorithm } from '../../keys/key';
import type { Receipt, Signature } from '../../model/receipt';
import { note, unchecked } from '../../model/verdict';
import { plural } from '../../text/visible';
import { findRepeatedMember } from '../common/ambiguity';
import { readStatement } from './statements';

const MOST_SIGNATURES = 16;
const UNCHAINED = note('chain', 'An attestation has no link, so a removed one leaves no trace.');

export function readEnvelope(record: JsonObject, document: JsonDocument): Receipt {
  const type = record.payloadType as string;
  const payload = record.payload === '' ? Buffer.alloc(0) : decodeBase64(record.payload);
  const text = payload && decodeUtf8(payload);
  const content = tryParseJson(text);
  const entries = itemsOf(record.signatures).map(membersOf);
  // The pre-authentication encoding of DSSE's protocol, version 1.
  const message =
    payload && Buffer.concat([Buffer.from(`DSSEv1 ${Buffer.byteLength(type)} ${type} ${payload.length} `), payload]);
  const statement = readStatement(type, content?.value, entries);
  const repeated = content && findRepeatedMember(content);
  const blocker =
    findRepeatedMember(document) ??
    (repeated && { ...repeated, at: ['payload'] }) ??
    (message && type.isWellFormed()
      ? undefined
      : unchecked('structure', 'Its payload is not base64, or its type is not text.', ['payload'])) ??
    (entries.length > MOST_SIGNATURES
      ? unchecked('limit', `It has more than the limit of ${MOST_SIGNATURES} signatures.`, ['signatures'])
      : undefined);
  const [signature, ...alternatives] =
    message && !blocker
      ? entries.flatMap((entry, index) => signaturesIn(entry, index, message, statement.call.agent))
      : [];
  return {
    facts: {
      format: 'dsse',
      signing: entries.length > 0 ? 'signed' : 'none',
      identity: sha256Hex(message ?? document.text),
      issuedAt: statement.issuedAt,
      call: statement.call,
    },
    signature,
    alternatives,
    blocker,
    checks: [...statement.checks, UNCHAINED],
    signed: {
      payloadType: type,
      payload: content?.value ?? text ?? `${plural(payload?.length ?? 0, 'byte')} that are not text`,
    },
    unsigned: omit(record, ['payloadType', 'payload']),
    explain: statement.explain,
  };
}

/** The key decides the algorithm, so a signature is tried as each that has its length. */
function signaturesIn(
  { sig, keyid }: JsonObject,
  index: number,
  message: Buffer,
  agent: string | undefined,
): Signature[] {
  const [, prefix, encoded] = /^(ed25519:)?(.*)$/s.exec(textOf(sig) ?? '') ?? [];
  const bytes = decodeBase64(encoded);
  const as = (algorithm: Algorithm, bytes: Uint8Array | undefined): Signature => ({
    claim: { format: 'dsse', algorithm, kid: textOf(keyid), agent, triesEveryKey: true },
    bytes,
    message,
    // Pipelock may give the public key itself as the hint.
    embeddedKey: prefix && algorithm === 'Ed25519' ? bareDigest(keyid) : undefined,
    at: ['signatures', index, 'sig'],
  });
  const fitting = ALGORITHM_NAMES.filter((name) => ALGORITHMS[name].signatureBytes === bytes?.length);
  if (fitting.length > 0) return fitting.map((algorithm) => as(algorithm, bytes));
  const fromDer = bytes && unpackEcdsa(bytes);
  return fromDer ? [as('ES256', fromDer)] : ALGORITHM_NAMES.map((algorithm) => as(algorithm, undefined));
}

/** From DER's sequence of two integers to the two numbers at 32 bytes each. */
function unpackEcdsa(der: Buffer): Buffer | undefined {
  const second = 4 + (der[3] ?? 0);
  const isPair =
    der[0] === 0x30 &&
    der[1] === der.length - 2 &&
    der[2] === 2 &&
    der[second] === 2 &&
    der[second + 1] === der.length - second - 2;
  const numbers = [der.subarray(4, second), der.subarray(second + 2)].map((bytes) =>
    bytes.toString('hex').replace(/^00/, '').padStart(64, '0'),
  );
  return isPair && numbers.join('').length === 128 ? Buffer.from(numbers.join(''), 'hex') : undefined;
}
