import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(new URL('../..', import.meta.url)));
export const inRoot = (...path) => join(ROOT, ...path);

export const DIST = inRoot('dist');
export const SAMPLE = {
  folder: inRoot('media/sample'),
  pack: inRoot('media/sample/sample.audit-pack.json'),
  keys: inRoot('media/sample/keys.jwks.json'),
  authority: inRoot('media/sample/timestamp-authority.pem'),
};
export const HOST_SUITE = inRoot('test/editor/hostSuite.cjs');
