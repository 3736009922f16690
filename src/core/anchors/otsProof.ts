import { hash } from 'node:crypto';
import { ifReadable, Unreadable } from './der';

/** The magic, version 1, and SHA-256 as the commitment's hash. */
const START = Buffer.from('004f70656e54696d657374616d7073000050726f6f6600bf89e2e884e892940108', 'hex');
const DIGEST_BYTES = 32;

const MAX_PROOF_BYTES = 1024 * 1024;
const MAX_DEPTH = 128;
const MAX_MESSAGE_BYTES = 4096;
/** With the depth, this bounds the hashing that one proof can ask for. */
const MAX_BLOCKS = 32;

const ATTESTATION = 0x00;
const APPEND = 0xf0;
const PREPEND = 0xf1;
const FORK = 0xff;
const HASHES: Record<number, { name: string; length: number }> = {
  0x02: { name: 'sha1', length: 20 },
  0x03: { name: 'ripemd160', length: 20 },
  0x08: { name: 'sha256', length: 32 },
};
const PENDING = '83dfe30d2ef90c8e';
const BITCOIN = '0588960d73d71901';

export interface Attestations {
  isPending: boolean;
  /** `merkleRoot` does the hashing, so a proof costs little until there is a header to compare it with. */
  blocks: { height: number; merkleRoot(): string }[];
}

/** The digest that a proof starts from. */
export function committedDigest(proof: Buffer): Buffer | undefined {
  const end = START.length + DIGEST_BYTES;
  const starts = proof.length >= end && START.compare(proof, 0, START.length) === 0;
  return starts ? proof.subarray(START.length, end) : undefined;
}

/** Undefined for a proof that is damaged, past a limit, or uses an unknown operation. */
export function readAttestations(proof: Buffer): Attestations | undefined {
  const digest = committedDigest(proof);
  if (!digest || proof.length > MAX_PROOF_BYTES) return undefined;
  return ifReadable(() => new Walk(proof, digest).run());
}

type Step = (message: Buffer) => Buffer;

class Walk {
  private offset = START.length + DIGEST_BYTES;
  private readonly path: Step[] = [];
  private readonly found: Attestations = { isPending: false, blocks: [] };

  constructor(
    private readonly proof: Buffer,
    private readonly digest: Buffer,
  ) {}

  run(): Attestations {
    this.branches(DIGEST_BYTES);
    if (this.offset !== this.proof.length) throw new Unreadable('Trailing bytes');
    return this.found;
  }

  private branches(messageLength: number): void {
    if (this.path.length > MAX_DEPTH || messageLength > MAX_MESSAGE_BYTES) throw new Unreadable('Past a limit');
    let tag = this.byte();
    for (; tag === FORK; tag = this.byte()) this.branch(this.byte(), messageLength);
    this.branch(tag, messageLength);
  }

  private branch(tag: number, messageLength: number): void {
    const algorithm = HASHES[tag];
    if (algorithm) {
      this.descend((message) => hash(algorithm.name, message, 'buffer'), algorithm.length);
    } else if (tag === APPEND || tag === PREPEND) {
      const length = this.leb128();
      const start = this.skip(length);
      this.descend((message) => {
        const operand = this.proof.subarray(start, start + length);
        return Buffer.concat(tag === APPEND ? [message, operand] : [operand, message]);
      }, messageLength + length);
    } else if (tag === ATTESTATION) {
      this.attestation();
    } else {
      throw new Unreadable('Unknown operation');
    }
  }

  private descend(step: Step, messageLength: number): void {
    this.path.push(step);
    this.branches(messageLength);
    this.path.pop();
  }

  private attestation(): void {
    const start = this.skip(8);
    const kind = this.proof.toString('hex', start, start + 8);
    const length = this.leb128();
    if (kind !== BITCOIN) {
      this.found.isPending ||= kind === PENDING;
      this.skip(length);
      return;
    }
    const end = this.offset + length;
    const height = this.leb128();
    if (this.offset !== end || this.found.blocks.length === MAX_BLOCKS) throw new Unreadable('Bad attestation');
    const path = [...this.path];
    const climb = () => path.reduce((message, step) => step(message), this.digest);
    this.found.blocks.push({ height, merkleRoot: () => Buffer.from(climb()).reverse().toString('hex') });
  }

  private byte(): number {
    return this.proof[this.skip(1)] ?? 0;
  }

  /** Returns where the skipped bytes start. */
  private skip(length: number): number {
    if (this.offset + length > this.proof.length) throw new Unreadable('Cut short');
    this.offset += length;
    return this.offset - length;
  }

  private leb128(): number {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.byte();
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return value;
    }
    throw new Unreadable('Number too large');
  }
}
