import { boundedCache } from '../collections';
import { signatureHolds } from './algorithms';
import { isValidAt, type Certificate } from './certificate';

const TIME_STAMPING = '1.3.6.1.5.5.7.3.8';
const ANY_PURPOSE = '2.5.29.37.0';

const issuances = boundedCache<boolean>(1024);

function hasIssued(issuer: Certificate, certificate: Certificate): boolean {
  if (certificate.issuerName !== issuer.subjectName) return false;
  const holds = () => signatureHolds(certificate.signed, issuer.publicKey) === true;
  return issuances(issuer.fingerprint + certificate.fingerprint, holds);
}

function mayVouch(certificate: Certificate, time: number): boolean {
  const allowsStamps = certificate.purposes?.some((purpose) => purpose === TIME_STAMPING || purpose === ANY_PURPOSE);
  return (
    certificate.mayIssue && !certificate.hasUnknownCritical && isValidAt(certificate, time) && (allowsStamps ?? true)
  );
}

/** Whether the signer is pinned, or was certified for timestamping under a pinned CA at that time. */
export function isTrusted(signer: Certificate, carried: Certificate[], pinned: Certificate[], time: number): boolean {
  if (pinned.some(({ fingerprint }) => fingerprint === signer.fingerprint)) return true;
  if (!signer.purposes?.includes(TIME_STAMPING) || signer.hasUnknownCritical) return false;

  // Going down from the pinned CAs means that no work is done under a key that an attacker made.
  const reached = pinned.filter((ca) => mayVouch(ca, time)).map((ca) => ({ ca, room: ca.pathLength }));
  const unused = new Set(carried.filter((ca) => mayVouch(ca, time)));
  for (const { ca, room } of reached) {
    if (hasIssued(ca, signer)) return true;
    for (const next of room > 0 ? unused : []) {
      if (!hasIssued(ca, next)) continue;
      unused.delete(next);
      reached.push({ ca: next, room: Math.min(room - 1, next.pathLength) });
    }
  }
  return false;
}
