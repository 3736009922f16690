// A line of the anchor log, which says how far a chain had come.
import { prefixedDigest, sha256Hex } from '../../bytes';
import { rfc8785 } from '../../json/canonical';
import type { JsonDocument } from '../../json/parse';
import { countOf, membersOf, omit, textOf, type JsonObject } from '../../json/value';
import type { Receipt } from '../../model/receipt';
import { fail } from '../../model/verdict';
import { cite, formatCount } from '../../text/visible';
import { parseTime } from '../../time';
import { findAmbiguousValue, findRepeatedMember, keepsItsDigits } from '../common/ambiguity';
import { readProof } from './keys';
import type { PlaceInChain } from './place';

const SIGNED = ['chain_id', 'sequence', 'receipt_hash', 'timestamp'];

export function isCheckpointBody(payload: JsonObject): boolean {
  return SIGNED.every((name) => name in payload);
}

export function readCheckpoint(record: JsonObject, document: JsonDocument): Receipt {
  const payload = membersOf(record.payload);
  const signed = Object.fromEntries(SIGNED.map((name) => [name, payload[name]]));
  const ambiguity = findRepeatedMember(document) ?? findAmbiguousValue(document, signed, ['payload'], keepsItsDigits);
  const text = ambiguity ? document.text : rfc8785(signed);
  const [chainId, seq, hash] = [textOf(signed.chain_id), countOf(signed.sequence), prefixedDigest(signed.receipt_hash)];
  const { signature, checks } = readProof(payload.signature, undefined, text, {}, ['payload', 'signature']);
  if (!chainId || !seq || !hash) checks.push(fail('structure', 'The checkpoint is malformed.', ['payload']));
  const extra: PlaceInChain = { chainId, reached: { seq: seq ?? 0, hash } };
  const answer = `This checkpoint says that chain ${cite(chainId)} had reached receipt ${formatCount(seq ?? 0)}.`;
  return {
    facts: {
      format: 'agent-receipts',
      signing: payload.signature ? 'signed' : 'none',
      identity: sha256Hex(text),
      issuedAt: parseTime(signed.timestamp),
      call: { role: 'other', title: 'checkpoint' },
      extra,
    },
    signature: payload.signature && !ambiguity ? signature : undefined,
    blocker: ambiguity,
    checks,
    signed,
    unsigned: { ...omit(record, ['payload']), ...omit(payload, SIGNED) },
    explain: () => ({ answer, stages: [], advice: [] }),
  };
}
