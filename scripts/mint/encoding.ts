import { createHash } from 'node:crypto';
// By path, because tsx loads scripts as CommonJS and the package exports itself to `import` only.
import canonicalize from '../../node_modules/canonicalize/lib/canonicalize.js';

export type Members = Record<string, unknown>;

/** RFC 8785, which equals Asqav's dialect as long as every number is a safe integer. */
export function canonicalBytes(value: unknown): Buffer {
  const text = canonicalize(value);
  if (text === undefined) throw new TypeError('The value has no JSON form.');
  return Buffer.from(text);
}

export const sha256 = (data: Uint8Array | string): Buffer => createHash('sha256').update(data).digest();
export const base64 = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');
export const base64url = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64url');

export const hashOf = (value: unknown): string => sha256(canonicalBytes(value)).toString('hex');
export const digestOf = (value: unknown): string => `sha256:${hashOf(value)}`;

/** Looks random, yet is the same for the same seed. */
export const tokenFrom = (seed: string, bytes = 16): string => base64url(sha256(seed).subarray(0, bytes));

/** Asqav writes microseconds. */
export const microsecondTime = (time: Date): string => time.toISOString().replace('Z', '000Z');
export const withoutZone = (time: string): string => time.replace(/Z$/, '');

/** An override of `undefined` removes the member. */
export function withOverrides(defaults: object, overrides: object = {}): Members {
  return Object.fromEntries(Object.entries({ ...defaults, ...overrides }).filter(([, value]) => value !== undefined));
}
