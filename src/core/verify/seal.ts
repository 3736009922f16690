import { createHash } from 'node:crypto';
import { streamVerifier, type StreamVerifier } from '../keys/signatures';
import type { Seal } from '../model/container';
import type { Part } from '../model/evidence';

/** Hashes and verifies a pack's sealed bytes as its entries arrive, in any order, without holding them all. */
export class SealStream {
  private readonly digest = createHash('sha256');
  private readonly verifier?: StreamVerifier;
  private readonly tail: string;
  private readonly early = new Map<number, { count: number; bytes: Uint8Array }>();
  private next = 0;
  private isAbandoned = false;

  constructor(
    { key, signature, head, tail }: Seal,
    private readonly count: number,
  ) {
    this.verifier = key && signature && streamVerifier(key, signature);
    this.tail = tail;
    this.update(Buffer.from(head));
  }

  /** `bytes` holds `count` canonical entries, from position `first`, with commas between them. */
  add(first: number, count: number, bytes: Uint8Array): void {
    if (this.isAbandoned) return;
    this.early.set(first, { count, bytes });
    for (let run = this.early.get(this.next); run; run = this.early.get(this.next)) {
      this.early.delete(this.next);
      if (this.next > 0) this.update(Buffer.from(','));
      this.update(run.bytes);
      this.next += run.count;
    }
  }

  /** Some entry has no canonical form, so the rest need not be kept. */
  abandon(): void {
    this.isAbandoned = true;
    this.early.clear();
  }

  /** Undefined if some entry never arrived. */
  finish(): Part['sealed'] {
    if (this.next !== this.count) return undefined;
    this.update(Buffer.from(this.tail));
    return { digest: `sha256:${this.digest.digest('hex')}`, holds: this.verifier?.holds() ?? false };
  }

  private update(bytes: Uint8Array): void {
    this.digest.update(bytes);
    this.verifier?.update(bytes);
  }
}
