// Lets a format say, from its other records, which key must have signed a record. Trust is still decided here.
import { getOrAdd, groupBy } from '../collections';
import { formatNamed } from '../formats';
import type { PublicKey } from '../keys/key';
import type { Keyring } from '../keys/keyring';
import { checksOf, nameOf, signatureHolds, type EvidenceRecord } from '../model/evidence';
import type { ExpectedKey, Reread } from '../model/receiptFormat';
import { fail, isProblem, pass, verdictOf } from '../model/verdict';
import { isAuthentic, rankOf } from '../model/witnesses';
import { attemptSignature, type Attempt } from './attempt';
import { linkRecords } from './chainLinks';
import { judgeHolder, type Signer } from './signer';

interface Setting {
  keyring: Keyring;
  reread: Reread;
  /** Gives a record its signer, and the checks of that key's history. */
  withSigner(record: EvidenceRecord, signer: Signer): EvidenceRecord;
}

export function followKeys(records: readonly EvidenceRecord[], setting: Setting): readonly EvidenceRecord[] {
  const revised = [...records];
  const signers = new Map<Attempt, Signer>();
  const endorsed = new Map<Signer, Signer>();
  const signedWith = ({ position }: EvidenceRecord, expected: ExpectedKey): EvidenceRecord => {
    const record = revised[position] as EvidenceRecord;
    // Only the core's own judgement of the witness counts.
    const witness = revised[expected.witness.position] as EvidenceRecord;
    const { summary } = record;
    if (!summary?.attempt || !isAuthentic(witness)) return record;
    const attempt = attemptUnder(expected.key, record, setting);
    if (!attempt) {
      const message = `Its signature does not hold under the key that ${nameOf(witness, record)} shows to be in use.`;
      const isDisproved = !expected.isOptional && rankOf(witness) >= rankOf(record) && !summary.attempt.overOtherBytes;
      const signer = { standing: 'invalid' as const, checks: [fail('signature', message)] };
      return isDisproved ? (revised[position] = setting.withSigner(record, signer)) : record;
    }
    const isSame = attempt === summary.attempt && record.signer;
    const own =
      isSame || getOrAdd(signers, attempt, () => judgeHolder(attempt, expected.key.fingerprint, setting.keyring));
    const inherits = expected.isEndorsed && !own.isTrusted && isVerified(witness);
    const signer = inherits ? getOrAdd(endorsed, own, () => asEndorsed(own)) : own;
    return signer === record.signer
      ? record
      : (revised[position] = setting.withSigner({ ...record, summary: { ...summary, attempt } }, signer));
  };
  for (const [id, own] of groupBy(records, ({ summary }) => summary?.format))
    formatNamed(id).followKeys?.(own, signedWith, () => linkRecords(own));
  return revised;
}

/** Undefined unless the signature holds under this very key. */
function attemptUnder(key: PublicKey, record: EvidenceRecord, { keyring, reread }: Setting): Attempt | undefined {
  const tried = record.summary?.attempt;
  if (signatureHolds(record)) return tried?.heldBy === key.fingerprint ? tried : undefined;
  const signature = tried?.failedUnder.includes(key.fingerprint) ? undefined : reread(record)?.signature;
  const embeddedKey = Buffer.from(key.bytes).toString('hex');
  const attempt =
    signature && attemptSignature({ ...signature, embeddedKey, variants: undefined }, keyring, { only: key });
  return attempt?.heldBy === key.fingerprint ? attempt : undefined;
}

function isVerified(record: EvidenceRecord): boolean {
  return record.signer?.standing === 'verified' && !checksOf(record).some(isProblem);
}

const HANDED_OVER = pass('key_trust', 'A key that you trust handed over to this one, earlier in the chain.');

function asEndorsed(signer: Signer): Signer {
  const checks = signer.checks.map((check) => (check.code === 'key_trust' ? HANDED_OVER : check));
  return { ...signer, checks, isTrusted: true, isEndorsed: true, standing: verdictOf(checks, 'verified') };
}
