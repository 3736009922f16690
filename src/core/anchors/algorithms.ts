import { constants, createPublicKey, verify, type KeyObject } from 'node:crypto';
import * as mlDsa from '@noble/post-quantum/ml-dsa.js';
import { bitsOf, fieldsOf, ifReadable, oidOf, onlyChild, smallIntegerOf, TAG, type Element } from './der';

export type HashName = 'sha256' | 'sha384' | 'sha512';

/** SHA-1 is left out: its collisions would let one token or certificate stand for two. */
const HASHES: Record<string, HashName> = {
  '2.16.840.1.101.3.4.2.1': 'sha256',
  '2.16.840.1.101.3.4.2.2': 'sha384',
  '2.16.840.1.101.3.4.2.3': 'sha512',
};

const ML_DSA: Record<string, 'ml_dsa44' | 'ml_dsa65' | 'ml_dsa87'> = {
  '2.16.840.1.101.3.4.3.17': 'ml_dsa44',
  '2.16.840.1.101.3.4.3.18': 'ml_dsa65',
  '2.16.840.1.101.3.4.3.19': 'ml_dsa87',
};

/** A scheme that names no hash takes the signer's digest algorithm. */
const HASHED_SCHEMES: Record<string, { keyType: string; hash?: HashName }> = {
  '1.2.840.113549.1.1.1': { keyType: 'rsa' },
  '1.2.840.113549.1.1.11': { keyType: 'rsa', hash: 'sha256' },
  '1.2.840.113549.1.1.12': { keyType: 'rsa', hash: 'sha384' },
  '1.2.840.113549.1.1.13': { keyType: 'rsa', hash: 'sha512' },
  '1.2.840.10045.2.1': { keyType: 'ec' },
  '1.2.840.10045.4.3.2': { keyType: 'ec', hash: 'sha256' },
  '1.2.840.10045.4.3.3': { keyType: 'ec', hash: 'sha384' },
  '1.2.840.10045.4.3.4': { keyType: 'ec', hash: 'sha512' },
};

const ED25519 = '1.3.101.112';
const RSA_PSS = '1.2.840.113549.1.1.10';
const MGF1 = '1.2.840.113549.1.1.8';

export interface CertifiedKey {
  algorithm: string;
  bits: Buffer;
  /** Absent for ML-DSA, and for a key that node:crypto refuses. */
  object?: KeyObject;
}

export interface Signed {
  bytes: Buffer;
  signature: Buffer;
  /** An AlgorithmIdentifier. */
  algorithm: Element;
  hash?: HashName;
}

export function hashNamedBy(identifier: Element | undefined): HashName | undefined {
  return HASHES[oidOf(fieldsOf(identifier)[0])];
}

export function readPublicKey(info: Element): CertifiedKey {
  const [identifier, bits] = fieldsOf(info);
  const algorithm = oidOf(fieldsOf(identifier)[0]);
  const load = () => createPublicKey({ key: info.bytes, format: 'der', type: 'spki' });
  return { algorithm, bits: bitsOf(bits), object: ML_DSA[algorithm] ? undefined : ifReadable(load) };
}

/** Undefined where the algorithm is unsupported or does not suit the key, which is no sign of forgery. */
export function signatureHolds(signed: Signed, key: CertifiedKey): boolean | undefined {
  return ifReadable(() => {
    const { bytes, signature } = signed;
    const [name, parameters] = fieldsOf(signed.algorithm);
    const algorithm = oidOf(name);
    // The key decides the parameter set: Asqav's own tokens label ML-DSA-65 signatures as ML-DSA-44.
    const parameterSet = ML_DSA[key.algorithm];
    if (parameterSet) return ML_DSA[algorithm] && mlDsa[parameterSet].verify(signature, bytes, key.bits);
    if (!key.object) return undefined;
    const keyType = key.object.asymmetricKeyType;
    if (algorithm === ED25519 && keyType === 'ed25519') return verify(null, bytes, key.object, signature);
    if (algorithm === RSA_PSS && keyType?.startsWith('rsa')) return pssHolds(signed, key.object, parameters);
    const scheme = HASHED_SCHEMES[algorithm];
    const hash = scheme?.hash ?? signed.hash;
    return hash && scheme && scheme.keyType === keyType ? verify(hash, bytes, key.object, signature) : undefined;
  });
}

/** RFC 4055 3.1. node:crypto can only mask with the hash that it signs with. */
function pssHolds({ bytes, signature }: Signed, key: KeyObject, parameters: Element | undefined): boolean | undefined {
  const [hashField, maskField, saltField] = fieldsOf(parameters);
  const hash = hashNamedBy(onlyChild(hashField, TAG.context0));
  const [mask, maskHash] = fieldsOf(onlyChild(maskField, TAG.context1));
  if (!hash || oidOf(mask) !== MGF1 || hashNamedBy(maskHash) !== hash) return undefined;
  const saltLength = saltField ? smallIntegerOf(onlyChild(saltField, TAG.context2)) : 20;
  return verify(hash, bytes, { key, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength }, signature);
}
