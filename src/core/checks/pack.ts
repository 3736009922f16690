import { groupBy } from '../collections';
import { ASQAV_KEYS } from '../formats/asqav/read';
import { mappedSignatureIds, SEAL_MEMBERS, sealedMembers, sealingKey, type Container } from '../formats/container';
import { textOf } from '../json/value';
import { algorithmNamed, ownerOf, sameId, type PublicKey } from '../keys/key';
import type { Keyring } from '../keys/keyring';
import { cite, formatCount, listOf, plural } from '../text/visible';
import { parseTime } from '../time';
import { fail, isProblem, note, pass, unchecked, type Check } from '../verdict';
import { nameOf, type Entry, type Part } from './evidence';
import { checkKeyStatus } from './keyStatus';
import { judgeHolder, type Signer } from './signer';

export interface PackContext {
  keyring: Keyring;
  revoked: ReadonlySet<string>;
  /** Each receipt that a counterparty binding refers to, with the receipts that bind it. */
  origins: ReadonlyMap<Entry, Entry[]>;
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
  part: Part,
  { members }: Container,
  key: PublicKey | undefined,
  entries: readonly Entry[],
): Check | undefined {
  const missing = SEAL_MEMBERS.filter((name) => !textOf(members[name]));
  if (missing.length > 0) return fail('seal', `The pack’s seal is incomplete: it lacks ${listOf(missing)}.`);
  const named = members.bundle_signature_algorithm;
  if (!algorithmNamed(named))
    return unchecked('seal', `The seal’s algorithm ${cite(named)} cannot be checked here.`, [
      'bundle_signature_algorithm',
    ]);
  if (key?.algorithm !== algorithmNamed(named))
    return fail('seal', `The seal’s public key is not a key for ${cite(named)}.`, ['bundle_public_key']);
  if (!part.sealed)
    return unchecked('seal', 'The seal cannot be checked, since an entry has no single canonical form.');
  if (part.sealed.holds && part.sealed.digest === members.bundle_digest) return undefined;
  if (entries.some((entry) => entry.summary?.attempt?.faultyWriter)) {
    return unchecked(
      'seal',
      'The seal does not hold in today’s canonical form, and the pack’s writer used an older one.',
      ['bundle_digest'],
    );
  }
  if (part.sealed.holds)
    return fail('seal', 'The pack’s digest is not that of its sealed contents.', ['bundle_digest']);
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
  const owners = (signer.records?.deciding ?? []).flatMap((record) => record.organization ?? record.issuer ?? []);
  const checks = [
    pass(
      'seal',
      `The seal holds, under a key of ${ownerOf({ organization, ...key, issuer: key.issuer ?? key.organization ?? organization })}.`,
    ),
  ];
  checks.push(...signer.checks.filter(({ code }) => code === 'key_trust'));
  if (owners.length > 0 && !owners.some((owner) => sameId(owner, organization))) {
    const report = key.organization ? fail : unchecked;
    checks.push(
      report('organization', `The pack is of ${cite(organization)}, but its seal is by ${cite(owners[0])}.`, [
        'organization_id',
      ]),
    );
  }
  // The seal is younger than everything in it. No anchor covers it, so it cannot be shown to predate a revocation.
  let claimed = parseTime(members.start);
  for (const { summary } of entries) {
    if (summary?.provenTime)
      claimed = Math.max(claimed ?? -Infinity, Math.min(summary.provenTime.time, summary.issuedAt ?? Infinity));
  }
  const status = checkKeyStatus(signer, { claimed }, revoked).filter(isProblem);
  checks.push(
    ...status.map((check) => ({
      ...check,
      message: `Seal: ${check.message}`,
      at: ['bundle_public_key'],
      advice: undefined,
    })),
  );
  return {
    ...signer,
    checks,
    key: signer.isTrusted ? key : { ...key, organization: key.organization ?? organization },
  };
}

function checkContents({ members }: Container, count: number, entries: readonly Entry[]): Check[] {
  const checks: Check[] = [];
  const stated = members.receipt_count ?? count;
  if (stated !== count) {
    checks.push(
      fail(
        'pack_contents',
        `The pack says that it holds ${cite(stated)} receipts, but it holds ${formatCount(count)}.`,
        ['receipt_count'],
      ),
    );
  }
  const byId = groupBy(entries, (entry) => entry.summary?.signatureId);
  for (const [first, ...rest] of byId.values()) {
    for (const entry of rest)
      entry.checks.push(
        fail('duplicate', `It has the signature_id of ${nameOf(first as Entry, entry)}.`, ['signature_id']),
      );
  }
  const absent = mappedSignatureIds(members).filter((id) => !byId.has(id));
  if (absent.length > 0) {
    const report = entries.every((entry) => entry.summary) ? fail : unchecked;
    checks.push(
      report('pack_contents', `Its regime mapping cites receipts that it lacks: ${listOf(absent)}.`, [
        'regime_mapping',
      ]),
    );
  }
  if (checks.length === 0)
    checks.push(pass('pack_contents', `It holds the ${plural(count, 'receipt')} that it says it does.`));
  const sealed = sealedMembers(members, count);
  const isSet = (name: string): boolean => members[name] != null && JSON.stringify(members[name]) !== '{}';
  const loose = Object.keys(members).filter(
    (name) => !Object.hasOwn(sealed, name) && !SEAL_MEMBERS.includes(name) && isSet(name),
  );
  if (loose.length > 0)
    checks.push(note('seal', `These members lie outside the seal: ${listOf(loose)}.`, loose.slice(0, 1)));
  if (members.example === true)
    checks.push(
      note('pack_contents', `The pack calls itself an example: ${cite(members.example_note, 300)}`, ['example']),
    );
  return checks;
}

/** One key directory serves all of Asqav's customers, so a trusted key is not always this organization's. */
function checkOwnership({ members }: Container, entries: readonly Entry[], { origins }: PackContext): void {
  const organization = textOf(members.organization_id);
  const isOwn = (entry: Entry): boolean => {
    const owner = ownerOfEntry(entry);
    return owner === undefined || sameId(owner, organization);
  };
  for (const entry of entries) {
    if (isOwn(entry) || origins.get(entry)?.some((binder) => binder.part === entry.part && isOwn(binder))) continue;
    entry.checks.push(
      unchecked('organization', `It is of ${cite(ownerOfEntry(entry))}, but the pack is of ${cite(organization)}.`),
    );
  }
}

function ownerOfEntry({ signer, summary }: Entry): string | undefined {
  const claim = summary?.attempt?.claim;
  return signer?.key && (signer.key.organization ?? signer.key.issuer ?? claim?.organization ?? claim?.issuer);
}
