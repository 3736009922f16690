import { anyDigest, bareDigest, decodeHex, sha256Hex } from '../../bytes';
import { NUMBERS, ORDERS, rfc8785, writeJson } from '../../json/canonical';
import type { JsonDocument } from '../../json/parse';
import { isObject, membersOf, omit, textOf, textsOf, type JsonObject, type JsonPath } from '../../json/value';
import { algorithmNamed, type Algorithm } from '../../keys/key';
import type { IsRedacted } from '../../text/marked';
import { listOf } from '../../text/visible';
import { parseTime } from '../../time';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';
import { findAmbiguousValue, findRepeatedMember, keepsItsDigits } from '../common/ambiguity';
import type { ChainLink, Receipt, Signature } from '../../model/receipt';
import { decodeSignature, faultyWriter, unknownAlgorithm, withoutAddedMembers } from '../common/signatureText';
import { explain, readCall } from './call';
import { argumentsDigestIn, commitmentsIn, withDisclosures } from './disclosures';
import { readGate } from './policies/gate';

export const COMMITTED = 'scopeblind.receipt.committed.v1';

const LOOSE_RESULT = ['result'] as const;
const LOOSE_DIGESTS = ['result', 'arguments'] as const;

interface Shape {
  kind: 'envelope' | 'v2' | 'committed';
  signed: JsonObject;
  unsigned: JsonObject;
  /** The members that tell of the call. */
  body: JsonObject;
  bodyPath: JsonPath;
  seal: JsonObject;
}

function shapeOf(record: JsonObject): Shape {
  const { payload, signature } = record;
  const inner = isObject(payload) ? { body: payload, bodyPath: ['payload'] } : undefined;
  if (inner && isObject(signature)) {
    return { kind: 'envelope', signed: inner.body, unsigned: omit(record, ['payload']), seal: signature, ...inner };
  }
  const whole = { signed: omit(record, ['signature']), unsigned: { signature }, body: record, bodyPath: [], ...inner };
  if (isObject(signature)) return { kind: 'committed', seal: signature, ...whole };
  return { kind: 'v2', seal: { alg: record.algorithm, kid: record.kid, sig: signature }, ...whole };
}

export function readActa(record: JsonObject, document: JsonDocument): Receipt {
  const shape = shapeOf(record);
  const { signed, unsigned, body, seal, kind } = shape;
  const ambiguity = findRepeatedMember(document) ?? findAmbiguousValue(document, record, [], keepsItsDigits);
  const algorithm = algorithmNamed(seal.alg);
  const text = ambiguity ? document.text : rfc8785(signed);
  const wholeHash = sha256Hex(ambiguity ? document.text : rfc8785(record));
  const signedHash = sha256Hex(text);
  const call = readCall(body, textOf(signed.type));
  const readback = membersOf(body.action_readback);
  const [link, linkCheck] = readLink(shape, wholeHash, ambiguity ? [] : aliasesOf(shape, signedHash));
  return {
    facts: {
      format: 'acta',
      signing: seal.sig ? 'signed' : 'none',
      identity: signedHash,
      issuedAt: parseTime(signed.issued_at ?? signed.timestamp ?? body.issued_at),
      issuer: textOf(signed.issuer_id) ?? textOf(signed.issuer),
      call,
      link,
      envelopeHash: wholeHash,
      argumentsDigest: argumentsDigestIn(body),
      extra: readGate(body),
      resultDigest: bareDigest(membersOf(body.payload_digest).output_hash),
      // The hook server hashes a string as it is, and anything else in its own member order.
      looseDigests: membersOf(body.payload_digest).canonical === 'jcs' ? LOOSE_RESULT : LOOSE_DIGESTS,
      commitments: commitmentsIn(body, document),
    },
    signature: seal.sig && algorithm && !ambiguity ? signatureOf(shape, algorithm, text) : undefined,
    blocker: ambiguity ?? (seal.sig ? findObstacle(shape, algorithm) : undefined),
    checks: [checkStructure(shape), ...(linkCheck ? [linkCheck] : []), ...noteContraryCopies(shape)],
    signed,
    unsigned,
    isRedacted: redactionsOf(readback),
    arguments: readback.payload_preview ?? membersOf(body.action).params,
    explain: (disclosures) => {
      const opened = withDisclosures(body, disclosures);
      const story = explain(readCall(opened, textOf(signed.type)), opened);
      if (kind === 'committed' && !disclosures) story.advice.unshift('Its fields are hidden. Add the disclosure file.');
      return story;
    },
  };
}

const UNKNOWN_SHAPE = unchecked('structure', 'It is not in a shape that ACTA defines.', []);

/** An unknown shape may sign other bytes than we would try, so a signature that fails there disproves nothing. */
function findObstacle(shape: Shape, algorithm: Algorithm | undefined): Check | undefined {
  if (!algorithm) return unknownAlgorithm(shape.seal.alg, ['signature']);
  return isKnown(shape) ? undefined : UNKNOWN_SHAPE;
}

function isKnown({ kind, signed }: Shape): boolean {
  if (kind === 'committed') return signed.type === COMMITTED;
  if (kind === 'v2') return signed.v === 2;
  // A v2 receipt's signed bytes, or a pack's, would verify as a payload while hiding what they hold.
  return !(isObject(signed.payload) && 'algorithm' in signed) && !('receipts' in signed && 'receipt_count' in signed);
}

