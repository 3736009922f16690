import { hash } from 'node:crypto';
import type { HashName } from './algorithms';

type Bytes = string | Uint8Array;

/** The spellings of what a receipt's anchors must commit to. Each is made at most once, and only if needed. */
export class Commitment {
  private readonly made: Bytes[] = [];
  private readonly rest: Iterator<Bytes>;

  /** `exactSha256` spares hashing the first spelling again. */
  constructor(
    spellings: Iterable<Bytes>,
    private readonly exactSha256?: string,
  ) {
    this.rest = spellings[Symbol.iterator]();
  }

  get isKnown(): boolean {
    return this.exactSha256 !== undefined || this.spelling(0) !== undefined;
  }

  hasDigest(algorithm: HashName, digest: Buffer): boolean {
    const expected = digest.toString('hex');
    if (algorithm === 'sha256' && expected === this.exactSha256) return true;
    for (let index = 0; ; index++) {
      const bytes = this.spelling(index);
      if (bytes === undefined) return false;
      if (hash(algorithm, bytes) === expected) return true;
    }
  }

  private spelling(index: number): Bytes | undefined {
    if (index === this.made.length) {
      const next = this.rest.next();
      if (!next.done) this.made.push(next.value);
    }
    return this.made[index];
  }
}
