import { X509Certificate } from 'node:crypto';
import { cite } from '../text/visible';
import { signatureHolds } from './algorithms';
import { bareKeyOf } from './bareKey';
import { isValidAt, readCertificate, type Certificate } from './certificate';
import { isTrusted } from './certificatePath';
import type { Commitment } from './commitment';
import { Element, ifReadable } from './der';
import type { AnchorFinding } from './finding';
import type { Authority, TimeTrust } from './model';
import { readToken, type Token } from './token';

const CLOCK_TOLERANCE = 5 * 60_000;

const UNREADABLE: AnchorFinding = { state: 'note', message: 'The RFC 3161 anchor holds no token that can be read.' };
const UNSUPPORTED: AnchorFinding = {
  state: 'note',
  message: 'The RFC 3161 token uses an algorithm that is not supported.',
};
const OTHER_BYTES: AnchorFinding = {
  state: 'fail',
  message: 'The RFC 3161 token commits to other bytes than this receipt.',
};
const FORGED: AnchorFinding = {
  state: 'fail',
  message: 'The RFC 3161 token is forged or altered: it is not what the authority that it names signed.',
};
const NO_CERTIFICATE: AnchorFinding = {
  state: 'note',
  message: 'The RFC 3161 token commits to this receipt, but the certificate of its signer is missing.',
  wanted:
    'Ask the issuer which timestamp authority signed the token, and trust that authority’s own certificate or public key.',
};
const OUT_OF_VALIDITY: AnchorFinding = {
  state: 'note',
  message:
    'The RFC 3161 token commits to this receipt, but its signer’s certificate was not valid at the time it gives.',
};

export function examineToken(bytes: Buffer, commitment: Commitment, trust: TimeTrust): AnchorFinding {
  const token = readToken(bytes);
  if (!token) return UNREADABLE;
  if (!token.imprintHash) return UNSUPPORTED;
  if (!commitment.hasDigest(token.imprintHash, token.imprint)) return OTHER_BYTES;

  // A token does not name a bare key, so a failure under one says nothing against it.
  const holder = trust.authorities.find((authority) => {
    const key = bareKeyOf(authority);
    return key && signatureHolds(token.signed, key);
  });
  if (holder) return checkContent(token) ?? provedBy(holder.subject, token.time, [holder]);

  const pinned = trust.authorities.map(certificateOf).filter((certificate) => certificate !== undefined);
  const carried = token.certificates.map(readCertificate).filter((certificate) => certificate !== undefined);
  const named = [...new Set([...pinned, ...carried])].filter(token.names);
  if (named.length === 0) return NO_CERTIFICATE;
  const fault = checkContent(token);
  if (fault) return fault;

  const results = named.map(({ publicKey }) => signatureHolds(token.signed, publicKey));
  const signers = named.filter((_, index) => results[index]);
  if (signers.length === 0) return results.includes(undefined) ? UNSUPPORTED : FORGED;
  return judgeSigners(token, signers, carried, pinned);
}

function checkContent({ coversContent }: Token): AnchorFinding | undefined {
  return coversContent ? undefined : coversContent === false ? FORGED : UNSUPPORTED;
}

function provedBy(authority: string, time: number, pins: { fingerprint: string }[]): AnchorFinding {
  const sources = pins.map(({ fingerprint }) => fingerprint);
  return {
    state: 'pass',
    message: 'The RFC 3161 token commits to this receipt, and a trusted authority signed it.',
    proof: {
      provenTime: { time, by: `the timestamp authority ${cite(authority)}`, sources },
      tolerance: CLOCK_TOLERANCE,
    },
  };
}

function judgeSigners(
  { time }: Token,
  signers: Certificate[],
  carried: Certificate[],
  pinned: Certificate[],
): AnchorFinding {
  const valid = signers.filter((signer) => isValidAt(signer, time));
  if (!valid[0]) return OUT_OF_VALIDITY;
  const trusted = valid.find((signer) => isTrusted(signer, carried, pinned, time));
  if (trusted) {
    const pins = pinned.filter((pin) => isTrusted(trusted, carried, [pin], time));
    return provedBy(trusted.title, time, pins);
  }
  // Anyone can put any name in a certificate, so the fingerprint goes with it.
  const { subject, fingerprint } = valid[0];
  return {
    state: 'note',
    message: 'The RFC 3161 token commits to this receipt, but its signer is not a trusted timestamp authority.',
    wanted: `Trust the timestamp authority ${cite(subject, 300)}, if it confirms that its certificate has SHA-256 ${fingerprint}.`,
  };
}

const pinnedCertificates = new WeakMap<Authority, Certificate | undefined>();

function certificateOf(authority: Authority): Certificate | undefined {
  if (!pinnedCertificates.has(authority)) {
    const read = () => readCertificate(Element.of(new X509Certificate(authority.pem).raw));
    pinnedCertificates.set(authority, ifReadable(read));
  }
  return pinnedCertificates.get(authority);
}
