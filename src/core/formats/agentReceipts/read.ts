import { prefixedDigest, sha256Hex } from '../../bytes';
import { rfc8785 } from '../../json/canonical';
import type { JsonDocument } from '../../json/parse';
import { countOf, isObject, membersOf, omit, textOf, type Json, type JsonObject } from '../../json/value';
import type { ChainLink, Receipt } from '../../model/receipt';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';
import { cite, listOf } from '../../text/visible';
import { parseTime } from '../../time';
import { findAmbiguousValue, findRepeatedMember, keepsItsDigits } from '../common/ambiguity';
import { withoutAddedMembers } from '../common/signatureText';
import { describeAction, explainAction, isSealed, unrecordedIn } from './action';
import { readProof, readRotation } from './keys';
import type { PlaceInChain } from './place';

const OWN_MEMBERS = ['@context', 'id', 'type', 'version', 'issuer', 'issuanceDate', 'credentialSubject'];
const CHAIN = ['credentialSubject', 'chain'];
const WELL_FORMED = pass('structure', 'It has every required member.');

export function readCredential(record: JsonObject, document: JsonDocument): Receipt {
  const signed = omit(record, ['proof']);
  const [issuer, subject, proof] = [
    membersOf(record.issuer),
    membersOf(record.credentialSubject),
    membersOf(record.proof),
  ];
  const [action, chain, delegation] = [
    membersOf(subject.action),
    membersOf(subject.chain),
    membersOf(subject.delegation),
  ];
  const ambiguity = findRepeatedMember(document) ?? findAmbiguousValue(document, signed, [], keepsItsDigits);
  const text = ambiguity ? document.text : rfc8785(signed);
  const identity = sha256Hex(text);
  const rotation = readRotation(subject.keyRotation);
  const signer = { issuer: textOf(issuer.id), chain: textOf(chain.chain_id), oldKey: rotation.oldKey };
  const { signature, checks } = readProof(proof.proofValue, proof.verificationMethod, text, signer, [
    'proof',
    'proofValue',
  ]);
  const isKnown = proof.type === 'Ed25519Signature2020';
  const isSigned = record.proof != null;
  const call = describeAction(record);
  const extra: PlaceInChain = {
    chainId: signer.chain,
    principal: textOf(membersOf(subject.principal).id),
    isTerminal: chain.terminal === true,
    newKey: rotation.newKey,
    retryKey: textOf(action.idempotency_key),
    parent: isObject(subject.delegation)
      ? {
          receiptId: textOf(delegation.parent_receipt_id),
          chainId: textOf(delegation.parent_chain_id),
          issuer: textOf(membersOf(delegation.delegator).id),
        }
      : undefined,
  };
  return {
    facts: {
      format: 'agent-receipts',
      signing: isSigned ? 'signed' : 'none',
      identity,
      issuedAt: parseTime(action.timestamp) ?? parseTime(record.issuanceDate),
      issuer: signer.issuer,
      call,
      link: linkOf(chain, signer.issuer, identity, ambiguity ? undefined : aliasesOf(signed, text)),
      receiptId: textOf(record.id),
      resultDigest: prefixedDigest(membersOf(subject.outcome).response_hash),
      argumentsDigest: prefixedDigest(action.parameters_hash),
      unrecorded: unrecordedIn(action),
      extra,
    },
    signature:
      isKnown && !ambiguity ? { ...signature, variants: () => [withoutAddedMembers(signed, OWN_MEMBERS)] } : undefined,
    blocker:
      ambiguity ??
      (isSigned && !isKnown
        ? unchecked('signature', `The proof’s type ${cite(proof.type)} is not one that can be checked here.`, [
            'proof',
            'type',
          ])
        : undefined),
    checks: [...checks, ...checkStructure(issuer, subject), ...rotation.checks, ...noteTimestamp(action)],
    signed,
    unsigned: isSigned ? { proof: record.proof } : {},
    arguments: isSealed(action.parameters_disclosure) ? action.target : (action.parameters_disclosure ?? action.target),
    explain: () => explainAction(call, subject),
  };
}

function linkOf(
  chain: JsonObject,
  issuer: string | undefined,
  hash: string,
  aliases: ChainLink['aliases'],
): ChainLink | undefined {
  const [name, seq] = [textOf(chain.chain_id), countOf(chain.sequence)];
  const previous = chain.previous_receipt_hash === null ? null : prefixedDigest(chain.previous_receipt_hash);
  if (!name || seq === undefined) return undefined;
  return {
    chain: { id: `${issuer}\n${name}`, name },
    hash,
    aliases,
    previous,
    seq,
    isChained: true,
    at: [...CHAIN, 'previous_receipt_hash'],
  };
}

const NULLS_DROPPED = note(
  'chain',
  'It links to its predecessor without that receipt’s null members, as the TypeScript SDK does.',
);

function aliasesOf(signed: JsonObject, text: string): ChainLink['aliases'] {
  if (!/(?<!"previous_receipt_hash"):null/.test(text)) return undefined;
  const dropNulls = (name: string, value: Json): Json | undefined =>
    value === null && name !== 'previous_receipt_hash' ? undefined : value;
  return [{ hash: sha256Hex(rfc8785(JSON.parse(JSON.stringify(signed, dropNulls)) as Json)), check: NULLS_DROPPED }];
}

function checkStructure(issuer: JsonObject, subject: JsonObject): Check[] {
  const chain = membersOf(subject.chain);
  const { previous_receipt_hash: link, terminal, status } = chain;
  const seq = countOf(chain.sequence);
  const required = {
    'issuer.id': textOf(issuer.id),
    action: isObject(subject.action),
    outcome: isObject(subject.outcome),
    'chain.chain_id': textOf(chain.chain_id),
    'chain.sequence': seq,
    'chain.previous_receipt_hash': link !== undefined,
  };
  const absent = Object.entries(required).flatMap(([name, isThere]) => (isThere ? [] : name));
  if (absent.length > 0)
    return [fail('structure', `Required members are missing or malformed: ${listOf(absent)}.`, CHAIN)];
  const at = [...CHAIN, 'previous_receipt_hash'];
  if (seq === 1 && link !== null) return [fail('chain', 'It is the first of its chain, yet it has a link.', at)];
  if (seq !== 1 && !prefixedDigest(link))
    return [fail('chain', 'It is not the first of its chain, yet it has no well-formed link.', at)];
  if (
    terminal === true
      ? ![undefined, 'complete', 'interrupted'].includes(status as string)
      : terminal != null || status != null
  ) {
    return [
      fail(
        'structure',
        'Only a terminal receipt has “terminal” or a chain status, which is complete or interrupted.',
        CHAIN,
      ),
    ];
  }
  return [WELL_FORMED];
}

function noteTimestamp({ trusted_timestamp: token }: JsonObject): Check[] {
  const message = 'Its trusted_timestamp proves no time: it is defined over bytes that hold the token itself.';
  return token == null ? [] : [note('proven_time', message, ['credentialSubject', 'action', 'trusted_timestamp'])];
}
