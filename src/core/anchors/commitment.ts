import { hash } from 'node:crypto';
import type { HashName } from './algorithms';

type Bytes = string | Uint8Array;

/** The spellings of what a receipt's anchors must commit to. Each is made at most once, and only if needed. */
export class Commitment {
  private readonly made: Bytes[] = [];
  private readonly rest: Iterator<Bytes>;

  constructor(spellings: Iterable<Bytes>) {
    this.rest = spellings[Symbol.iterator]();
  }

  get isKnown(): boolean {
    return this.spelling(0) !== undefined;
  }

  hasDigest(algorithm: HashName, digest: Buffer): boolean {
    const expected = digest.toString('hex');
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
