import { decodeBase64, sha256Hex } from '../../bytes';
import { ASQAV, writeJson } from '../../json/canonical';
import { membersOf, textOf, type Json, type JsonObject } from '../../json/value';
import { fail, unchecked, type Check } from '../../model/verdict';
import type { ReceiptFacts } from '../../model/receipt';

/** What can be checked without the other party's receipt. The places are relative to the payload. */
export function readCounterparty(
  payload: JsonObject,
  kid: Json | undefined,
): { checks: Check[]; counterparty?: ReceiptFacts['counterparty'] } {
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
  return { checks, counterparty: hash ? { hash, signatureId: textOf(binding.receipt_ref) } : undefined };
}

function digestIn(base64: Json | undefined): string | undefined {
  const bytes = decodeBase64(base64);
  return bytes?.length === 32 ? bytes.toString('hex') : undefined;
}
