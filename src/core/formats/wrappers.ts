import { ASQAV, writeJson } from '../json/canonical';
import { tryParseJson, type JsonDocument } from '../json/parse';
import { isObject, itemsOf, membersOf, type Json, type JsonObject, type JsonPath } from '../json/value';
import { note, unchecked } from '../model/verdict';
import { findRepeatedMember } from './common/ambiguity';
import type { Receipt } from '../model/receipt';

interface Found {
  receipt: Receipt;
  path: JsonPath;
}

type Read = (record: JsonObject, document: JsonDocument) => Receipt | undefined;

export const WRAPPING_MEMBERS = ['signed_envelope', 'credentialSubject', 'data', 'receipt', 'asqav.receipt'];

const WRAPPED = note('structure', 'It lies inside a wrapper, whose other members are not signed.');
const RIVALLED = unchecked('structure', 'Its wrapper also holds a different receipt, which is not checked.', []);

/** The receipt that a record is, or the one that it wraps. */
export function findReceipt(record: JsonObject, document: JsonDocument, read: Read): Found | undefined {
  const own = read(record, document);
  // An export may put a receipt's ids around its `signed_envelope`, and those alone look like a receipt.
  if (own && record.signed_envelope == null) return { receipt: own, path: [] };

  let first: Found | undefined;
  let isRivalled = false;
  for (const [path, inner] of wrappedIn(record)) {
    const nested = typeof inner === 'string' ? tryParseJson(inner) : undefined;
    const value = nested?.value ?? inner;
    const receipt = isObject(value) ? read(value, nested ?? document) : undefined;
    if (!receipt) continue;
    first ??= { receipt, path };
    isRivalled ||= receipt.facts.identity !== first.receipt.facts.identity;
  }
  if (!first) return own && { receipt: own, path: [] };

  const { receipt, path } = first;
  const repeated = findRepeatedMember(document);
  if (repeated) return { receipt: { ...receipt, signature: undefined, blocker: repeated }, path };
  isRivalled ||= own !== undefined && statesOtherValues(own, receipt);
  return { receipt: { ...receipt, checks: [...receipt.checks, isRivalled ? RIVALLED : WRAPPED] }, path };
}

function statesOtherValues({ signed: stated }: Receipt, { signed }: Receipt): boolean {
  return Object.keys(stated).length > 0 && writeJson(stated, ASQAV) !== writeJson(signed, ASQAV);
}

/** Where exports, credentials, events, manifests and spans embed a receipt. */
function* wrappedIn(record: JsonObject): Generator<[JsonPath, Json | undefined]> {
  for (const name of WRAPPING_MEMBERS) yield [[name], record[name]];
  yield [['data', 'receipt'], membersOf(record.data).receipt];
  yield [['attributes'], membersOf(record.attributes)['asqav.receipt']];
  for (const { key, value } of itemsOf(record.attributes).map(membersOf)) {
    if (key === 'asqav.receipt') yield [['attributes'], membersOf(value).stringValue];
  }
}
