// Every private key here follows from a name. Such keys are public knowledge, and prove nothing.
import { createECDH, createPrivateKey, createPublicKey, sign } from 'node:crypto';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { base64, base64url, digestOf, sha256, tokenFrom, withOverrides, type Members } from './encoding';

export { digestOf };

export type Algorithm = 'ML-DSA-65' | 'Ed25519' | 'ES256';

export interface SignerOptions {
  algorithm?: Algorithm;
  /** The organization's id. Signers share one by default, so that they fit in one pack. */
  organization?: string;
  agent?: string;
  kid?: string;
}

interface KeyPair {
  publicKey: Uint8Array;
  sign(bytes: Uint8Array): Uint8Array;
}

export interface Signer extends KeyPair, Required<SignerOptions> {
  thumbprint: string;
  /** An entry of Asqav's key directory. */
  jwk(overrides?: object): Members;
}

export const DEFAULT_ORGANIZATION = '7c1d52e0-3b6a-4f08-9d24-e5a0c8b7f613';

/** RFC 8410: what precedes the seed in a PKCS #8 Ed25519 key. */
const ED25519_PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

const seedOf = (name: string): Buffer => sha256(`made-up key: ${name}`);

/** For signing that a `Signer` cannot do: on another thread, or over a stream. */
export const mlDsaSecretKey = (name: string): Uint8Array => ml_dsa65.keygen(seedOf(name)).secretKey;

function mlDsaPair(seed: Buffer): KeyPair {
  const { publicKey, secretKey } = ml_dsa65.keygen(seed);
  return { publicKey, sign: (bytes) => ml_dsa65.sign(bytes, secretKey, { extraEntropy: false }) };
}

function ed25519Pair(seed: Buffer): KeyPair {
  const key = createPrivateKey({ key: Buffer.concat([ED25519_PKCS8_PREFIX, seed]), format: 'der', type: 'pkcs8' });
  const publicKey = createPublicKey(key).export({ format: 'der', type: 'spki' }).subarray(-32);
  return { publicKey, sign: (bytes) => sign(null, bytes, key) };
}

/** The key is repeatable but its signatures are not: Node has no deterministic ECDSA. */
function es256Pair(seed: Buffer): KeyPair {
  const curve = createECDH('prime256v1');
  curve.setPrivateKey(seed);
  const publicKey = curve.getPublicKey();
  const [x, y] = [base64url(publicKey.subarray(1, 33)), base64url(publicKey.subarray(33))];
  const key = createPrivateKey({ key: { kty: 'EC', crv: 'P-256', d: base64url(seed), x, y }, format: 'jwk' });
  return { publicKey, sign: (bytes) => sign('sha256', bytes, { key, dsaEncoding: 'ieee-p1363' }) };
}

const KEY_PAIRS = { 'ML-DSA-65': mlDsaPair, Ed25519: ed25519Pair, ES256: es256Pair };

export function createSigner(name: string, options: SignerOptions = {}): Signer {
  const {
    algorithm = 'ML-DSA-65',
    organization = DEFAULT_ORGANIZATION,
    agent = `agt_${tokenFrom(`agent ${name}`, 12)}`,
    kid = tokenFrom(`kid ${name}`),
  } = options;
  const pair = KEY_PAIRS[algorithm](seedOf(name));
  const pub = base64url(pair.publicKey);
  const thumbprint = digestOf({ alg: algorithm, kty: 'AKP', pub });
  const entry = {
    kid,
    agent_id: agent,
    issuer_id: organization,
    org_id: organization,
    alg: algorithm,
    public_key: base64(pair.publicKey),
    // Asqav defines these three for ML-DSA keys only.
    ...(algorithm === 'ML-DSA-65' && { kty: 'AKP', pub, key_thumbprint: thumbprint }),
    status: 'active',
    revoked_at: null,
  };
  const jwk = (overrides?: object) => withOverrides(entry, overrides);
  return { ...pair, algorithm, kid, agent, organization, thumbprint, jwk };
}

const isSigner = (key: object): key is Signer => 'jwk' in key && typeof key.jwk === 'function';

/** An Asqav `jwks.json`. */
export function keySet(...signersOrJwks: object[]) {
  const keys = signersOrJwks.map((key): Members => (isSigner(key) ? key.jwk() : { ...key }));
  return {
    algorithm: 'ML-DSA-65',
    standard: 'FIPS 204',
    auth_required: false,
    keys,
    total: keys.length,
    next_offset: null,
  };
}
