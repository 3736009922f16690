// Which key signs a chain: a `did:key`, a key file's, or one that a rotation hands over to.
import { base58 } from '@scure/base';
import { decodeBase64, decodeHex, prefixedDigest, sha256Hex } from '../../bytes';
import { firstIndex } from '../../collections';
import { isObject, textOf, type Json, type JsonPath } from '../../json/value';
import { createKey, withoutFragment, type PublicKey } from '../../keys/key';
import type { KeyFileLayout } from '../../keys/keyFile';
import type { SignerClaim } from '../../keys/keyring';
import { signatureHolds, type EvidenceRecord } from '../../model/evidence';
import type { Signature } from '../../model/receipt';
import type { ExpectedKey, SignedWith } from '../../model/receiptFormat';
import { fail, isProblem, note, pass, unchecked, type Check } from '../../model/verdict';
import { isAuthentic } from '../../model/witnesses';
import { cite } from '../../text/visible';
import { checkpointsByChain, hashesOf } from './anchorLog';
import { chainsIn, DEFAULT_ISSUER } from './installations';
import { placeOf, sequenceOf } from './place';

/** An object from each DID to its key. */
export const DID_MAP: KeyFileLayout = {
  marker: 'did:[^"]+',
  listIn(members) {
    const entries = Object.entries(members).map(([kid, key]) => ({ kid, public_key: key }));
    return entries.length > 0 && entries.every(({ kid }) => kid.startsWith('did:')) ? entries : undefined;
  },
};

/** `u` and unpadded base64url. */
function decodeMultibase(text: Json | undefined, length: number): Buffer | undefined {
  const bytes = typeof text === 'string' && /^u[\w-]+$/.test(text) ? decodeBase64(text.slice(1)) : undefined;
  return bytes?.length === length ? bytes : undefined;
}

/** `z`, then base58 of the Ed25519 multicodec prefix and the key. */
function keyInDid(did: string | undefined): Buffer | undefined {
  const [, encoded] = /^did:key:z([1-9A-HJ-NP-Za-km-z]{47})$/.exec(did ?? '') ?? [];
  const bytes = encoded ? Buffer.from(base58.decode(encoded)) : undefined;
  return bytes?.length === 34 && bytes.readUInt16BE() === 0xed01 ? bytes.subarray(2) : undefined;
}

/** `signer` holds what the signed bytes say. The value and the method lie outside them. */
export function readProof(
  value: Json | undefined,
  method: Json | undefined,
  signedText: string,
  signer: { issuer?: string; chain?: string; oldKey?: string },
  at: JsonPath,
): { signature: Signature; checks: Check[] } {
  const { issuer, chain, oldKey } = signer;
  const bytes = decodeMultibase(value, 64);
  const [issuersKey, methodDid] = [keyInDid(issuer), withoutFragment(textOf(method))];
  const fingerprint = issuersKey && sha256Hex(issuersKey);
  const checks: Check[] = [];
  if (!bytes) checks.push(fail('signature', 'The signature is not “u” and 64 bytes in unpadded base64url.', at));
  if (issuersKey && methodDid !== issuer)
    checks.push(
      fail('outer_copies', 'The unsigned verificationMethod is not the signed issuer’s key.', at.slice(0, -1)),
    );
  if (fingerprint && oldKey && oldKey !== fingerprint)
    checks.push(fail('rotation', 'The old key’s fingerprint is not that of the issuer’s key.', ROTATION));
  const kid = issuer === DEFAULT_ISSUER ? undefined : issuer;
  const claim: SignerClaim = {
    format: 'agent-receipts',
    algorithm: 'Ed25519',
    kid,
    issuer,
    chain,
    fingerprint: fingerprint ?? oldKey,
    triesEveryKey: !issuersKey,
  };
  const embeddedKey = (issuersKey ?? keyInDid(methodDid))?.toString('hex');
  return { signature: { claim, bytes, message: Buffer.from(signedText), embeddedKey, at }, checks };
}

const ROTATION = ['credentialSubject', 'keyRotation'];

