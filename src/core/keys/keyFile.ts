import { decodeBase64, decodeHex } from '../bytes';
import { JsonError, parseJson } from '../json/parse';
import { isObject, itemsOf, membersOf, textOf, type Json, type JsonObject } from '../json/value';
import { InputError } from '../limits';
import { ALGORITHMS, algorithmNamed, createKey, type KeyDetails, type PublicKey } from './key';
import { isUsable } from './signatures';

/** How one format's key files depart from a JWK Set. */
export interface KeyFileLayout {
  /** Further members that hold a public key as text. */
  keyMembers?: readonly string[];
  /** A pattern for a member's name that its key files have, where they have none of those. */
  marker?: string;
  /** Where its containers list their keys. */
  listIn?(members: JsonObject): Json | undefined;
  needsStatus?(entry: JsonObject): boolean;
  /** Whether a key set that lists this many keys is one page of a longer directory. */
  isOnePage?(members: JsonObject, listed: number): boolean;
  /** For a key file that is not JSON. */
  readText?(text: string): Uint8Array | undefined;
}

type Layouts = readonly KeyFileLayout[];

export function keyMembersOf(layouts: Layouts): string[] {
  return ['public_key', 'public_key_hex', 'pub', ...layouts.flatMap(({ keyMembers = [] }) => keyMembers)];
}

/** Reads public members only, and no message repeats any of the text: the file may hold a private key. */
export function parseKeyFile(text: string, layouts: Layouts): PublicKey[] {
  const blocks = text.match(/-----BEGIN PUBLIC KEY-----[^-]+-----END/g) ?? [text.trim()];
  const spellings = /^\s*[{[]/.test(text)
    ? []
    : [...blocks.map(decodeKey), ...layouts.map(({ readText }) => readText?.(text))];
  const bare = spellings.flatMap((bytes) => createKey(bytes) ?? []).filter(isUsable);
  if (bare.length > 0) return bare;
  let keys: PublicKey[];
  try {
    const document = parseJson(text);
    if (document.hasDuplicates) throw new InputError('it repeats a member name, so it can be read in two ways');
    keys = keysIn(document.value, layouts);
  } catch (error) {
    if (!(error instanceof JsonError)) throw error;
    throw new InputError(`it is not JSON (${error.message} on line ${text.slice(0, error.offset).split('\n').length})`);
  }
  if (keys.length === 0) throw new InputError('it holds no ML-DSA-65, Ed25519 or ES256 public key');
  return keys;
}

/** The keys of a key set, a single key, a pack or a bundle. */
export function keysIn(value: Json | undefined, layouts: Layouts): PublicKey[] {
  const members = membersOf(value);
  const listed = Array.isArray(value) ? value : (members.keys ?? keysListedIn(members, layouts));
  const entries = listed === undefined ? [value] : itemsOf(listed);
  const keys = entries.filter(isObject).flatMap((entry) => readKey(entry, layouts) ?? []);
  const isFromOnePage =
    Array.isArray(members.keys) && layouts.some(({ isOnePage }) => isOnePage?.(members, entries.length));
  return isFromOnePage ? keys.map((key) => ({ ...key, isFromOnePage })) : keys;
}

export function keysListedIn(members: JsonObject, layouts: Layouts): Json | undefined {
  return layouts.map(({ listIn }) => listIn?.(members)).find((list) => list != null);
}

function readKey(entry: JsonObject, layouts: Layouts): PublicKey | undefined {
  if (entry.signature !== undefined) return undefined;
  const [key, ...copies] = spellingsOf(entry, layouts).map((bytes) => createKey(bytes, detailsOf(entry, layouts)));
  if (!key || copies.some((copy) => copy?.fingerprint !== key.fingerprint)) return undefined;
  const named = entry.crv === 'P-256' ? 'ES256' : (entry.crv ?? entry.alg ?? entry.algorithm ?? key.algorithm);
  return algorithmNamed(named) === key.algorithm && isUsable(key) ? key : undefined;
}

function spellingsOf(entry: JsonObject, layouts: Layouts): (Uint8Array | undefined)[] {
  const [x, y] = [decodeBase64(entry.x), decodeBase64(entry.y)];
  const point = x && y ? Buffer.concat([Buffer.of(4), x, y]) : x;
  const texts = keyMembersOf(layouts).flatMap((name) => textOf(entry[name]) ?? []);
  return [...texts.map(decodeKey), ...(point ? [point] : [])];
}

/** The lengths of the DER prefixes that come before the raw key in a SubjectPublicKeyInfo. */
const SPKI_PREFIXES = [
  [22, ALGORITHMS['ML-DSA-65'].keyBytes, '608648016503040312'],
  [12, ALGORITHMS.Ed25519.keyBytes, '06032b6570'],
  [26, ALGORITHMS.ES256.keyBytes, '2a8648ce3d030107'],
] as const;

/** PEM, or hex or base64 of the raw key or of its SubjectPublicKeyInfo. */
export function decodeKey(text: unknown): Uint8Array | undefined {
  const pem = typeof text === 'string' ? /^\s*-----BEGIN PUBLIC KEY-----([^-]+)-----END/.exec(text) : null;
  const der = pem ? Buffer.from(pem[1] ?? '', 'base64') : (decodeHex(text) ?? decodeBase64(text));
  const form = SPKI_PREFIXES.find(
    ([prefix, length, oid]) => der?.length === prefix + length && der.toString('hex', 0, prefix).includes(oid),
  );
  return form ? der?.subarray(form[0]) : pem ? undefined : der;
}

function detailsOf(entry: JsonObject, layouts: Layouts): KeyDetails {
  // A value of the wrong type must not read as absent: that would clear a revocation or a window.
  const stated = (value: Json | undefined): string | undefined =>
    value == null ? undefined : typeof value === 'string' ? value : JSON.stringify(value);
  const status = stated(entry.status)?.toLowerCase();
  return {
    kid: textOf(entry.kid),
    agent: textOf(entry.agent_id),
    issuer: textOf(entry.issuer_id) ?? textOf(entry.issuer),
    organization: textOf(entry.org_id),
    status: status ?? (layouts.some(({ needsStatus }) => needsStatus?.(entry)) ? 'unknown' : undefined),
    revokedAt: stated(entry.revoked_at ?? (status === 'suspended' ? entry.suspended_at : undefined)),
    revocationReason: stated(entry.revocation_reason)?.toLowerCase(),
    validFrom: stated(entry.valid_from),
    validUntil: stated(entry.valid_until),
  };
}
