// Asks every format and source of traces what a parsed record is.
import { AS_WRITTEN, writeJson } from '../json/canonical';
import { tryParseJson, type JsonDocument } from '../json/parse';
import { isObject, itemsOf, type Json, type JsonObject, type JsonPath } from '../json/value';
import type { NonReceipt } from '../model/evidence';
import type { Receipt } from '../model/receipt';
import { note, unchecked } from '../model/verdict';
import { hasSignatureValue } from '../text/signatureMembers';
import { TRACE_SOURCES } from '../traces';
import { FORMATS, formatNamed } from '.';
import { findRepeatedMember } from './common/ambiguity';
import { nameForeignFormat } from './foreign';

/** Several only where formats disagree on which of the record's members are signed. */
type Receipts = [Receipt, ...Receipt[]];

export type Content = { kind: 'receipt'; receipts: Receipts; path: JsonPath } | NonReceipt;

const ASIDE: Content = { kind: 'unread', check: note('format', 'It is no evidence.'), resembles: 'text' };
const WRAPPED = note('structure', 'It lies inside a wrapper, whose other members are not signed.');
const RIVALLED = unchecked('structure', 'Its wrapper also holds a different receipt, which is not checked.', []);

export function readRecord(document: JsonDocument, now: number): Content | undefined {
  const record = document.value;
  if (!isObject(record)) return undefined;
  const own = readReceipts(record, document, now);
  const embedded = readEmbedded(record, document, now, own?.[0]);
  if (embedded || own) return embedded ?? (own && { kind: 'receipt', receipts: own, path: [] });
  const name = nameUnsupported(record);
  if (name) {
    const check = unchecked('format', `It is ${name}, a format that is not supported.`);
    return { kind: 'unread', check, resembles: 'receipt' };
  }
  if (FORMATS.some((format) => format.isAside?.(record)) && !hasSignatureValue(document.text)) return ASIDE;
  for (const { id, read } of TRACE_SOURCES) {
    const facts = read?.(record);
    if (facts) return { kind: 'trace', source: id, facts };
  }
  for (const format of FORMATS) {
    const disclosures = format.readDisclosures?.(record, document);
    if (disclosures) return { kind: 'disclosures', disclosures };
  }
  const unsigned = FORMATS.flatMap((format) => format.readUnsigned?.(record, document) ?? []);
  const strictest = unsigned.find(({ facts }) => facts.signing === 'none') ?? unsigned[0];
  return strictest && { kind: 'receipt', receipts: [strictest], path: [] };
}

/** Whether a signed receipt lies anywhere in a value, other than those that have been read. */
export function holdsReceipt(value: Json | undefined, read: readonly unknown[] = []): boolean {
  if (read.includes(value)) return false;
  if (isObject(value) && FORMATS.some(({ detect }) => detect(value))) return hasSignatureValue(JSON.stringify(value));
  return (isObject(value) ? Object.values(value) : itemsOf(value)).some((member) => holdsReceipt(member, read));
}

function nameUnsupported(record: JsonObject): string | undefined {
  return FORMATS.map((format) => format.nameUnsupported?.(record)).find(Boolean) ?? nameForeignFormat(record);
}

/** Every format is asked, so their order decides nothing. */
function readReceipts(record: JsonObject, document: JsonDocument, now: number): Receipts | undefined {
  const likelihoods = FORMATS.map((format) => format.detect(record));
  const best = likelihoods.includes('certain') ? 'certain' : 'possible';
  if (!likelihoods.includes(best) || (best === 'possible' && nameUnsupported(record))) return undefined;
  const claimants = FORMATS.filter((_, at) => likelihoods[at] === best);
  const receipts = claimants.map((format) => format.read(record, document, now)) as Receipts;
  const owner = best === 'possible' && FORMATS.find((format) => format.detect(receipts[0].signed) === 'certain');
  if (owner && !claimants.includes(owner)) {
    // A signature holds wherever its bytes are put, so they must not escape their own format's rules that way.
    const check = unchecked(
      'format',
      `What it signs is a record of ${owner.name}, put into another format’s envelope.`,
      [],
    );
    return [{ ...receipts[0], checks: [...receipts[0].checks, check] }];
  }
  if (receipts.length === 1) return receipts;
  if (receipts.every(({ signed }) => signed === receipts[0]?.signed)) return [judgedUnderEach(receipts)];
  const names = receipts.map(({ facts }) => formatNamed(facts.format).name).join(' or as ');
  const disputed = unchecked('format', `It can be read as ${names}, which sign different members.`, []);
  return receipts.map((receipt) => ({ ...receipt, checks: [...receipt.checks, disputed] })) as Receipts;
}

/** Signed values that contradict each other in any format count. A member that only one format requires does not. */
function judgedUnderEach(receipts: Receipts): Receipt {
  const lacking = ({ checks }: Receipt): number => checks.filter(({ state }) => state === 'unchecked').length;
  const [fittest, ...others] = receipts.sort((a, b) => lacking(a) - lacking(b));
  const contradictions = others
    .flatMap(({ checks }) => checks)
    .filter(({ state, code }) => state === 'fail' && code !== 'outer_copies');
  const blocker = receipts.find((receipt) => receipt.blocker)?.blocker;
  return { ...fittest, blocker, checks: [...fittest.checks, ...contradictions] };
}

/** `outer` is the record itself, where an export's copies of a receipt's ids make it look like one. */
function readEmbedded(record: JsonObject, document: JsonDocument, now: number, outer?: Receipt): Content | undefined {
  const places = FORMATS.flatMap((format) => [...(format.embeddedIn?.(record, outer !== undefined) ?? [])]);
  const [first, ...others] = places.flatMap(([path, inner]) => {
    const nested = typeof inner === 'string' ? tryParseJson(inner) : undefined;
    const value = nested?.value ?? inner;
    const receipts = isObject(value) ? readReceipts(value, nested ?? document, now) : undefined;
    return receipts ? { path, inner, receipts, receipt: receipts[0] } : [];
  });
  if (!first) return undefined;
  const valuesOf = ({ signed }: Receipt): string =>
    writeJson(signed, { ...AS_WRITTEN, order: (names) => names.sort() });
  const isRivalled =
    others.some(({ receipt }) => receipt.facts.identity !== first.receipt.facts.identity) ||
    (outer
      ? !['{}', valuesOf(first.receipt)].includes(valuesOf(outer))
      : holdsReceipt(
          record,
          [first, ...others].map(({ inner }) => inner),
        ));
  const repeated = findRepeatedMember(document);
  const receipts = first.receipts.map((receipt) =>
    repeated
      ? { ...receipt, signature: undefined, blocker: repeated }
      : { ...receipt, checks: [...receipt.checks, isRivalled ? RIVALLED : WRAPPED] },
  ) as Receipts;
  return { kind: 'receipt', receipts, path: first.path };
}
