import { anyDigest, sha256Hex } from '../bytes';
import { rfc8785 } from '../json/canonical';
import type { JsonDocument } from '../json/parse';
import { membersOf, numberOf, textOf, type JsonObject } from '../json/value';
import { parseTime } from '../time';
import { note } from '../model/verdict';
import * as acta from './acta/call';
import { findAmbiguousValue, keepsItsDigits } from './common/ambiguity';
import * as asqav from './asqav/call';
import type { Receipt, ReceiptFacts } from '../model/receipt';

const LAST_DATE = 8.64e15;

/** Records that tell of a call and are never signed. */
export function readUnsigned(record: JsonObject, document: JsonDocument): Receipt | undefined {
  const companion = (
    what: string,
    facts: Pick<ReceiptFacts, 'call'> & Partial<ReceiptFacts>,
    explain: Receipt['explain'],
  ): Receipt => ({
    facts: { signing: 'companion', identity: sha256Hex(document.text), ...facts },
    checks: [note('signature', `This is ${what}, which nobody signs.`)],
    signed: {},
    unsigned: record,
    arguments: record.context ?? undefined,
    explain,
  });
  const milliseconds = numberOf(record.timestamp);
  const issuedAt = Math.abs(milliseconds ?? NaN) < LAST_DATE ? milliseconds : parseTime(record.timestamp ?? record.at);

  if (record.type === 'scopeblind.signing_failure.v1') {
    const call = { ...acta.readCall(record, 'signing failure'), flag: 'signing failed' };
    const isAmbiguous = findAmbiguousValue(document, record, [], keepsItsDigits);
    const hash = sha256Hex(isAmbiguous ? document.text : rfc8785(record));
    const previous = anyDigest(record.previousReceiptHash) ?? null;
    const link = { order: 'line' as const, hash, previous, isChained: true, at: ['previousReceiptHash'] };
    return companion('the record of a failure to sign', { call, issuedAt, link }, () => acta.explain(call, record));
  }
  if (textOf(record.tool) && textOf(record.decision) && (record.v === 2 || 'reason_code' in record)) {
    const call = acta.readCall(record, undefined);
    return companion('a line of a decision log', { call, issuedAt }, () => acta.explain(call, record));
  }
  const unsignedResultDigest = anyDigest(record.result_digest ?? membersOf(record.execution_evidence).result_digest);
  const isRequest =
    textOf(record.action_type) && ('context' in record || 'hash' in record || 'compliance_mode' in record);
  if (!unsignedResultDigest && !isRequest) return undefined;
  const call = asqav.readCall(record);
  return companion('a signing request', { call, unsignedResultDigest }, () => asqav.explain(call, record));
}
