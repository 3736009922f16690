import { sha256Hex } from '../bytes';
import { cite, visible } from '../text/visible';

export const ALGORITHMS = {
  'ML-DSA-65': { keyBytes: 1952, signatureBytes: 3309 },
  Ed25519: { keyBytes: 32, signatureBytes: 64 },
  ES256: { keyBytes: 65, signatureBytes: 64 },
} as const;
export type Algorithm = keyof typeof ALGORITHMS;
export const ALGORITHM_NAMES = Object.keys(ALGORITHMS) as Algorithm[];

const SPELLINGS = new Map<string, Algorithm>([
  ['ml-dsa-65', 'ML-DSA-65'],
  ['ed25519', 'Ed25519'],
  ['eddsa', 'Ed25519'],
  ['es256', 'ES256'],
  ['ecdsa-p256', 'ES256'],
]);

export function algorithmNamed(name: unknown): Algorithm | undefined {
  return typeof name === 'string' ? SPELLINGS.get(name.toLowerCase()) : undefined;
}

/** What a key file says about a key. Two files can say different things about the same one. */
export interface KeyDetails {
  kid?: string;
  agent?: string;
  issuer?: string;
  organization?: string;
  status?: string;
  revokedAt?: string;
  revocationReason?: string;
  validFrom?: string;
  validUntil?: string;
  /** Its file is one page of a longer directory. */
  isFromOnePage?: boolean;
  /** What the user calls its issuer. Only a trusted key has this, and no key file gives it. */
  issuerName?: string;
}

export interface PublicKey extends KeyDetails {
  algorithm: Algorithm;
  bytes: Uint8Array;
  /** SHA-256 of `bytes`, in hex. */
  fingerprint: string;
  /** RFC 7638, as `sha256:` and hex. */
  thumbprint: string;
}

const UNCOMPRESSED_POINT = 4;

/** The three algorithms differ in key length, so the bytes say which one a key is for. */
export function createKey(raw: Uint8Array | undefined, details: KeyDetails = {}): PublicKey | undefined {
  const algorithm = ALGORITHM_NAMES.find((name) => ALGORITHMS[name].keyBytes === raw?.length);
  if (!raw || !algorithm) return undefined;
  // Verification ignores a point's first byte, so any other would give one key a second fingerprint.
  if (algorithm === 'ES256' && raw[0] !== UNCOMPRESSED_POINT) return undefined;
  // A copy, since a small Buffer is a view of a pool that may hold a private key.
  const bytes = new Uint8Array(raw);
  const thumbprint = `sha256:${sha256Hex(JSON.stringify(toJwk({ algorithm, bytes })))}`;
  return { ...details, algorithm, bytes, fingerprint: sha256Hex(bytes), thumbprint };
}

/** The required members only, in sorted order. */
export function toJwk({ algorithm, bytes }: Pick<PublicKey, 'algorithm' | 'bytes'>): Record<string, string> {
  const encode = (start = 0, end = bytes.length): string =>
    Buffer.from(bytes.subarray(start, end)).toString('base64url');
  if (algorithm === 'ML-DSA-65') return { alg: algorithm, kty: 'AKP', pub: encode() };
  if (algorithm === 'Ed25519') return { crv: 'Ed25519', kty: 'OKP', x: encode() };
  return { crv: 'P-256', kty: 'EC', x: encode(1, 33), y: encode(33) };
}

/** A `kid` that names this key alone. Some key files use one placeholder for every key, or the owner's id. */
export function ownKid({ kid, agent, organization, issuer }: KeyDetails): string | undefined {
  const namesOwner = sameId(kid, organization) || (sameId(kid, issuer) && (isUuid(kid) || agent !== undefined));
  return kid === 'generated' || namesOwner ? undefined : kid;
}

/** A DID names an issuer, and each of its keys by a fragment after it. */
export function withoutFragment(kid: string | undefined): string | undefined {
  return kid?.startsWith('did:') ? kid.replace(/#.*/s, '') : kid;
}

/** The same for two records that say the same of one key. The fingerprint stands for the bytes. */
export function recordId(key: PublicKey): string {
  return JSON.stringify({ ...key, bytes: undefined });
}

export function isWithdrawn({ status, revokedAt, revocationReason }: KeyDetails): boolean {
  return (
    revokedAt !== undefined ||
    revocationReason === 'compromised' ||
    ['revoked', 'suspended', 'compromised', 'decommissioned'].includes(status ?? '')
  );
}

export function isUuid(text: string | undefined): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text ?? '');
}

export function sameId(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && (a === b || (isUuid(a) && a.toLowerCase() === b?.toLowerCase()));
}

export function ownerOf(key: PublicKey): string {
  const id = visible(key.issuer ?? key.organization ?? key.kid ?? `unnamed key ${key.thumbprint.slice(7, 19)}`, 80);
  return key.issuerName ? `${cite(key.issuerName, 80)} ${id}` : id;
}
