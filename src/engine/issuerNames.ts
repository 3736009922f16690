import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256Hex } from '../core/bytes';
import { tryParseJson } from '../core/json/parse';
import { membersOf } from '../core/json/value';
import { unlessUnreadable } from '../core/sources/source';
import { writeWhole } from '../writeWhole';

/**
 * What the user calls each issuer. Format 1, which every later release must read, is one file for each, holding
 * `{ issuer, name }`. A name adds no trust, so a damaged file is passed over.
 */
export class IssuerNames {
  readonly folder: string;

  constructor(root: string) {
    this.folder = join(root, 'names-v1');
    mkdirSync(this.folder, { recursive: true });
  }

  load(): Map<string, string> {
    const files = unlessUnreadable([], () => readdirSync(this.folder)).filter((file) => file.endsWith('.json'));
    return new Map(
      files.sort().flatMap((file) => {
        const text = unlessUnreadable('', () => readFileSync(join(this.folder, file), 'utf8'));
        const { issuer, name } = membersOf(tryParseJson(text)?.value);
        return typeof issuer === 'string' && typeof name === 'string' ? [[issuer, name] as const] : [];
      }),
    );
  }

  /** An empty name removes it. */
  set(issuer: string, name: string): void {
    const path = join(this.folder, `${sha256Hex(issuer)}.json`);
    if (name) writeWhole(path, JSON.stringify({ issuer, name }));
    else rmSync(path, { force: true });
  }
}
