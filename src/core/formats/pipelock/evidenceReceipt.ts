// Version 2: canonical JSON in NFC, signed whole with its signature blanked.
import { sha256Hex } from '../../bytes';
import { writeJson } from '../../json/canonical';
import {
  findPath,
  isObject,
  itemsOf,
  membersOf,
  numberOf,
  omit,
  textOf,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../../json/value';
import type { Receipt } from '../../model/receipt';
import { fail, pass, unchecked, type Check } from '../../model/verdict';
import { cite } from '../../text/visible';
import { parseTime } from '../../time';
import { evidenceCall, explainEvidence, queryOf, redactionsIn } from './actionStory';
import { SORTED } from './goForm';
import { checkStart, readLink } from './position';
import { findAmbiguity, FORMAT_ID, hexKeyOf, integerOf, signatureOf, unknownVersion, type Site } from './signing';
import type { Trail } from './trail';

const BLANK = '{"algorithm":"","key_purpose":"","signature":"","signer_key_id":""}';
const PROFILE = 'pipelock-jcs-rfc8785-nfc-v1';
const UNDERSTOOD: Json[] = ['canonicalization', 'source_spans'];
const ACTIVATIONS: unknown[] = [
  'contract_promote_intent',
  'contract_rollback_authorized',
  'key_rotation',
  'contract_redaction_request',
];
const WELL_FORMED = pass('structure', 'It is a Pipelock evidence receipt, of version 2.');

export function readEvidenceReceipt(receipt: JsonObject, site: Site): Receipt {
  const { document, base, session } = site;
  const seal = membersOf(receipt.signature);
  const clashes: string[] = [];
  const plain = writeBoth(receipt, document.hasEscapes);
  // ASCII is in NFC already, and seeing that is far quicker than normalizing it.
  const isAscii = Buffer.byteLength(plain.whole) === plain.whole.length;
  const { text, whole } = isAscii ? plain : writeBoth(membersOf(toNfc(receipt, clashes)), true);
  const isSigned = isObject(receipt.signature)
    ? seal.signature != null && seal.signature !== ''
    : Boolean(receipt.signature);
  const blocker =
    findAmbiguity(site, receipt) ??
    findObstacle(receipt, clashes, base) ??
    (isSigned ? checkAlgorithm(seal, base) : undefined);
  const key = hexKeyOf(seal.signer_key_id);
  const hash = sha256Hex(whole);
  const extra: Trail = { kind: 'v2' };
  return {
    facts: {
      format: FORMAT_ID,
      signing: isSigned ? 'signed' : 'none',
      identity: sha256Hex(blocker ? document.text : text),
      issuedAt: parseTime(receipt.timestamp),
      call: evidenceCall(receipt, key),
      link: readLink('v2', receipt, { hash, key: key ?? textOf(seal.signer_key_id), path: base, session }),
      receiptId: textOf(receipt.event_id),
      glimpse: queryOf(membersOf(receipt.payload)),
      marks: redactionsIn(membersOf(receipt.payload)),
      extra,
    },
    signature:
      isSigned && !blocker
        ? signatureOf(seal.signature, Buffer.from(text), seal.signer_key_id, [...base, 'signature', 'signature'])
        : undefined,
    blocker,
    checks: [checkPurpose(receipt, base), ...checkStart(receipt, base)],
    signed: omit(receipt, ['signature']),
    unsigned: { signature: receipt.signature },
    explain: () => explainEvidence(receipt),
  };
}

/** The text that is signed, and the whole that the next link covers. They differ in the signature alone. */
function writeBoth(receipt: JsonObject, hasEscapes: boolean): { text: string; whole: string } {
  let [text, whole] = ['', ''];
  for (const name of SORTED.order(Object.keys(receipt))) {
    const label = `${text && ','}${writeJson(name, SORTED, hasEscapes)}:`;
    const value = writeJson(receipt[name] ?? null, SORTED, hasEscapes);
    text += label + (name === 'signature' ? BLANK : value);
    whole += label + value;
  }
  return { text: `{${text}}`, whole: `{${whole}}` };
}

/** `clashes` gains each name that two members come to share. */
function toNfc(value: Json, clashes: string[]): Json {
  if (typeof value === 'string') return value.normalize('NFC');
  if (Array.isArray(value)) return value.map((item) => toNfc(item, clashes));
  if (!isObject(value)) return value;
  const members = new Map<string, Json>();
  for (const [spelled, member] of Object.entries(value)) {
    const name = spelled.normalize('NFC');
    if (members.has(name)) clashes.push(name);
    members.set(name, toNfc(member ?? null, clashes));
  }
  return Object.fromEntries(members);
}

function findObstacle(receipt: JsonObject, [clash]: string[], base: JsonPath): Check | undefined {
  const { receipt_version, canonicalization, crit } = receipt;
  if (integerOf(receipt_version) !== 2) return unknownVersion(receipt_version, [...base, 'receipt_version']);
  const profile = canonicalization == null ? PROFILE : membersOf(canonicalization).jcs_profile;
  if (profile !== PROFILE)
    return unchecked('format', `Its canonical form, ${cite(profile)}, is not known here.`, [
      ...base,
      'canonicalization',
    ]);
  const unknown = Array.isArray(crit) || crit == null ? itemsOf(crit).find((name) => !UNDERSTOOD.includes(name)) : crit;
  if (unknown !== undefined)
    return unchecked('format', `It requires a reader to understand ${cite(unknown)}, which is not known here.`, [
      ...base,
      'crit',
    ]);
  if (clash !== undefined)
    return unchecked('json', `Two members are both named ${cite(clash)} once they are normalized.`, base);
  const fraction = findPath(receipt, (leaf) => !Number.isInteger(numberOf(leaf) ?? 0));
  return fraction && unchecked('json', 'Its canonical form allows only integers.', [...base, ...fraction]);
}

function checkAlgorithm({ algorithm }: JsonObject, base: JsonPath): Check | undefined {
  const message = `Pipelock signs with Ed25519, but this names the algorithm ${cite(algorithm)}.`;
  return algorithm === 'ed25519' ? undefined : unchecked('signature', message, [...base, 'signature', 'algorithm']);
}

function checkPurpose({ payload_kind, signature }: JsonObject, base: JsonPath): Check {
  const needed = ACTIVATIONS.includes(payload_kind) ? 'contract-activation-signing' : 'receipt-signing';
  const stated = membersOf(signature).key_purpose;
  if (stated === needed) return WELL_FORMED;
  const message = `A receipt of its kind needs a key for ${cite(needed)}, but its key_purpose is ${cite(stated)}.`;
  return fail('structure', message, [...base, 'signature', 'key_purpose']);
}
