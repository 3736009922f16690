// An audit pack: receipts of one organization, under one seal.
import { getOrAdd } from '../../collections';
import { isObject, itemsOf, membersOf, numberOf, textOf, textsOf, type Json, type JsonObject } from '../../json/value';
import { algorithmNamed, ownerOf, sameId, type PublicKey } from '../../keys/key';
import type { ContainerContents, ContainerFindings, ContainerFormat } from '../../model/container';
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';
import { isAuthentic } from '../../model/witnesses';
import { cite, formatCount, listOf, plural } from '../../text/visible';
import { parseTime } from '../../time';
import type { Signer } from '../../verify/signer';
import { findBindings } from './counterparty';
import { readSeal, SEAL_MEMBERS, sealedMembers, sealingKey, wasSavedAsFloats, writeAsPython } from './packSeal';

const OWN_MEMBERS = `algorithm_registry_version regime_mapping revocation_manifest only_compliance exit_manifest`
  .split(' ')
  .concat(SEAL_MEMBERS);

export const auditPack: ContainerFormat = {
  kind: 'pack',
  detect(members) {
    if (OWN_MEMBERS.some((name) => name in members)) return 'certain';
    return 'organization_id' in members && 'receipt_count' in members ? 'possible' : undefined;
  },
  writeEntry: writeAsPython,
  readSeal,
  // The manifest's layout is not public, so any mention of a key counts.
  revokedNames: ({ revocation_manifest: manifest }) => stringsIn(manifest),
  check: checkPack,
};

function stringsIn(value: Json | undefined): string[] {
  return typeof value === 'string'
    ? [value]
    : (isObject(value) ? Object.values(value) : itemsOf(value)).flatMap(stringsIn);
}

function checkPack(contents: ContainerContents): ContainerFindings {
  const { part, container, records } = contents;
  const { members } = container;
  const regimes = new Map(Object.entries(membersOf(members.regime_mapping)).map(([name, ids]) => [name, textsOf(ids)]));
  const found = {
    recordChecks: [...checkOwnership(contents), ...checkDistinctIds(records)],
    window: { from: parseTime(members.start), to: parseTime(members.end) },
    regimes,
  };
  if (part.damagedAt !== undefined || container.problem) {
    const check = unchecked('seal', 'The seal cannot be checked, since the pack cannot be read whole.');
    return { ...found, seal: 'unchecked', checks: [check] };
  }
  const listed = checkContents(contents, [...regimes.values()].flat());
  const key = sealingKey(members);
  const broken = checkSealedBytes(contents, key);
  if (broken) return { ...found, seal: broken.state === 'fail' ? 'broken' : 'unchecked', checks: [broken, ...listed] };
  const sealer = checkSealer(contents, key as PublicKey);
  return { ...found, seal: 'holds', sealer, checks: [...sealer.checks, ...listed] };
}

function checkSealedBytes(
  { part: { sealed }, container: { members }, records }: ContainerContents,
  key?: PublicKey,
): Check | undefined {
  const missing = SEAL_MEMBERS.filter((name) => !textOf(members[name]));
  if (missing.length > 0) return fail('seal', `The pack’s seal is incomplete: it lacks ${listOf(missing)}.`);
  const named = members.bundle_signature_algorithm;
  if (!algorithmNamed(named)) {
    const message = `The seal’s algorithm ${cite(named)} cannot be checked here.`;
    return unchecked('seal', message, ['bundle_signature_algorithm']);
  }
  if (key?.algorithm !== algorithmNamed(named)) {
    return fail('seal', `The seal’s public key is not a key for ${cite(named)}.`, ['bundle_public_key']);
  }
  if (!sealed) return unchecked('seal', 'The seal cannot be checked, since an entry has no single canonical form.');
  if (sealed.holds && sealed.digest === members.bundle_digest) return undefined;
  if (sealed.holds) return fail('seal', 'The pack’s digest is not that of its sealed contents.', ['bundle_digest']);
  if (wasSavedAsFloats(members)) {
    const message = 'The seal cannot be checked: the pack was saved again with its integers as floats, such as 3.0.';
    return unchecked('seal', message, ['receipt_count'], 'Get the file again from its source, without re-saving it.');
  }
  if (records.some(({ summary }) => summary?.attempt?.overOtherBytes?.state === 'unchecked')) {
    const message = 'The seal does not hold in today’s canonical form, and the pack’s writer used an older one.';
    return unchecked('seal', message, ['bundle_digest']);
  }
  return fail('seal', 'The seal does not hold: the pack was changed after it was sealed.', ['bundle_signature']);
}

