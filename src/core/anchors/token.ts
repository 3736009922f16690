import { hash } from 'node:crypto';
import { parseTime } from '../time';
import { hashNamedBy, type HashName, type Signed } from './algorithms';
import type { Certificate } from './certificate';
import {
  Element,
  fieldsOf,
  ifReadable,
  octetsOf,
  oidOf,
  onlyChild,
  smallIntegerOf,
  TAG,
  tagged,
  Unreadable,
} from './der';

const SIGNED_DATA = '1.2.840.113549.1.7.2';
const TST_INFO = '1.2.840.113549.1.9.16.1.4';
const CONTENT_TYPE = '1.2.840.113549.1.9.3';
const MESSAGE_DIGEST = '1.2.840.113549.1.9.4';
const SIGNING_CERTIFICATE = '1.2.840.113549.1.9.16.2.12';
const SIGNING_CERTIFICATE_V2 = '1.2.840.113549.1.9.16.2.47';

const MAX_CERTIFICATES = 10;

/** What a token says. Nothing in it has been verified. */
export interface Token {
  /** Absent if the algorithm is unsupported. */
  imprintHash?: HashName;
  imprint: Buffer;
  time: number;
  certificates: Element[];
  /** Whether the token names this certificate as its signer's. */
  names(certificate: Certificate): boolean;
  signed: Signed;
  /** Whether the signed bytes vouch for the imprint and the time. Undefined if the algorithm is unsupported. */
  coversContent: boolean | undefined;
}

/** Reads a TimeStampResp (RFC 3161 2.4.2). A refusal holds no token, and gives undefined as damage does. */
export function readToken(bytes: Buffer): Token | undefined {
  return ifReadable(() => {
    const [statusInfo, contentInfo] = fieldsOf(Element.of(bytes));
    const status = smallIntegerOf(fieldsOf(statusInfo)[0]);
    const [type, content] = fieldsOf(contentInfo);
    if ((status !== 0 && status !== 1) || oidOf(type) !== SIGNED_DATA) throw new Unreadable('Not granted');
    return readSignedData(onlyChild(content, TAG.context0));
  });
}

/** RFC 5652 5.1. */
function readSignedData(signedData: Element): Token {
  const [, , encapsulated, ...rest] = fieldsOf(signedData);
  const [type, content] = fieldsOf(encapsulated);
  if (oidOf(type) !== TST_INFO) throw new Unreadable('Not a timestamp');
  const info = octetsOf(onlyChild(content, TAG.context0));
  const [version, policy, messageImprint, , genTime] = fieldsOf(Element.of(info));
  if (smallIntegerOf(version) !== 1 || policy?.tag !== TAG.oid) throw new Unreadable('Unknown version');
  const [imprintAlgorithm, imprint] = fieldsOf(messageImprint);
  const { names, signed, coversContent } = readSignerInfo(onlyChild(rest.at(-1), TAG.set), info);
  return {
    imprintHash: hashNamedBy(imprintAlgorithm),
    imprint: octetsOf(imprint),
    time: timeOf(genTime),
    certificates: rest[0]?.tag === TAG.context0 ? rest[0].children.slice(0, MAX_CERTIFICATES) : [],
    names,
    signed,
    coversContent,
  };
}

const GENERALIZED_TIME = /^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d(?:\.\d{1,20})?Z)$/;

/** Read as RFC 3339, which keeps the microseconds that a library's `Date` would drop. */
function timeOf(element: Element | undefined): number {
  const text = tagged(element, TAG.generalizedTime).content.toString('latin1');
  const time = GENERALIZED_TIME.test(text) ? parseTime(text.replace(GENERALIZED_TIME, '$1-$2-$3T$4:$5:$6')) : undefined;
  if (time === undefined) throw new Unreadable('Bad time');
  return time;
}

/** RFC 5652 5.3 and 5.4. */
function readSignerInfo(signerInfo: Element, info: Buffer): Pick<Token, 'names' | 'signed' | 'coversContent'> {
  const [, identifier, digestAlgorithm, ...rest] = fieldsOf(signerInfo);
  const signedAttributes = rest[0]?.tag === TAG.context0 ? rest.shift() : undefined;
  const digest = hashNamedBy(digestAlgorithm);
  const signed = { bytes: info, algorithm: tagged(rest[0], TAG.sequence), signature: octetsOf(rest[1]), hash: digest };
  const identifies = identifierTest(identifier);
  if (!signedAttributes) return { names: identifies, signed, coversContent: true };

  signed.bytes = Buffer.from(signedAttributes.bytes);
  signed.bytes[0] = TAG.set;
  const attributes = readAttributes(signedAttributes);
  const valueOf = (type: string) => onlyChild(attributes.get(type), TAG.set);
  const isTimestamp = oidOf(valueOf(CONTENT_TYPE)) === TST_INFO;
  const hasDigest = certificateDigestTest(attributes);
  return {
    names: (certificate) => identifies(certificate) && hasDigest(certificate),
    signed,
    coversContent: digest && isTimestamp && hash(digest, info) === octetsOf(valueOf(MESSAGE_DIGEST)).toString('hex'),
  };
}

function readAttributes(attributes: Element): Map<string, Element | undefined> {
  const values = new Map<string, Element | undefined>();
  for (const attribute of attributes.children) {
    const [type, value] = fieldsOf(attribute);
    const oid = oidOf(type);
    if (values.has(oid)) throw new Unreadable('Repeated attribute');
    values.set(oid, value);
  }
  return values;
}

function identifierTest(identifier: Element | undefined): Token['names'] {
  if (identifier?.tag === TAG.primitive0) return ({ keyIdentifier }) => !!keyIdentifier?.equals(identifier.content);
  const [issuer, serial] = fieldsOf(identifier).map(({ key }) => key);
  return ({ issuerName, serialNumber }) => serialNumber === serial && issuerName === issuer;
}

/** RFC 5035: the signer signs its certificate's digest, so that no other certificate for the key can stand in. */
function certificateDigestTest(attributes: Map<string, Element | undefined>): Token['names'] {
  const second = attributes.get(SIGNING_CERTIFICATE_V2);
  const attribute = second ?? attributes.get(SIGNING_CERTIFICATE);
  if (!attribute) return () => true;
  const [identifiers] = fieldsOf(onlyChild(attribute, TAG.set));
  const fields = fieldsOf(fieldsOf(identifiers)[0]);
  const algorithm = fields[0]?.tag === TAG.sequence ? hashNamedBy(fields.shift()) : second ? 'sha256' : 'sha1';
  const digest = octetsOf(fields[0]).toString('hex');
  if (algorithm === 'sha256') return ({ fingerprint }) => fingerprint === digest;
  return ({ bytes }) => algorithm !== undefined && hash(algorithm, bytes) === digest;
}
