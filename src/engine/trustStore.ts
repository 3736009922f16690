import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Authority, BlockHeader } from '../core/anchors/model';
import { decodeBase64, sha256Hex } from '../core/bytes';
import type { Trust } from '../core/inspection/inspector';
import { createKey, isWithdrawn, type KeyDetails, type PublicKey } from '../core/keys/key';
import { writeWhole } from '../writeWhole';

export type Trusted =
  | { kind: 'key'; key: PublicKey }
  | { kind: 'authority'; authority: Authority }
  | { kind: 'header'; header: BlockHeader };

/** Format 1, as it is on disk. Every later release must read it. */
type Stored =
  | { kind: 'key'; publicKey: string; details: KeyDetails }
  | { kind: 'authority'; authority: Authority }
  | { kind: 'header'; header: BlockHeader };

const FILE_NAME = /^([0-9a-f]{64})-([0-9a-f]{16})\.json$/;

export function idOf(trusted: Trusted): string {
  if (trusted.kind === 'header') return sha256Hex(`block ${trusted.header.height} ${trusted.header.hash}`);
  return (trusted.kind === 'key' ? trusted.key : trusted.authority).fingerprint;
}

export function listOf({ keys, authorities, headers }: Trust): Trusted[] {
  return [
    ...keys.map((key) => ({ kind: 'key' as const, key })),
    ...authorities.map((authority) => ({ kind: 'authority' as const, authority })),
    ...headers.map((header) => ({ kind: 'header' as const, header })),
  ];
}

/**
 * One small file for each thing that was said about a key, named by its content and never rewritten. So two windows
 * cannot lose each other's work, a crash leaves no half of a file, and an older key file cannot clear a revocation.
 */
export class TrustStore {
  readonly folder: string;

  constructor(root: string) {
    this.folder = join(root, 'v1');
    mkdirSync(this.folder, { recursive: true });
  }

  /** Changes whenever the contents do. */
  get stamp(): string {
    return this.names().join();
  }

  /** `damaged` holds the ids that are not trusted because one of their files, which may be a revocation, is unreadable. */
  load(): Trust & { damaged: string[] } {
    const entries = this.names().map((name) => ({ id: name.slice(0, 64), trusted: this.read(name) }));
    const damaged = new Set(entries.filter(({ trusted }) => !trusted).map(({ id }) => id));
    const whole = entries.flatMap(({ id, trusted }) => (trusted && !damaged.has(id) ? trusted : []));
    return {
      keys: whole.flatMap((trusted) => (trusted.kind === 'key' ? trusted.key : [])),
      authorities: whole.flatMap((trusted) => (trusted.kind === 'authority' ? trusted.authority : [])),
      headers: whole.flatMap((trusted) => (trusted.kind === 'header' ? trusted.header : [])),
      damaged: [...damaged],
    };
  }

  add(entries: readonly Trusted[]): void {
    for (const trusted of entries) {
      const text = textOfStored(trusted);
      writeWhole(join(this.folder, `${idOf(trusted)}-${checksumOf(text)}.json`), text);
    }
  }

  remove(ids: readonly string[]): void {
    const unwanted = new Set(ids);
    const names = this.names().filter((name) => unwanted.has(name.slice(0, 64)));
    // If this is cut short, what is left must be the stricter entry.
    const isLenient = (name: string): number => {
      const trusted = this.read(name);
      return Number(trusted?.kind === 'key' && !isWithdrawn(trusted.key));
    };
    for (const name of names.sort((a, b) => isLenient(b) - isLenient(a)))
      rmSync(join(this.folder, name), { force: true });
  }

  private names(): string[] {
    return existsSync(this.folder)
      ? readdirSync(this.folder)
          .filter((name) => FILE_NAME.test(name))
          .sort()
      : [];
  }

  private read(name: string): Trusted | undefined {
    try {
      const text = readFileSync(join(this.folder, name), 'utf8');
      return checksumOf(text) === FILE_NAME.exec(name)?.[2] ? fromStored(JSON.parse(text) as Stored) : undefined;
    } catch {
      return undefined;
    }
  }
}

export function textOfStored(trusted: Trusted): string {
  return JSON.stringify(toStored(trusted));
}

function checksumOf(text: string): string {
  return sha256Hex(text).slice(0, 16);
}

function toStored(trusted: Trusted): Stored {
  if (trusted.kind !== 'key') return trusted;
  const { bytes, kid, agent, issuer, organization, status, revokedAt, revocationReason, validFrom, validUntil } =
    trusted.key;
  const details = { kid, agent, issuer, organization, status, revokedAt, revocationReason, validFrom, validUntil };
  return { kind: 'key', publicKey: Buffer.from(bytes).toString('base64'), details };
}

function fromStored(stored: Stored): Trusted | undefined {
  if (stored.kind !== 'key') return stored;
  const key = createKey(decodeBase64(stored.publicKey), stored.details);
  return key && { kind: 'key', key };
}
