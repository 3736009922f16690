// ML-DSA-65 in WebAssembly, for bulk work. The library is young, so nothing rests on its word alone: whatever it
// rejects is tried again with noble, and inspection/confirmation.ts answers for whatever it accepts.
import { createMLDSA65 } from '@oqs/liboqs-js';
import type { QuickCheck } from './signatures';

/** A longer message would have to be copied into the library's small memory, and hashing it outweighs the gain. */
const LONGEST_MESSAGE = 256 * 1024;

/** The library refuses a Buffer. */
const plain = (bytes: Uint8Array): Uint8Array => new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);

export async function loadQuickCheck(): Promise<QuickCheck> {
  const library = await createMLDSA65();
  return (key, message, signature) =>
    key.algorithm === 'ML-DSA-65' &&
    message.length <= LONGEST_MESSAGE &&
    library.verify(plain(message), plain(signature), plain(key.bytes));
}
