import { anyDigest, sha256Hex } from '../../bytes';
import { rfc8785 } from '../../json/canonical';
import type { JsonDocument } from '../../json/parse';
import { numberOf, textOf, type JsonObject } from '../../json/value';
import type { ChainLink, Receipt, ReceiptFacts } from '../../model/receipt';
import { parseTime } from '../../time';
import { findAmbiguousValue, keepsItsDigits } from '../common/ambiguity';
import { unsignedRecord } from '../common/unsigned';
import { explain, readCall } from './call';
import { argumentsDigestIn } from './disclosures';
import { readGate } from './policies/gate';

const LAST_DATE = 8.64e15;

/** What protect-mcp writes in place of a receipt when it cannot sign, and the lines of its decision log. */
export function readUnsignedLine(record: JsonObject, document: JsonDocument): Receipt | undefined {
  const milliseconds = numberOf(record.timestamp);
  const issuedAt = Math.abs(milliseconds ?? NaN) < LAST_DATE ? milliseconds : parseTime(record.timestamp ?? record.at);
  const line = (what: string, signing: ReceiptFacts['signing'], flag?: string, link?: ChainLink): Receipt => {
    const read = readCall(record, flag);
    const call = { ...read, flag: flag ?? read.flag };
    const facts = {
      format: 'acta',
      signing,
      call,
      issuedAt,
      link,
      argumentsDigest: argumentsDigestIn(record),
      extra: readGate(record),
    };
    return unsignedRecord({ record, document, what }, facts, () => explain(call, record));
  };
  if (record.type === 'scopeblind.signing_failure.v1') {
    const isAmbiguous = findAmbiguousValue(document, record, [], keepsItsDigits);
    const hash = sha256Hex(isAmbiguous ? document.text : rfc8785(record));
    // The hook server links this line into its chain. The proxy gives it no link, and links past it.
    const previous = anyDigest(record.previousReceiptHash) ?? null;
    const link = { hash, previous, isChained: previous !== null, at: ['previousReceiptHash'] };
    return line('the record of a failure to sign', 'none', 'signing failed', link);
  }
  if (record.signed === false && 'request_id' in record) {
    return line('a line that protect-mcp wrote without a key', 'none', 'written without a key');
  }
  const isDecision = textOf(record.tool) && textOf(record.decision) && (record.v === 2 || 'reason_code' in record);
  return isDecision ? line('a line of a decision log', 'companion') : undefined;
}
