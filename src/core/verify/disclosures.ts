import { groupBy, uniqueBy } from '../collections';
import { signatureHolds, type EvidenceRecord, type FileCheck, type Origin } from '../model/evidence';
import type { Disclosure } from '../model/receipt';
import { fail, note, pass, unchecked, type Check } from '../model/verdict';
import { cite } from '../text/visible';

const MAX_FIELDS = 1024;

/** Finds the values that each receipt is shown to commit to, and reports disclosures that fail. */
export function matchDisclosures(
  records: readonly EvidenceRecord[],
  supplied: readonly { disclosure: Disclosure; origin: Origin }[],
): { disclosed: Map<EvidenceRecord, Disclosure[]>; checks: FileCheck[] } {
  const disclosed = new Map<EvidenceRecord, Disclosure[]>();
  if (supplied.length === 0) return { disclosed, checks: [] };
  const all = supplied.map(({ disclosure }) => disclosure);
  const byDigest = groupBy(
    uniqueBy(all, ({ kind, digest, name }) => `${kind} ${digest} ${name}`),
    ({ kind, digest }) => `${kind} ${digest}`,
  );
  const opened = new Set<string>();
  const known = new Set<string | undefined>();
  for (const record of records) {
    const { argumentsDigest, commitments = [], envelopeHash } = record.summary ?? {};
    const fields: Disclosure[] = [];
    for (const digest of commitments)
      fields.push(...(byDigest.get(`fields ${digest}`) ?? []).slice(0, MAX_FIELDS - fields.length));
    const found = [...(byDigest.get(`arguments ${argumentsDigest}`) ?? []), ...fields];
    if (found.length > 0) disclosed.set(record, found);
    for (const digest of commitments) opened.add(digest);
    if (signatureHolds(record)) for (const name of [envelopeHash, ...commitments]) known.add(name);
  }
  const checks = supplied
    .filter(({ disclosure }) => disclosure.kind === 'fields')
    .map(({ disclosure, origin }) => ({ ...checkDisclosure(disclosure, opened, known), origin }));
  return { disclosed, checks };
}

/** `opened` holds every commitment here, and `known` every name for a receipt whose signature holds. */
function checkDisclosure(
  { name, digest, claims, isAmbiguous }: Disclosure,
  opened: ReadonlySet<string>,
  known: ReadonlySet<string | undefined>,
): Check {
  const field = `The disclosed ${cite(name)}`;
  if (opened.has(digest)) return pass('disclosure', `${field} is the value that the receipt commits to.`);
  if (claims === undefined || !known.has(claims)) {
    return note('disclosure', `${field} belongs to no receipt here, so it is not shown.`);
  }
  return isAmbiguous
    ? unchecked('disclosure', `${field} is in a record with no single canonical form, so it is not shown.`)
    : fail('disclosure', `${field} is not the value that the receipt commits to.`);
}
