import { anyDigest, bareDigest, prefixedDigest, sha256Hex } from '../../bytes';
import { ASQAV, writeJson } from '../../json/canonical';
import type { JsonDocument } from '../../json/parse';
import { countOf, membersOf, textOf, type Json, type JsonObject } from '../../json/value';
import { algorithmNamed, type Algorithm } from '../../keys/key';
import type { SignerClaim } from '../../keys/keyring';
import { parseTime } from '../../time';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';
import type { ChainLink, Receipt, Signature } from '../../model/receipt';
import { decodeSignature, faultyWriter, unknownAlgorithm } from '../common/signatureText';
import { explain, readCall } from './call';
import { readCounterparty } from './counterparty';
import { checkGuards } from './guards';
import { findAlteration } from './alteration';
import { findAmbiguity, findWithholding, lacksSignedBytes } from './blockers';
import type { AsqavExtra } from './extra';
import { checkOuterCopies } from './outerCopies';
import { missingFlatMembers, shapeOf, withoutOptionalNulls, type Shape } from './shapes';
import { checkContext, checkStructure, checkTimes, GENESIS, OTHER_WRITERS } from './structure';

const TIME_MEMBER = { envelope: 'issued_at', flat: 'server_timestamp', message: 'timestamp' };

export function readAsqav(record: JsonObject, document: JsonDocument, now: number): Receipt {
  const shape = shapeOf(record);
  const { signed, unsigned, rules, verbatim, seal } = shape;
  const ambiguity = findAmbiguity(shape, document);
  const text = verbatim || ambiguity ? '' : writeJson(signed, ASQAV, document.hasEscapes);
  const message = verbatim?.bytes ?? Buffer.from(text);
  const messageHash = sha256Hex(ambiguity ? document.text : message);
  const withheld = findWithholding(shape, record);
  // The outer copies are all that there is to show of such a record. It is never tried, so they never pass as signed.
  const isHollow = withheld !== undefined && lacksSignedBytes(shape, record, messageHash);
  const values = isHollow ? { ...unsigned, ...signed } : signed;
  const issuedAt = parseTime(values[TIME_MEMBER[rules]] ?? (isHollow ? values.signed_at : undefined));
  const algorithm = algorithmNamed(seal?.alg);
  const blocker =
    ambiguity ?? withheld ?? (seal && !algorithm ? unknownAlgorithm(seal.alg, shape.sealPath.slice(0, 1)) : undefined);
  const signature = algorithm && !ambiguity && !isHollow ? signatureOf(shape, algorithm, message) : undefined;
  const { checks: bindingChecks, counterparty } = readCounterparty(signed, seal?.kid);
  const ownChecks = [...checkValues(shape), ...checkTimes(signed, TIME_MEMBER[rules], issuedAt, now), ...bindingChecks];
  const envelope = text && rules === 'envelope' && seal ? envelopeText(text, seal, document.hasEscapes) : undefined;
  const envelopeHash = envelope && sha256Hex(envelope);
  const call = readCall(values);
  const isKeyed = signed.hash_algo != null && signed.hash_algo !== 'sha256';
  return {
    facts: {
      format: 'asqav',
      signing: seal || withheld ? 'signed' : 'none',
      identity: isHollow ? sha256Hex(document.text) : messageHash,
      issuedAt,
      issuer: textOf(signed.issuer_id) ?? textOf(signed.org_id),
      call,
      link: rules === 'envelope' ? linkOf(shape, messageHash, isHollow ? record.message_sha256 : undefined) : undefined,
      receiptId: textOf(record.signature_id),
      envelopeHash,
      unrecorded: countOf(membersOf(signed.unsigned_gap).count),
      extra: {
        nonce: textOf(signed.nonce),
        expiresAt: parseTime(signed.expires_at),
        counterparty,
      } satisfies AsqavExtra,
      resultDigest: prefixedDigest(signed.result_digest),
      unsignedResultDigest: anyDigest(unsigned.result_digest ?? membersOf(unsigned.execution_evidence).result_digest),
      argumentsDigest: isKeyed ? undefined : anyDigest(membersOf(signed.payload_digest).hash ?? signed.hash),
    },
    signature,
    blocker,
    checks: [
      ...ownChecks.map((check) => within(shape, check)),
      ...checkPresentation(shape),
      ...(prefixedDigest(signed.key_thumbprint) && signature && algorithm !== 'ML-DSA-65' ? [ODD_THUMBPRINT] : []),
      ...(signature ? checkOuterCopies(shape, signature, messageHash) : []),
    ],
    signed,
    unsigned,
    arguments: isHollow ? undefined : (signed.context ?? undefined),
    anchors: {
      anchors: record.anchors,
      path: ['anchors'],
      sha256: envelopeHash,
      issuedAt,
      committed: () => commitmentsOf(shape, text, signature?.bytes),
    },
    explain: () => explain(call, values),
  };
}

const UNCHAINED = note(
  'chain',
  'Receipts of this kind have no link that can be checked, so a removed one leaves no trace.',
);
const ODD_THUMBPRINT = unchecked('key_thumbprint', 'Asqav defines key thumbprints for ML-DSA keys only.');
const FLAT_IS_WHOLE = pass('structure', 'It has every member of a flat receipt.');