function checkSealer({ container: { members }, records, judgeSealer }: ContainerContents, embedded: PublicKey): Signer {
  const signer = judgeSealer(embedded, earliestSealing(members, records));
  const organization = textOf(members.organization_id);
  const key = signer.key ?? embedded;
  const described = { ...key, organization: key.organization ?? organization };
  const checks = [
    pass('seal', `The seal holds, under a key of ${ownerOf(described)}.`),
    ...signer.checks.map((check) => (check.code === 'key_trust' ? check : { ...check, at: ['bundle_public_key'] })),
    ...checkSealersOrganization(signer.records?.deciding ?? [], organization),
  ];
  return { ...signer, checks, key: signer.isTrusted ? key : described };
}

/** The seal is younger than everything in it. No anchor covers it, so it cannot be shown to predate a revocation. */
function earliestSealing({ start }: JsonObject, records: readonly EvidenceRecord[]): number | undefined {
  let earliest = parseTime(start);
  for (const { summary } of records) {
    if (summary?.provenTime) earliest = Math.max(earliest ?? -Infinity, summary.provenTime.time);
  }
  return earliest;
}

function checkSealersOrganization(records: readonly PublicKey[], organization: string | undefined): Check[] {
  const owners = records.flatMap((record) => record.organization ?? record.issuer ?? []);
  if (owners.length === 0 || owners.some((owner) => sameId(owner, organization))) return [];
  const report = records.some((record) => record.organization) ? fail : unchecked;
  const message = `The pack is of ${cite(organization)}, but its seal is by ${cite(owners[0])}.`;
  return [report('organization', message, ['organization_id'])];
}

function* checkDistinctIds(records: readonly EvidenceRecord[]): Generator<RecordCheck> {
  const firsts = new Map<string, EvidenceRecord>();
  for (const record of records) {
    const id = record.summary?.receiptId;
    const first = id === undefined ? record : getOrAdd(firsts, id, () => record);
    if (first !== record)
      yield [record, fail('duplicate', `It has the signature_id of ${nameOf(first, record)}.`, ['signature_id'])];
  }
}

function checkContents({ part, container: { members }, records }: ContainerContents, cited: string[]): Check[] {
  const checks: Check[] = [];
  const count = part.spans.length;
  const stated = members.receipt_count ?? count;
  if (numberOf(stated) !== count) {
    const message = `The pack says that it holds ${cite(stated)} receipts, but it holds ${formatCount(count)}.`;
    checks.push(fail('pack_contents', message, ['receipt_count']));
  }
  const ids = new Set(cited.length > 0 ? records.map(({ summary }) => summary?.receiptId) : []);
  const absent = cited.filter((id) => !ids.has(id));
  if (absent.length > 0) {
    const report = records.every(({ summary }) => summary) ? fail : unchecked;
    const message = `Its regime mapping cites receipts that it lacks: ${listOf(absent)}.`;
    checks.push(report('pack_contents', message, ['regime_mapping']));
  }
  const whole = pass('pack_contents', `It holds the ${plural(count, 'receipt')} that it says it does.`);
  return [...(checks.length > 0 ? checks : [whole]), ...noteUnsealed(members, count)];
}

function noteUnsealed(members: JsonObject, count: number): Check[] {
  const notes: Check[] = [];
  const sealed = sealedMembers(members, count);
  const isSet = (name: string): boolean => members[name] != null && JSON.stringify(members[name]) !== '{}';
  const loose = Object.keys(members).filter(
    (name) => !Object.hasOwn(sealed, name) && !SEAL_MEMBERS.includes(name) && isSet(name),
  );
  if (loose.length > 0) {
    notes.push(note('seal', `These members lie outside the seal: ${listOf(loose)}.`, loose.slice(0, 1)));
  }
  if (members.example === true) {
    const message = `The pack calls itself an example: ${cite(members.example_note, 300)}`;
    notes.push(note('pack_contents', message, ['example']));
  }
  return notes;
}

/** One key directory serves all of Asqav's customers, so a trusted key is not always this organization's. */
function* checkOwnership({ container, records, reread }: ContainerContents): Generator<RecordCheck> {
  const organization = textOf(container.members.organization_id);
  const isOwn = (record: EvidenceRecord): boolean => sameId(ownerOfRecord(record) ?? organization, organization);
  const strangers = records.filter((record) => ownerOfRecord(record) !== undefined && !isOwn(record));
  if (strangers.length === 0) return;
  const bindings = findBindings(records, reread).filter(({ record }) => isOwn(record) && isAuthentic(record));
  const bound = new Set(bindings.flatMap(({ bound }) => bound?.summary?.envelopeHash ?? []));
  for (const record of strangers.filter(({ summary }) => !bound.has(summary?.envelopeHash ?? ''))) {
    const message = `It is of ${cite(ownerOfRecord(record))}, but the pack is of ${cite(organization)}.`;
    yield [record, unchecked('organization', message)];
  }
}

function ownerOfRecord({ signer, summary }: EvidenceRecord): string | undefined {
  const claim = summary?.attempt?.claim;
  return signer?.key && (signer.key.organization ?? signer.key.issuer ?? claim?.organization ?? claim?.issuer);
}
