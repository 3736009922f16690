import { isObject, membersOf, numberOf, textOf, type Json, type JsonObject } from '../../../json/value';
import type { CortexFact } from '../exportFacts';
import { readSpans } from './otlpSpans';
import { readCheckpoint, readDetail, readRow, readRun, readStepRow } from './runRecords';
import { readPage, readScan } from './scanRecords';
import { readEventPage } from './stream';

/** Whatever else it holds, a record with one of these is left to the checks. */
const SIGNED_MEMBERS = ['signature', 'signature_b64', 'payload', 'receipts', 'previousReceiptHash'];

/** One parsed JSON record. Undefined if it is not a Cortex or Shield export. */
export function readCortex(value: Json): CortexFact[] | undefined {
  if (mayBeSigned(value)) return undefined;
  const { ok, envelope, data } = membersOf(value);
  const body = ok === true && envelope === 'v1' ? data : value;
  if (Array.isArray(body)) return readAll(body);
  if (!isObject(body) || mayBeSigned(body)) return undefined;
  return readSpans(body) ?? readDetail(body) ?? readEventPage(body) ?? readList(body) ?? readAll([body]);
}

function mayBeSigned(value: Json): boolean {
  return isObject(value) && SIGNED_MEMBERS.some((name) => name in value);
}

function readList(body: JsonObject): CortexFact[] | undefined {
  if (!Array.isArray(body.items)) return undefined;
  const facts = body.items.length === 0 && 'refreshed_at' in body ? [] : readAll(body.items);
  const page = facts && readPage(body, facts);
  return page ? [...facts, page] : facts?.length ? facts : undefined;
}

/** A damaged item does not cost the rest of its list, but one that may be a receipt does. */
function readAll(items: Json[]): CortexFact[] | undefined {
  if (items.some(mayBeSigned)) return undefined;
  const facts = items.flatMap((item) => readItem(membersOf(item)) ?? []);
  if (facts.length === 0) return undefined;
  return facts.length < items.length ? [...facts, { kind: 'unread', where: 'item' }] : facts;
}

function readItem(item: JsonObject): CortexFact | undefined {
  return (
    readScan(item) ?? readRow(item) ?? readCheckpoint(item) ?? readStepRow(item) ?? readRun(item) ?? readAudit(item)
  );
}

function readAudit(record: JsonObject): CortexFact | undefined {
  const action = textOf(record.action);
  const isAudit = [record.resource, record.category, record.outcome, record.severity].every(textOf);
  if (!action || !isAudit || !/^(cortex|shield)\./.test(action)) return undefined;
  const metadata = membersOf(record.metadata);
  const texts = Object.entries(metadata).filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  return {
    kind: 'audit',
    action,
    subject: textOf(record.resource_id) ?? '',
    metadata: Object.fromEntries(texts),
    elapsed: durationOf(metadata.elapsed_ms),
  };
}

function durationOf(value: Json | undefined): number | undefined {
  const milliseconds = numberOf(value);
  return milliseconds !== undefined && Number.isFinite(milliseconds) && milliseconds >= 0 ? milliseconds : undefined;
}