function checkValues({ rules, signed }: Shape): Check[] {
  if (rules === 'envelope') return [...checkStructure(signed), ...checkGuards(signed), ...checkContext(signed)];
  if (rules === 'message') {
    // The same key seals packs, and a pack's sealed bytes can name an agent too.
    const isAction = textOf(signed.agent_id) && !('receipts' in signed);
    return isAction ? [UNCHAINED] : [unchecked('structure', 'Its message is not the action of a named agent.', [])];
  }
  const isKnown = signed.v === 1 && signed.mode === 'hash' && missingFlatMembers(signed).length === 0;
  const isNamed = textOf(signed.org_id) && textOf(signed.agent_id);
  const unknown = unchecked('structure', 'It is not a whole flat receipt of version 1.', []);
  return [isKnown && isNamed ? FLAT_IS_WHOLE : unknown, ...checkGuards(signed), UNCHAINED];
}

function checkPresentation({ rules, unsigned, verbatim }: Shape): Check[] {
  if (rules === 'envelope' && !verbatim && unsigned.anchors === null) {
    return [unchecked('anchor', 'Its anchors member is null, where an envelope has a list.', ['anchors'])];
  }
  const claimed = ['issuer_id', 'previousReceiptHash', 'key_thumbprint', 'seq'].find((name) => unsigned[name] != null);
  if (rules !== 'flat' || !claimed) return [];
  return [unchecked('structure', `It carries ${claimed}, which a flat receipt’s signature does not cover.`, [claimed])];
}

function within({ path, verbatim }: Shape, check: Check): Check {
  const { code, state, message, at, advice } = check;
  return Array.isArray(at) ? { code, state, message, at: verbatim ? path : path.concat(at), advice } : check;
}

function linkOf({ signed, path, verbatim }: Shape, hash: string, statedHash: Json | undefined): ChainLink {
  const previous = signed.previousReceiptHash === GENESIS ? null : bareDigest(signed.previousReceiptHash);
  const at = verbatim ? path : [...path, 'previousReceiptHash'];
  const [issuer, agent] = [textOf(signed.issuer_id) ?? textOf(signed.org_id), textOf(signed.agent_id)];
  const chain = { id: `${issuer}\n${agent}`, name: agent ?? issuer ?? 'unnamed agent' };
  const link: ChainLink = { chain, hash, previous, seq: countOf(signed.seq), isChained: true, at };
  const claimed = bareDigest(statedHash);
  return claimed ? { ...link, hash: claimed, isClaimed: true } : link;
}

function signatureOf(shape: Shape, algorithm: Algorithm, message: Uint8Array): Signature {
  const { signed, unsigned, seal, rules } = shape;
  const claim: SignerClaim = {
    format: 'asqav',
    kind: rules,
    algorithm,
    kid: textOf(seal?.kid),
    agent: textOf(signed.agent_id),
    issuer: textOf(signed.issuer_id),
    organization: textOf(signed.org_id),
    keyName: textOf(membersOf(signed.counterparty_binding).expect_ack_from),
    thumbprint:
      algorithm === 'ML-DSA-65' ? prefixedDigest(signed.key_thumbprint) && textOf(signed.key_thumbprint) : undefined,
  };
  return {
    claim,
    bytes: decodeSignature(seal?.sig, algorithm),
    message,
    variants: shape.verbatim ? undefined : () => variantsOf(shape),
    embeddedKey: textOf(unsigned.public_key_b64),
    at: shape.sealPath,
  };
}

function variantsOf(shape: Shape): ReturnType<NonNullable<Signature['variants']>> {
  const { signed, rules } = shape;
  const variants = OTHER_WRITERS.map(({ writer, dialect }) => faultyWriter(writer, writeJson(signed, dialect)));
  if (rules === 'flat') {
    const writer = 'a writer that leaves null members out of what it signs';
    variants.push(faultyWriter(writer, writeJson(withoutOptionalNulls(signed), ASQAV)));
  }
  const altered = findAlteration(shape);
  if (!altered) return variants;
  const { name, here, there, at, message } = altered;
  const finding = `${name} was changed after signing: it is ${here} here, but the signed value is ${there}.`;
  return [...variants, { message, check: fail('signature', finding, at) }];
}

/** What anchors and counterparties commit to. */
function envelopeText(payload: string, seal: JsonObject, hasEscapes?: boolean): string {
  return `{"payload":${payload},"signature":${writeJson(seal, ASQAV, hasEscapes)}}`;
}

/** The exact bytes first. */
function* commitmentsOf(
  { verbatim, rules, signed, seal }: Shape,
  text: string,
  signature: Uint8Array | undefined,
): Generator<string | Uint8Array> {
  // An anchor over a chained payload alone would not show when it was signed.
  if (verbatim && rules !== 'flat' && !('previousReceiptHash' in signed)) yield verbatim.bytes;
  if (rules !== 'envelope' || !seal) return;
  const payload = verbatim?.document?.text ?? text;
  yield envelopeText(payload, seal);
  for (const sig of respellings(signature)) yield envelopeText(payload, { ...seal, sig });
}

/** Some exports re-encoded the signature after it was anchored. */
function respellings(bytes: Uint8Array | undefined): string[] {
  const standard = Buffer.from(bytes ?? []).toString('base64');
  const padded = [standard, standard.replaceAll('+', '-').replaceAll('/', '_')];
  return [...new Set([...padded, ...padded.map((text) => text.replaceAll('=', ''))])];
}
