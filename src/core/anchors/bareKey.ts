// An authority that the user knows by its public key alone, as some tokens carry and name no certificate.
import { decodeBase64, sha256Hex } from '../bytes';
import { readPublicKey, type CertifiedKey } from './algorithms';
import { Element, ifReadable } from './der';
import type { Authority } from './model';

export const KEY_LABEL = 'PUBLIC KEY';

/** From a DER SubjectPublicKeyInfo. */
export function bareAuthority(der: Buffer): Authority | undefined {
  if (!ifReadable(() => readPublicKey(Element.of(der)))) return undefined;
  const fingerprint = sha256Hex(der);
  const pem = `-----BEGIN ${KEY_LABEL}-----\n${der.toString('base64')}\n-----END ${KEY_LABEL}-----\n`;
  return { fingerprint, subject: `public key ${fingerprint.slice(0, 12)}`, pem };
}

const keys = new WeakMap<Authority, CertifiedKey | undefined>();

/** Undefined for an authority that has a certificate. */
export function bareKeyOf(authority: Authority): CertifiedKey | undefined {
  if (!keys.has(authority)) {
    const [start, body] = authority.pem.split('\n');
    const der = start?.includes(KEY_LABEL) ? decodeBase64(body) : undefined;
    keys.set(authority, der && ifReadable(() => readPublicKey(Element.of(Buffer.from(der)))));
  }
  return keys.get(authority);
}
