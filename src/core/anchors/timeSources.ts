import { hash, X509Certificate } from 'node:crypto';
import { bareDigest, decodeBase64 } from '../bytes';
import { uniqueBy } from '../collections';
import { tryParseJson } from '../json/parse';
import { isObject, membersOf, type Json, type JsonObject } from '../json/value';
import { InputError } from '../limits';
import { parseTime } from '../time';
import { bareAuthority, KEY_LABEL } from './bareKey';
import { readCertificate } from './certificate';
import { Element, ifReadable } from './der';
import type { Authority, BlockHeader } from './model';

/** Reads certificates and public keys in PEM, or one in DER. Nothing else, such as a private key, is kept or quoted. */
export function readAuthorities(bytes: Uint8Array): Authority[] {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const whole = toAuthority(file) ?? bareAuthority(file);
  if (whole) return [whole];
  const text = file.toString('latin1');
  // A key beside a certificate is not trusted by itself, which would lift the certificate's limits.
  const [label, read] = text.includes('-----BEGIN CERTIFICATE-----')
    ? ['CERTIFICATE', toAuthority]
    : [KEY_LABEL, bareAuthority];
  const blocks = text.split(`-----BEGIN ${label}-----`).slice(1);
  if (blocks.length === 0) throw new InputError('it holds no certificate or public key');
  const authorities = blocks.map((block, index) => {
    const end = block.indexOf(`-----END ${label}-----`);
    const der = end < 0 ? undefined : decodeBase64(block.slice(0, end).replace(/\s/g, ''));
    const authority = der && read(der);
    if (!authority) throw new InputError(`its ${label.toLowerCase()} number ${index + 1} cannot be read`);
    return authority;
  });
  return uniqueBy(authorities, ({ fingerprint }) => fingerprint);
}

function toAuthority(der: Buffer): Authority | undefined {
  const certificate = ifReadable(() => readCertificate(Element.of(der)));
  if (!certificate) return undefined;
  const { fingerprint, subject } = certificate;
  return { fingerprint, subject, pem: new X509Certificate(der).toString() };
}

/** Reads `{"<height>": {hash, merkle_root, time, …}}`, and the spellings that `bitcoin-cli getblockheader` uses. */
export function readBlockHeaders(text: string): BlockHeader[] {
  const document = tryParseJson(text.replace(/^\uFEFF/, ''));
  if (!document) throw new InputError('it is not JSON');
  if (document.hasDuplicates) throw new InputError('it names a member twice');
  const entries = isObject(document.value) ? Object.entries(document.value) : [];
  if (entries.length === 0) throw new InputError('it holds no block header');
  return entries.map(([height, header]) => {
    if (!/^(0|[1-9]\d{0,8})$/.test(height)) throw new InputError('its members are not named by block height');
    return toHeader(Number(height), membersOf(header));
  });
}

function toHeader(height: number, fields: JsonObject): BlockHeader {
  const refuse = (fault: string) => new InputError(`its header of block ${height} ${fault}`);
  const blockHash = digestOf(fields.hash);
  const merkleRoot = digestOf(fields.merkle_root ?? fields.merkleroot);
  const seconds = wordOf(typeof fields.time === 'string' ? (parseTime(fields.time) ?? NaN) / 1000 : fields.time);
  if (!blockHash) throw refuse('has no well-formed “hash”');
  if (!merkleRoot) throw refuse('has no well-formed “merkle_root”');
  if (seconds === undefined) throw refuse('has no well-formed “time”');
  if ((fields.height ?? height) !== height) throw refuse('gives another height');
  const isWhole = [fields.version, fields.previousblockhash, fields.bits, fields.nonce].every((field) => field != null);
  if (isWhole && hashOfHeader(fields, merkleRoot, seconds) !== blockHash) throw refuse('does not hash to its “hash”');
  return { height, hash: blockHash, merkleRoot, time: seconds * 1000 };
}

/** Double SHA-256 of the 80 bytes. Bitcoin shows every field, and the result, with its bytes reversed. */
function hashOfHeader(fields: JsonObject, merkleRoot: string, seconds: number): string | undefined {
  const hex = (value: unknown) => wordOf(value)?.toString(16).padStart(8, '0');
  const bits = typeof fields.bits === 'string' && /^[0-9a-f]{8}$/i.test(fields.bits) ? fields.bits : hex(fields.bits);
  const parts = [
    hex(fields.nonce),
    bits,
    hex(seconds),
    merkleRoot,
    digestOf(fields.previousblockhash),
    hex(fields.version),
  ];
  if (parts.includes(undefined)) return undefined;
  const header = Buffer.from(parts.join(''), 'hex').reverse();
  return hash('sha256', hash('sha256', header, 'buffer'), 'buffer')
    .reverse()
    .toString('hex');
}

function digestOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' ? bareDigest(value.toLowerCase()) : undefined;
}

function wordOf(value: unknown): number | undefined {
  return typeof value === 'number' && value >>> 0 === value ? value : undefined;
}
