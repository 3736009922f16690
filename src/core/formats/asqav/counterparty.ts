import { decodeBase64, sha256Hex } from '../../bytes';
import { ASQAV, writeJson } from '../../json/canonical';
import { membersOf, textOf, type Json, type JsonObject } from '../../json/value';
import { getOrAdd } from '../../collections';
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import type { Reread } from '../../model/receiptFormat';
import { fail, pass, unchecked, type Check } from '../../model/verdict';
import { canContradict, indexBy } from '../../model/witnesses';
import { extraOf, type AsqavExtra } from './extra';

/** What can be checked without the other party's receipt. The places are relative to the payload. */
export function readCounterparty(
  payload: JsonObject,
  kid: Json | undefined,
): { checks: Check[]; counterparty?: AsqavExtra['counterparty'] } {
  if (payload.counterparty_binding == null) return { checks: [] };
  const binding = membersOf(payload.counterparty_binding);
  const at = (name: string): string[] => ['counterparty_binding', name];
  if (binding.scope !== 'envelope_minus_anchors') {
    return { checks: [unchecked('counterparty', 'The binding does not say that it leaves anchors out.', at('scope'))] };
  }
  const checks: Check[] = [];
  const hash = digestIn(binding.envelope_hash);
  if (!hash) checks.push(fail('counterparty', 'The binding’s envelope hash is malformed.', at('envelope_hash')));
  const expected = binding.expect_ack_from;
  if (expected != null && expected !== kid) {
    checks.push(fail('counterparty', 'It was signed by another party than the one expected.', at('expect_ack_from')));
  }
  if (binding.terms != null && digestIn(binding.terms_digest) !== sha256Hex(writeJson(binding.terms, ASQAV))) {
    checks.push(fail('counterparty', 'The binding’s terms do not have their digest.', at('terms_digest')));
  }
  return { checks, counterparty: hash ? { hash, receiptId: textOf(binding.receipt_ref) } : undefined };
}

function digestIn(base64: Json | undefined): string | undefined {
  const bytes = decodeBase64(base64);
  return bytes?.length === 32 ? bytes.toString('hex') : undefined;
}

interface Binding {
  record: EvidenceRecord;
  /** The receipt whose bytes it binds, and the one whose id it gives. */
  bound?: EvidenceRecord;
  named?: EvidenceRecord;
}

export function findBindings(records: readonly EvidenceRecord[], reread: Reread): Binding[] {
  const binding = records.filter((record) => extraOf(record).counterparty);
  if (binding.length === 0) return [];
  const byHash = indexBy(records, ({ summary }) => summary?.envelopeHash);
  const byId = indexBy(records, ({ summary }) => summary?.receiptId);
  const respellings = new Map<EvidenceRecord, string[]>();
  const hashesOf = (origin: EvidenceRecord): string[] =>
    getOrAdd(respellings, origin, () => Array.from(reread(origin)?.anchors?.committed() ?? [], sha256Hex));
  return binding.map((record) => {
    const { hash = '', receiptId = '' } = extraOf(record).counterparty ?? {};
    const named = byId.get(receiptId);
    return { record, named, bound: byHash.get(hash) ?? (named && hashesOf(named).includes(hash) ? named : undefined) };
  });
}

export function checkCounterparties(records: readonly EvidenceRecord[], reread: Reread): RecordCheck[] {
  const at = ['payload', 'counterparty_binding', 'envelope_hash'];
  return findBindings(records, reread).map(({ record, bound, named }) => {
    if (bound) return [record, pass('counterparty', `It binds ${nameOf(bound, record)}.`)];
    if (!named) return [record, unchecked('counterparty', 'The receipt that it binds was not supplied.', at)];
    const report = canContradict(named, record) ? fail : unchecked;
    return [record, report('counterparty', `It names ${nameOf(named, record)}, but binds different bytes.`, at)];
  });
}
