import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { canonicalBytes, type Members } from './encoding';
import type { Signer } from './keys';
import { sealedMembers, sealOf } from './pack';

const SIGNATURE_BYTES = 3309;
const RECEIPTS = 'the receipts go here';

const shake256 = () => createHash('shake256', { outputLength: 64 });

function aroundReceipts(json: string): [string, string] {
  const [before, after] = json.split(JSON.stringify(RECEIPTS));
  return [`${before}[`, `]${after}`];
}

/** Writes and seals a pack that is too long for one string. `pack` holds every member but the seal. */
export async function writeSealedPack(
  file: FileHandle,
  pack: Members,
  batches: AsyncIterable<object[]>,
  sealer: Signer,
  secretKey: Uint8Array,
): Promise<void> {
  const outline = { ...pack, receipts: RECEIPTS };
  const digest = createHash('sha256');
  // FIPS 204, algorithms 2 and 7: mu = H(H(public key) ‖ 0 ‖ context length ‖ message).
  const mu = shake256().update(shake256().update(sealer.publicKey).digest()).update(Buffer.alloc(2));
  const seal = (bytes: Uint8Array | string) => [digest, mu].forEach((hash) => hash.update(bytes));
  const [sealedHead, sealedTail] = aroundReceipts(canonicalBytes(sealedMembers(outline)).toString());
  const written = (hash: Buffer, signature: Uint8Array) =>
    aroundReceipts(JSON.stringify({ ...sealOf(sealer, hash, signature), ...outline }));

  // An export opens with its seal. That has a fixed length, so a blank one can hold its place.
  const [blankHead, tail] = written(Buffer.alloc(32), Buffer.alloc(SIGNATURE_BYTES));
  await file.writeFile(blankHead);
  seal(sealedHead);
  let separator = '';
  for await (const entries of batches) {
    let text = '';
    for (const entry of entries) {
      seal(separator);
      seal(canonicalBytes(entry));
      text += separator + JSON.stringify(entry);
      separator = ',';
    }
    await file.writeFile(text);
  }
  seal(sealedTail);
  await file.writeFile(`${tail}\n`);

  const signature = ml_dsa65.internal.sign(mu.digest(), secretKey, { externalMu: true, extraEntropy: false });
  await file.write(written(digest.digest(), signature)[0], 0);
}
