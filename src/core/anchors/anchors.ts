import { decodeBase64 } from '../bytes';
import { isObject, type Json, type JsonPath } from '../json/value';
import { cite } from '../text/visible';
import { formatDuration } from '../time';
import { fail, note, pass, type Check } from '../model/verdict';
import { Commitment } from './commitment';
import type { AnchorFinding, Proof } from './finding';
import type { ProvenTime, TimeTrust } from './model';
import { examineProof, PENDING } from './openTimestamps';
import { examineToken } from './rfc3161';

export interface AnchorSubject {
  /** The receipt's `anchors` member. Null, undefined and `[]` all mean none. */
  anchors: Json | undefined;
  /** Where that member is, for `Check.at`. */
  path: JsonPath;
  /**
   * The bytes that an anchor must commit to, before hashing. The first are exact. Later ones respell the signature in
   * the other base64 alphabet, and are tried only on a mismatch. Yields nothing where the commitment is not public or
   * the bytes are withheld.
   */
  committed(): Iterable<string | Uint8Array>;
  /** The SHA-256 of the exact bytes, in hex, where it is already known. */
  sha256?: string;
  issuedAt?: number;
}

export interface AnchorResult {
  checks: Check[];
  /** The earliest that any anchor proves. */
  provenTime?: ProvenTime;
}

const MAX_ANCHORS = 16;
const STALE_AFTER = 7 * 24 * 3_600_000;
const CHECK_IN = { pass, fail, note };

const UNPROVED = 'No time is proved, so the time that it gives is only the issuer’s claim.';
const NO_ANCHORS = 'The receipt has no anchors, so its time is only the issuer’s claim.';

const NOT_AN_OBJECT: AnchorFinding = { state: 'fail', message: 'The anchor is not an object.' };
const UNTYPED: AnchorFinding = { state: 'note', message: 'The anchor does not name its type.' };
const UNDECODABLE: AnchorFinding = { state: 'fail', message: 'The anchor’s value is missing or is not base64.' };
const FAILED: AnchorFinding = {
  state: 'note',
  message: 'The issuer marks this anchor as failed, and it holds no proof.',
};
const AWAITED: AnchorFinding = {
  state: 'note',
  message: 'The issuer marks this anchor as pending, and it holds no proof.',
};
const UNKNOWN_COMMITMENT: AnchorFinding = {
  state: 'note',
  message: 'The bytes that this anchor should commit to are not available, so it proves and disproves nothing.',
};
const STALE: AnchorFinding = {
  ...PENDING,
  message: 'The OpenTimestamps proof commits to this receipt, but is still pending after more than seven days.',
};
const FROM_THE_FUTURE: AnchorFinding = {
  state: 'note',
  message: 'The anchor commits to this receipt, but gives a time that is still to come by this computer’s clock.',
  wanted: 'Check this computer’s clock.',
};

export function checkAnchors(subject: AnchorSubject, trust: TimeTrust, now: number): AnchorResult {
  const { path } = subject;
  const anchors = subject.anchors ?? [];
  if (!Array.isArray(anchors)) {
    return { checks: [fail('anchor', 'Its anchors member is not a list.', path), note('proven_time', UNPROVED, path)] };
  }
  if (anchors.length === 0) return { checks: [note('proven_time', NO_ANCHORS)] };

  const commitment = new Commitment(subject.committed(), subject.sha256);
  const findings = anchors
    .slice(0, MAX_ANCHORS)
    .map((anchor) => againstClock(examine(anchor, commitment, trust), subject, now));
  const checks = findings.map(({ state, message }, index) => CHECK_IN[state]('anchor', message, [...path, index]));
  if (anchors.length > MAX_ANCHORS) {
    checks.push(note('anchor', `Only the first ${MAX_ANCHORS} anchors of a receipt are examined.`, path));
  }

  const proofs = findings.map(({ proof }) => proof).filter((proof) => proof !== undefined);
  const provenTime = proofs.sort((a, b) => a.provenTime.time - b.provenTime.time)[0]?.provenTime;
  if (!provenTime) {
    const wanted = new Set(findings.map(({ wanted }) => wanted).filter((sentence) => sentence !== undefined));
    checks.push(note('proven_time', [UNPROVED, ...wanted].join(' '), path));
    return { checks };
  }
  const witnesses = [...new Set(proofs.map((proof) => proof.provenTime.by))].join(', and by ');
  checks.push(pass('proven_time', `A time by which the receipt existed is proved by ${witnesses}.`, path));
  const sources = proofs.flatMap((proof) => proof.provenTime.sources);
  return { checks: [...checks, ...postdating(subject, proofs)], provenTime: { ...provenTime, sources } };
}

/** `status` is unsigned, so it can excuse a missing proof but never one that is there. */
function examine(anchor: Json, commitment: Commitment, trust: TimeTrust): AnchorFinding {
  if (!isObject(anchor)) return NOT_AN_OBJECT;
  const { type, value, status } = anchor;
  if (typeof type !== 'string') return UNTYPED;
  if (type !== 'rfc3161' && type !== 'opentimestamps') {
    return { state: 'note', message: `Anchors of type ${cite(type, 40)} are not supported.` };
  }
  const bytes = decodeBase64(value);
  if (status === 'failed' && !bytes?.length) return FAILED;
  if (status === 'pending' && (value == null || value === '')) return AWAITED;
  if (!bytes) return UNDECODABLE;
  if (!commitment.isKnown) return UNKNOWN_COMMITMENT;
  return (type === 'rfc3161' ? examineToken : examineProof)(bytes, commitment, trust);
}

function againstClock(finding: AnchorFinding, { issuedAt = Infinity }: AnchorSubject, now: number): AnchorFinding {
  const { proof } = finding;
  if (proof && proof.provenTime.time > now + proof.tolerance) return FROM_THE_FUTURE;
  return finding === PENDING && now - issuedAt > STALE_AFTER ? STALE : finding;
}

/** A receipt cannot honestly be issued after it is known to have existed. */
function postdating({ issuedAt, path }: AnchorSubject, proofs: Proof[]): Check[] {
  if (issuedAt === undefined) return [];
  const exceeded = proofs.find(({ provenTime, tolerance }) => issuedAt > provenTime.time + tolerance)?.provenTime;
  if (!exceeded) return [];
  const lead = formatDuration(issuedAt - exceeded.time);
  const message = `Its claimed time is ${lead} after the time proved by ${exceeded.by}, when the receipt already existed.`;
  return [note('proven_time', message, path, 'Rely on the proven time, and ask the issuer about its clock.')];
}
