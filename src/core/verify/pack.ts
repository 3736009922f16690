import { getOrAdd } from '../collections';
import { ASQAV_KEYS } from '../formats/asqav/read';
import { mappedSignatureIds, SEAL_MEMBERS, sealedMembers, sealingKey, type Container } from '../formats/container';
import { textOf, type JsonObject } from '../json/value';
import { algorithmNamed, ownerOf, sameId, type PublicKey } from '../keys/key';
import type { Keyring } from '../keys/keyring';
import { cite, formatCount, listOf, plural } from '../text/visible';
import { parseTime } from '../time';
import { fail, isProblem, note, pass, unchecked, type Check } from '../model/verdict';
import { nameOf, type Entry, type Part } from '../model/evidence';
import { checkKeyStatus } from './keyStatus';
import { judgeHolder, type Signer } from './signer';

export interface PackContext {
  keyring: Keyring;
  revoked: ReadonlySet<string>;
  /** For each authentic receipt with a counterparty binding, the envelope hash of the receipt that it binds. */
  bindings: ReadonlyMap<Entry, string | undefined>;
}

/** Checks the seal and the contents. `sealer` is set where the seal holds. */
export function checkPack(
  part: Part,
  pack: Container,
  entries: readonly Entry[],
  context: PackContext,
): { checks: Check[]; sealer?: Signer } {
  checkOwnership(pack, entries, context);
  if (part.damagedAt !== undefined || pack.problem) {
    return { checks: [unchecked('seal', 'The seal cannot be checked, since the pack cannot be read whole.')] };
  }
  const contents = checkContents(pack, part.spans.length, entries);
  const key = sealingKey(pack.members);
  const broken = checkSealedBytes(part, pack, key, entries);
  if (broken || !key) return { checks: [broken ?? fail('seal', 'The seal’s public key is malformed.'), ...contents] };
  const sealer = judgeSealer(pack, key, entries, context);
  return { checks: [...sealer.checks, ...contents], sealer };
}

function checkSealedBytes(
  { sealed }: Part,
  { members }: Container,
  key: PublicKey | undefined,
  entries: readonly Entry[],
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
  if (entries.some((entry) => entry.summary?.attempt?.faultyWriter)) {
    const message = 'The seal does not hold in today’s canonical form, and the pack’s writer used an older one.';
    return unchecked('seal', message, ['bundle_digest']);
  }
  return fail('seal', 'The seal does not hold: the pack was changed after it was sealed.', ['bundle_signature']);
}

function judgeSealer(
  { members }: Container,
  embedded: PublicKey,
  entries: readonly Entry[],
  { keyring, revoked }: PackContext,
): Signer {
  const claim = { algorithm: embedded.algorithm, keySource: ASQAV_KEYS };
  const attempt = { claim, embedded, heldBy: embedded.fingerprint, failedUnder: [] };
  const signer = judgeHolder(attempt, embedded.fingerprint, keyring);
  const organization = textOf(members.organization_id);
  const key = signer.key ?? embedded;
  const described = { ...key, organization: key.organization ?? organization };
  const times = { claimed: earliestSealing(members, entries), isEarliest: true };
  const checks = [
    pass('seal', `The seal holds, under a key of ${ownerOf(described)}.`),
    ...signer.checks.filter(({ code }) => code === 'key_trust'),
    ...checkSealersOrganization(signer.records?.deciding ?? [], organization),
    ...checkKeyStatus(signer, times, revoked)
      .filter(isProblem)
      .map((check) => ({ ...check, message: `Seal: ${check.message}`, at: ['bundle_public_key'], advice: undefined })),
  ];
  return { ...signer, checks, key: signer.isTrusted ? key : described };
}

/** The seal is younger than everything in it. No anchor covers it, so it cannot be shown to predate a revocation. */
function earliestSealing({ start }: JsonObject, entries: readonly Entry[]): number | undefined {
  let earliest = parseTime(start);
  for (const { summary } of entries) {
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

function checkContents({ members }: Container, count: number, entries: readonly Entry[]): Check[] {
  const checks: Check[] = [];
  const stated = members.receipt_count ?? count;
  if (stated !== count) {
    const message = `The pack says that it holds ${cite(stated)} receipts, but it holds ${formatCount(count)}.`;
    checks.push(fail('pack_contents', message, ['receipt_count']));
  }
  const firsts = new Map<string, Entry>();
  for (const entry of entries) {
    const id = entry.summary?.signatureId;
    const first = id === undefined ? entry : getOrAdd(firsts, id, () => entry);
    if (first === entry) continue;
    entry.checks.push(fail('duplicate', `It has the signature_id of ${nameOf(first, entry)}.`, ['signature_id']));
  }
  const absent = mappedSignatureIds(members).filter((id) => !firsts.has(id));
  if (absent.length > 0) {
    const report = entries.every((entry) => entry.summary) ? fail : unchecked;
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
function checkOwnership({ members }: Container, entries: readonly Entry[], { bindings }: PackContext): void {
  const organization = textOf(members.organization_id);
  const isOwn = (entry: Entry): boolean => {
    const owner = ownerOfEntry(entry);
    return owner === undefined || sameId(owner, organization);
  };
  const own = entries.filter(isOwn);
  const bound = new Set(own.map((entry) => bindings.get(entry)));
  for (const entry of entries) {
    const hash = entry.summary?.envelopeHash;
    if (isOwn(entry) || (hash !== undefined && bound.has(hash))) continue;
    entry.checks.push(
      unchecked('organization', `It is of ${cite(ownerOfEntry(entry))}, but the pack is of ${cite(organization)}.`),
    );
  }
}

function ownerOfEntry({ signer, summary }: Entry): string | undefined {
  const claim = summary?.attempt?.claim;
  return signer?.key && (signer.key.organization ?? signer.key.issuer ?? claim?.organization ?? claim?.issuer);
}
