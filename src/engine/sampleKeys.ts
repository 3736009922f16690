// The sample's private keys are public, so trust in them must never reach other evidence.
import { createPublicKey } from 'node:crypto';
import { readdirSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Authority } from '../core/anchors/model';
import { sha256Hex } from '../core/bytes';
import type { Trust } from '../core/inspection/inspector';
import { readTrustFile } from '../core/intake/trustFiles';
import { unlessUnreadable } from '../core/sources/source';
import type { Evidence } from '../protocol';
import { idOf, type Trusted } from './trustStore';

/** The sample of release 0.1.0: three keys, its authority's certificate and that one's key. Never remove one. */
const ONCE_SHIPPED = new Set([
  '45222caa2747b050fb1986135fba4bd8f34896769b2315c50b3cb168c8e7c098',
  '10c664abf5cc58279db4d8ff1dcf08e56d8420722eb4d340566116068634d860',
  'aeb08f3ec67f352cfc4ead9b1d519805c77e1fdad1deae41f5f74d94ed519cb5',
  '172bd3fe74b2bd0deb1ce6b4b3743311602b4d16afcb40deea5cc337272a340e',
  'd9c65211e9e9d1047d2bde295a5f0a767f1ea91f5d24f574f904132624f70bf0',
]);

/** Spares reading the rest of the sample. A test holds every key that signs there to be in such a file. */
const FILE_NAMES = { keys: /key|jwk|signer/, authorities: /\.pem$/ };

/** The keys and authorities of the sample that is installed. Each kind is read when it is first needed. */
export class SampleKeys {
  private readonly shipped: Partial<Trust> = {};

  constructor(private readonly folder: string) {}

  includes(trusted: Trusted): boolean {
    if (trusted.kind === 'header') return false;
    const [ids, shipped] =
      trusted.kind === 'key'
        ? [[idOf(trusted)], this.read('keys').map(({ fingerprint }) => fingerprint)]
        : [fingerprintsOf(trusted.authority), this.read('authorities').flatMap(fingerprintsOf)];
    return ids.some((id) => ONCE_SHIPPED.has(id) || shipped.includes(id));
  }

  /** Whether every receipt in the timeline is from the installed sample. A copy elsewhere could be anyone's. */
  isOwnTimeline({ inputs, pasted }: Evidence): boolean {
    const isWithin = (path: string): boolean =>
      unlessUnreadable(false, () => (realpathSync(path) + sep).startsWith(realpathSync(this.folder) + sep));
    return pasted === undefined && inputs.every((input) => 'path' in input && isWithin(input.path));
  }

  /** `trust`, with those of the sample's keys and authorities that have these fingerprints. */
  addTo(trust: Trust, fingerprints: readonly string[] = []): Trust {
    if (fingerprints.length === 0) return trust;
    const isChosen = (fingerprint: string): boolean => fingerprints.includes(fingerprint);
    const keys = this.read('keys').filter(({ fingerprint }) => isChosen(fingerprint));
    const authorities = this.read('authorities').filter((authority) => fingerprintsOf(authority).some(isChosen));
    return { ...trust, keys: [...trust.keys, ...keys], authorities: [...trust.authorities, ...authorities] };
  }

  private read<Kind extends keyof typeof FILE_NAMES>(kind: Kind): Trust[Kind] {
    return (this.shipped[kind] ??= unlessUnreadable([], () =>
      readdirSync(this.folder, { recursive: true, encoding: 'utf8' }),
    )
      .filter((name) => FILE_NAMES[kind].test(name))
      .flatMap((name) =>
        unlessUnreadable<unknown[]>([], () => readTrustFile(join(this.folder, name), kind)),
      ) as Trust[Kind]);
  }
}

/** An authority's own, and its key's. The key can also be trusted alone, or in another certificate. */
function fingerprintsOf({ fingerprint, pem }: Authority): string[] {
  try {
    return [fingerprint, sha256Hex(createPublicKey(pem).export({ type: 'spki', format: 'der' }))];
  } catch {
    // Node reads the sample's kind of key, so this is another.
    return [fingerprint];
  }
}