/** The fingerprint of the key that has to sign a rotation, and in hex the key that signs from then on. */
export function readRotation(rotation: Json | undefined): { oldKey?: string; newKey?: string; checks: Check[] } {
  if (rotation == null) return { checks: [] };
  const members = isObject(rotation) ? rotation : {};
  const other = [members.old_algorithm, members.new_algorithm].find((name) => name != null && name !== 'ed25519');
  if (other !== undefined)
    return {
      checks: [
        unchecked('rotation', `It rotates with the algorithm ${cite(other)}, which cannot be checked here.`, ROTATION),
      ],
    };
  const [oldKey, newKey] = [prefixedDigest(members.old_key_fingerprint), decodeMultibase(members.new_public_key, 32)];
  if (!oldKey || !newKey || members.event_type !== 'key_rotated' || members.signed_with !== 'old')
    return { checks: [fail('rotation', 'Its key rotation is malformed.', ROTATION)] };
  if (prefixedDigest(members.new_key_fingerprint) !== sha256Hex(newKey))
    return {
      oldKey,
      checks: [
        fail('rotation', 'The new key does not have the fingerprint that the rotation gives.', [
          ...ROTATION,
          'new_key_fingerprint',
        ]),
      ],
    };
  return {
    oldKey,
    newKey: newKey.toString('hex'),
    checks: [pass('rotation', 'It hands the chain over to a new key.')],
  };
}

const NO_OWNER = note(
  'key_issuer',
  'The key file does not say whose key it is, so the issuer named is the signer’s own claim.',
);

export function checkKey({ issuer }: SignerClaim, key: PublicKey): Check[] {
  const did = key.kid?.startsWith('did:') ? withoutFragment(key.kid) : undefined;
  const owners = [did, key.issuer, key.organization, key.agent].filter((owner) => owner !== undefined);
  if (!issuer) return [];
  if (owners.length === 0) return [NO_OWNER];
  return owners.includes(issuer)
    ? [pass('key_issuer', 'The key belongs to the issuer that the receipt names.')]
    : [unchecked('key_issuer', `The key belongs to ${cite(owners[0])}, but the receipt names ${cite(issuer)}.`)];
}

/** A chain keeps its key until a rotation. Past a hole or a damaged receipt there may have been one. */
export function followKeys(own: readonly EvidenceRecord[], signedWith: SignedWith): void {
  const chains = chainsIn(own);
  const checkpoints = checkpointsByChain(own, chains);
  for (const receipts of chains) {
    const uses: KeyUse[] = [];
    let expected: ExpectedKey | undefined;
    let [seq, next] = [0, expected];
    for (const receipt of receipts) {
      if (sequenceOf(receipt) > seq) [seq, expected] = [sequenceOf(receipt), next];
      const isOptional = expected && sequenceOf(expected.witness) !== seq - 1;
      const judged =
        expected && !keyInDid(receipt.summary?.issuer) ? signedWith(receipt, { ...expected, isOptional }) : receipt;
      const inUse = signatureHolds(judged) && isAuthentic(judged) ? judged.signer?.key : undefined;
      if (!inUse || judged.summary?.checks.some(isProblem)) continue;
      const newKey = createKey(decodeHex(placeOf(judged).newKey));
      const current = { key: inUse, witness: judged, isEndorsed: judged.signer?.isEndorsed };
      const following = newKey ? { key: newKey, witness: judged, isEndorsed: true } : current;
      // Of two receipts with one number, one under a trusted key speaks for the chain.
      if (next === expected || judged.signer?.isTrusted) next = following;
      if (checkpoints.has(receipts)) uses.push({ current, following });
    }
    for (const checkpoint of checkpoints.get(receipts) ?? []) followCheckpoint(checkpoint, uses, signedWith);
  }
}

/** The key that signed a receipt, and the one that signs from then on. */
type KeyUse = Record<'current' | 'following', ExpectedKey>;

/** A checkpoint names no key. Only the very receipt that it names shows for certain which key has to have signed it. */
function followCheckpoint(checkpoint: EvidenceRecord, uses: readonly KeyUse[], signedWith: SignedWith): void {
  const { seq = 0, hash = '' } = placeOf(checkpoint).reached ?? {};
  const use = uses[Math.max(0, firstIndex(uses, ({ current }) => sequenceOf(current.witness) > seq) - 1)];
  if (!use) return;
  const judged = signedWith(checkpoint, { ...use.following, isOptional: true });
  const isOptional = signatureHolds(judged) || !hashesOf(use.current.witness).includes(hash);
  signedWith(checkpoint, { ...use.current, isOptional });
}
