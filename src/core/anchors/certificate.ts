import { X509Certificate } from 'node:crypto';
import { sha256Hex } from '../bytes';
import { boundedCache } from '../collections';
import { visible } from '../text/visible';
import { readPublicKey, type CertifiedKey, type Signed } from './algorithms';
import { bitsOf, Element, fieldsOf, ifReadable, onlyChild, TAG, tagged } from './der';
import { asn1Schema, asn1X509 } from './libraries';

const MAX_CERTIFICATE_BYTES = 32 * 1024;

const EXTENSION = {
  keyIdentifier: '2.5.29.14',
  keyUsage: '2.5.29.15',
  alternativeName: '2.5.29.17',
  basicConstraints: '2.5.29.19',
  policies: '2.5.29.32',
  extendedKeyUsage: '2.5.29.37',
};

interface Constraints {
  keyIdentifier?: Buffer;
  /** It is a CA, and its key may sign certificates. */
  mayIssue: boolean;
  /** How many CAs may stand between it and a signer. */
  pathLength: number;
  /** Extended key usages, if it limits them. */
  purposes?: string[];
  /** RFC 5280 4.2: such a certificate cannot be part of a path. */
  hasUnknownCritical: boolean;
}

export interface Certificate extends Constraints {
  bytes: Buffer;
  fingerprint: string;
  subject: string;
  /** The common name, or else the whole subject. */
  title: string;
  /** These three are `Element.key`s. */
  subjectName: string;
  issuerName: string;
  serialNumber: string;
  notBefore: number;
  notAfter: number;
  publicKey: CertifiedKey;
  signed: Signed;
}

const certificates = boundedCache<Certificate | null>(256);

/** Every token of an authority carries the same certificates, so each is decoded once. */
export function readCertificate(element: Element): Certificate | undefined {
  const { key } = element;
  if (key.length > MAX_CERTIFICATE_BYTES) return undefined;
  // The copy lets go of the token that the certificate came in.
  return certificates(key, () => ifReadable(() => decode(Buffer.from(key, 'latin1'))) ?? null) ?? undefined;
}

/** The most specific part first, as RFC 4514 writes names. */
function subjectOf(certificate: X509Certificate): string {
  // Node gives undefined for an empty name.
  return visible((certificate.subject || 'unnamed').split('\n').reverse().join(', '), 300);
}

export function isValidAt({ notBefore, notAfter }: Certificate, time: number): boolean {
  return notBefore <= time && time <= notAfter;
}

/** RFC 5280 4.1. */
function decode(bytes: Buffer): Certificate {
  const x509 = new X509Certificate(bytes);
  const [contents, algorithm, signature] = fieldsOf(Element.of(bytes));
  const fields = fieldsOf(contents);
  const [serial, , issuer, validity, subject, keyInfo, ...rest] = fields.slice(fields[0]?.tag === TAG.context0 ? 1 : 0);
  const period = asn1Schema().AsnConvert.parse(tagged(validity, TAG.sequence).bytes, asn1X509().Validity);
  return {
    bytes,
    fingerprint: sha256Hex(bytes),
    subject: subjectOf(x509),
    title: /^CN=(.+)$/m.exec(x509.subject)?.[1] ?? subjectOf(x509),
    subjectName: tagged(subject, TAG.sequence).key,
    issuerName: tagged(issuer, TAG.sequence).key,
    serialNumber: tagged(serial, TAG.integer).key,
    notBefore: period.notBefore.getTime().getTime(),
    notAfter: period.notAfter.getTime().getTime(),
    publicKey: readPublicKey(tagged(keyInfo, TAG.sequence)),
    signed: {
      bytes: tagged(contents, TAG.sequence).bytes,
      signature: bitsOf(signature),
      algorithm: tagged(algorithm, TAG.sequence),
    },
    ...readConstraints(rest.find(({ tag }) => tag === TAG.context3)),
  };
}

function readConstraints(field: Element | undefined): Constraints {
  const { AsnConvert } = asn1Schema();
  const { BasicConstraints, ExtendedKeyUsage, Extensions, KeyUsage, KeyUsageFlags, SubjectKeyIdentifier } = asn1X509();
  const extensions = field ? [...AsnConvert.parse(onlyChild(field, TAG.context3).bytes, Extensions)] : [];
  const read = <T>(id: string, type: new () => T): T | undefined => {
    const extension = extensions.find(({ extnID }) => extnID === id);
    return extension && AsnConvert.parse(extension.extnValue, type);
  };
  const identifier = read(EXTENSION.keyIdentifier, SubjectKeyIdentifier);
  const basic = read(EXTENSION.basicConstraints, BasicConstraints);
  const usage = read(EXTENSION.keyUsage, KeyUsage);
  const purposes = read(EXTENSION.extendedKeyUsage, ExtendedKeyUsage);
  const known = Object.values(EXTENSION);
  return {
    keyIdentifier: identifier && Buffer.from(identifier.buffer, identifier.byteOffset, identifier.byteLength),
    mayIssue: basic?.cA === true && (!usage || (usage.toNumber() & KeyUsageFlags.keyCertSign) !== 0),
    pathLength: Number(basic?.pathLenConstraint ?? Infinity),
    purposes: purposes && [...purposes],
    hasUnknownCritical: extensions.some(({ critical, extnID }) => critical && !known.includes(extnID)),
  };
}