function checkStructure(shape: Shape): Check {
  const { kind, signed, seal } = shape;
  if (kind === 'envelope' && 'signature' in signed) {
    return fail('structure', 'The signed object holds a signature member of its own.', ['payload', 'signature']);
  }
  if (signed.issuer_id != null && seal.sig && kind === 'envelope' && signed.issuer_id !== seal.kid) {
    return fail('outer_copies', 'The unsigned kid differs from the signed issuer_id.', ['signature', 'kid']);
  }
  return isKnown(shape) ? pass('structure', `It is an ACTA ${kind} receipt.`) : UNKNOWN_SHAPE;
}

/** ACTA defines no copies outside the signature, so one that differs is only pointed out. */
function noteContraryCopies({ kind, signed, unsigned }: Shape): Check[] {
  const differs = (name: string): boolean =>
    name !== 'signature' &&
    Object.hasOwn(signed, name) &&
    JSON.stringify(unsigned[name]) !== JSON.stringify(signed[name]);
  const names = kind === 'envelope' ? Object.keys(unsigned).filter(differs) : [];
  const message = `Outside the signature, these differ from the signed values, which alone are shown: ${listOf(names)}.`;
  return names.length > 0 ? [note('outer_copies', message, names.slice(0, 1))] : [];
}

const PAYLOAD_LINK = fail('chain', 'Its link covers only the payload of the receipt before, not its signature.');
const EARLY_PAYLOAD_LINK = note('chain', 'It links to its predecessor’s payload alone, as early drafts allowed.');

function aliasesOf({ kind, body, signed, unsigned, seal }: Shape, payloadHash: string): ChainLink['aliases'] {
  const isEarly = /-0[0-2]$/.test(textOf(body.spec) ?? '');
  const aliases = [{ hash: payloadHash, check: isEarly ? EARLY_PAYLOAD_LINK : PAYLOAD_LINK }];
  const added = kind === 'envelope' ? Object.keys(unsigned).filter((name) => name !== 'signature') : [];
  if (added.length === 0) return aliases;
  const message = `Its link holds once these unsigned members of its predecessor are set aside: ${listOf(added)}.`;
  return [
    ...aliases,
    { hash: sha256Hex(rfc8785({ payload: signed, signature: seal })), check: note('chain', message) },
  ];
}

function readLink({ kind, body, bodyPath }: Shape, hash: string, aliases: ChainLink['aliases']): [ChainLink, Check?] {
  const stated = body.previousReceiptHash;
  const at = [...bodyPath, 'previousReceiptHash'];
  const previous = stated == null ? null : anyDigest(stated);
  const link = { hash, aliases, previous, isChained: kind === 'envelope' || stated != null, at };
  if (!link.isChained) {
    return [link, note('chain', 'Receipts of this kind have no link, so a removed one leaves no trace.')];
  }
  if (link.previous !== undefined) return [link];
  return /^(?!sha256:)[a-z0-9-]+:[0-9a-f]+$/.test(textOf(stated) ?? '')
    ? [link, unchecked('chain', 'Its link uses a hash algorithm that cannot be checked here.', at)]
    : [link, fail('chain', 'Its link is not 64 lower-case hex digits.', at)];
}

function signatureOf({ kind, signed, body, seal }: Shape, algorithm: Algorithm, text: string): Signature {
  const toMessage = (json: string): Buffer =>
    kind === 'committed' ? Buffer.from(sha256Hex(json), 'hex') : Buffer.from(json);
  const signedKey = algorithm === 'Ed25519' ? decodeHex(bareDigest(body.public_key)) : undefined;
  const writer = 'protect-mcp 0.10.1, which sorts names like numbers by value';
  return {
    claim: {
      format: 'acta',
      algorithm,
      kid: textOf(seal.kid),
      agent: textOf(body.agent_id),
      issuer: textOf(signed.issuer_id) ?? textOf(signed.issuer),
      organization: textOf(signed.org_id),
      keyName: textOf(kind === 'v2' ? signed.kid : signed.issuer_id),
      fingerprint: signedKey && sha256Hex(signedKey),
    },
    bytes: decodeSignature(seal.sig, algorithm),
    message: toMessage(text),
    variants: () => [
      faultyWriter(writer, toMessage(writeJson(signed, { number: NUMBERS.rounded, order: ORDERS.javascript }))),
      faultyWriter('a writer that hashes before signing, which the draft forbids', Buffer.from(sha256Hex(text), 'hex')),
      ...(kind === 'v2' ? [withoutAddedMembers(signed, V2_MEMBERS)] : []),
    ],
    embeddedKey: signedKey?.toString('hex') ?? textOf(seal.public_key ?? seal.pubkey),
    at: kind === 'v2' ? ['signature'] : ['signature', 'sig'],
  };
}

const V2_MEMBERS = ['v', 'type', 'algorithm', 'kid', 'issuer', 'issued_at', 'payload'];

/** Answers for paths within the arguments and within the signed members alike. */
function redactionsOf(readback: JsonObject): IsRedacted {
  const listed = new Set(textsOf(readback.redacted_fields));
  return (path) =>
    listed.has(path.replace(/^(payload\.)?action_readback\.payload_preview\./, '')) ||
    /(^|\.)_redacted\.fields\.[^.]+\.commitment$|^committed_field_names\.\d+$/.test(path);
}
