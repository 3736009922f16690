import { sha256Hex } from '../../bytes';
import type { JsonDocument } from '../../json/parse';
import type { JsonObject } from '../../json/value';
import type { Receipt, ReceiptFacts } from '../../model/receipt';
import { note } from '../../model/verdict';

/** A record that tells of a call and has no signature. `what` completes "This is …". */
export function unsignedRecord(
  { record, document, what }: { record: JsonObject; document: JsonDocument; what: string },
  facts: Omit<ReceiptFacts, 'identity'>,
  explain: Receipt['explain'],
): Receipt {
  return {
    facts: { identity: sha256Hex(document.text), ...facts },
    checks: [note('signature', `This is ${what}, which nobody signed.`)],
    signed: {},
    unsigned: record,
    arguments: record.context ?? undefined,
    explain,
  };
}
