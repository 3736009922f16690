/** Writes RFC 3161 tokens and OpenTimestamps proofs. It shares no code with the product's readers. */
import { constants, createHash, generateKeyPairSync, sign, type KeyObject } from 'node:crypto';

function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size < 0x80 ? [size] : size < 0x100 ? [0x81, size] : [0x82, size >> 8, size & 0xff];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}

const sequence = (...parts: Uint8Array[]) => der(0x30, ...parts);
const set = (...parts: Uint8Array[]) => der(0x31, ...parts);
const smallInteger = (value: number) => der(0x02, Buffer.from([value]));
const octets = (bytes: Uint8Array) => der(0x04, bytes);
const generalizedTime = (time: Date) =>
  der(0x18, Buffer.from(time.toISOString().replace(/[-:T]|\.000|0{1,2}(?=Z)/g, '')));
const digest = (algorithm: string, bytes: Uint8Array | string) => createHash(algorithm).update(bytes).digest();
const sha256 = (bytes: Uint8Array | string) => digest('sha256', bytes);
const serialNumber = (seed: Uint8Array | string) => der(0x02, Buffer.from([1]), sha256(seed).subarray(0, 8));
const TRUE = der(0x01, Buffer.from([0xff]));
const NULL = der(0x05);

function oid(dotted: string): Buffer {
  const [first = 0, second = 0, ...rest] = dotted.split('.').map(Number);
  const bytes = [first * 40 + second, ...rest].flatMap((arc) => {
    const digits = [arc & 0x7f];
    while ((arc >>>= 7)) digits.unshift(0x80 | (arc & 0x7f));
    return digits;
  });
  return der(0x06, Buffer.from(bytes));
}

/** RFC 5280 4.1.2.5 wants two-digit years until 2050. */
function certificateTime(time: Date): Buffer {
  const digits = `${time.toISOString().slice(0, 19).replace(/\D/g, '')}Z`;
  return time.getUTCFullYear() < 2050 ? der(0x17, Buffer.from(digits.slice(2))) : der(0x18, Buffer.from(digits));
}

const HASHES = {
  sha1: sequence(oid('1.3.14.3.2.26')),
  sha256: sequence(oid('2.16.840.1.101.3.4.2.1')),
  sha384: sequence(oid('2.16.840.1.101.3.4.2.2')),
  sha512: sequence(oid('2.16.840.1.101.3.4.2.3')),
};
const TST_INFO = oid('1.2.840.113549.1.9.16.1.4');

const rsaKeys = () => generateKeyPairSync('rsa', { modulusLength: 2048 });
const SCHEMES = {
  ecdsa: {
    generate: () => generateKeyPairSync('ec', { namedCurve: 'P-256' }),
    identifier: sequence(oid('1.2.840.10045.4.3.2')),
    sign: (bytes: Buffer, key: KeyObject) => sign('sha256', bytes, key),
  },
  ed25519: {
    generate: () => generateKeyPairSync('ed25519'),
    identifier: sequence(oid('1.3.101.112')),
    sign: (bytes: Buffer, key: KeyObject) => sign(null, bytes, key),
  },
  rsa: {
    generate: rsaKeys,
    identifier: sequence(oid('1.2.840.113549.1.1.11'), NULL),
    sign: (bytes: Buffer, key: KeyObject) => sign('sha256', bytes, key),
  },
  'rsa-pss': {
    generate: rsaKeys,
    identifier: sequence(
      oid('1.2.840.113549.1.1.10'),
      sequence(
        der(0xa0, HASHES.sha256),
        der(0xa1, sequence(oid('1.2.840.113549.1.1.8'), HASHES.sha256)),
        der(0xa2, smallInteger(32)),
      ),
    ),
    sign: (bytes: Buffer, key: KeyObject) =>
      sign('sha256', bytes, { key, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength: 32 }),
  },
};

export interface Signer {
  /** A DER AlgorithmIdentifier. */
  algorithm: Buffer;
  /** A DER SubjectPublicKeyInfo. */
  publicKey: Buffer;
  sign(bytes: Buffer): Buffer;
}

function createSigner(name: keyof typeof SCHEMES): Signer {
  const scheme = SCHEMES[name];
  const { publicKey, privateKey } = scheme.generate();
  return {
    algorithm: scheme.identifier,
    publicKey: publicKey.export({ type: 'spki', format: 'der' }),
    sign: (bytes) => scheme.sign(bytes, privateKey),
  };
}

export interface AuthorityOptions {
  /** ECDSA on P-256 unless given. */
  signer?: keyof typeof SCHEMES | Signer;
  /** Without one, the certificate is self-signed. */
  issuer?: MintedAuthority;
  isCa?: boolean;
  pathLength?: number;
  /** Extended key usages. The default is timeStamping, and none for a CA. */
  purposes?: string[];
  notBefore?: Date;
  notAfter?: Date;
}

export interface StampOptions {
  imprint?: keyof typeof HASHES;
  /** DER certificates for the token to carry. The default is the authority's chain. */
  certificates?: Buffer[];
  signedAttributes?: boolean;
  byKeyIdentifier?: boolean;
}

export interface MintedAuthority {
  pem: string;
  /** DER certificates, from this authority's own up to its root. */
  chain: Buffer[];
  name: Buffer;
  signer: Signer;
  /** A base64 TimeStampResp. `commitment` is the bytes committed to, before hashing. */
  stamp(commitment: Uint8Array, time: Date, options?: StampOptions): string;
}

function extensions(keyIdentifier: Buffer, options: AuthorityOptions): Buffer {
  const { isCa, pathLength, purposes = isCa ? [] : ['1.3.6.1.5.5.7.3.8'] } = options;
  const constraints = isCa ? [TRUE, ...(pathLength === undefined ? [] : [smallInteger(pathLength)])] : [];
  return sequence(
    sequence(oid('2.5.29.14'), octets(octets(keyIdentifier))),
    sequence(oid('2.5.29.19'), TRUE, octets(sequence(...constraints))),
    ...(purposes.length > 0 ? [sequence(oid('2.5.29.37'), TRUE, octets(sequence(...purposes.map(oid))))] : []),
  );
}

/** Authorities of one name share a serial number too, which makes the second a look-alike of the first. */
export function createAuthority(commonName: string, options: AuthorityOptions = {}): MintedAuthority {
  const { signer: choice = 'ecdsa', notBefore = new Date('2020-01-01'), notAfter = new Date('2045-01-01') } = options;
  const signer = typeof choice === 'string' ? createSigner(choice) : choice;
  const name = sequence(set(sequence(oid('2.5.4.3'), der(0x0c, Buffer.from(commonName)))));
  const issuer = options.issuer ?? { name, signer, chain: [] };
  const serial = serialNumber(commonName);
  const keyIdentifier = sha256(signer.publicKey).subarray(0, 20);
  const contents = sequence(
    der(0xa0, smallInteger(2)),
    serial,
    issuer.signer.algorithm,
    issuer.name,
    sequence(certificateTime(notBefore), certificateTime(notAfter)),
    name,
    signer.publicKey,
    der(0xa3, extensions(keyIdentifier, options)),
  );
  const seal = der(0x03, Buffer.from([0]), issuer.signer.sign(contents));
  const certificate = sequence(contents, issuer.signer.algorithm, seal);
  const chain = [certificate, ...issuer.chain];
  // RFC 8419 3.1 pairs Ed25519 with SHA-512.
  const hash = choice === 'ed25519' ? 'sha512' : 'sha256';

  function stamp(commitment: Uint8Array, time: Date, stampOptions: StampOptions = {}): string {
    const { imprint = 'sha256', certificates = chain, signedAttributes = true, byKeyIdentifier } = stampOptions;
    const info = sequence(
      smallInteger(1),
      oid('2.999.1'),
      sequence(HASHES[imprint], octets(digest(imprint, commitment))),
      serialNumber(commitment),
      generalizedTime(time),
    );
    const attributes = [
      sequence(oid('1.2.840.113549.1.9.3'), set(TST_INFO)),
      sequence(oid('1.2.840.113549.1.9.4'), set(octets(digest(hash, info)))),
      sequence(oid('1.2.840.113549.1.9.16.2.47'), set(sequence(sequence(sequence(octets(sha256(certificate))))))),
    ].sort(Buffer.compare);
    const signerInfo = sequence(
      smallInteger(byKeyIdentifier ? 3 : 1),
      byKeyIdentifier ? der(0x80, keyIdentifier) : sequence(issuer.name, serial),
      HASHES[hash],
      ...(signedAttributes ? [der(0xa0, ...attributes)] : []),
      signer.algorithm,
      octets(signer.sign(signedAttributes ? set(...attributes) : info)),
    );
    const signedData = sequence(
      smallInteger(3),
      set(HASHES[hash]),
      sequence(TST_INFO, der(0xa0, octets(info))),
      ...(certificates.length > 0 ? [der(0xa0, ...certificates)] : []),
      set(signerInfo),
    );
    const token = sequence(oid('1.2.840.113549.1.7.2'), der(0xa0, signedData));
    return sequence(sequence(smallInteger(0)), token).toString('base64');
  }

  const lines = certificate.toString('base64').replace(/.{1,64}/g, '$&\n');
  return { pem: `-----BEGIN CERTIFICATE-----\n${lines}-----END CERTIFICATE-----\n`, chain, name, signer, stamp };
}

const hex = (text: string) => Buffer.from(text, 'hex');
const PROOF_START = hex('004f70656e54696d657374616d7073000050726f6f6600bf89e2e884e892940108');
const sized = (bytes: Uint8Array) => Buffer.concat([leb128(bytes.length), bytes]);

function leb128(value: number): Buffer {
  const bytes = [];
  for (; value >= 0x80; value >>>= 7) bytes.push(0x80 | (value & 0x7f));
  return Buffer.from([...bytes, value]);
}

/** Climbs a made-up Merkle tree from the commitment's digest, and ends in an attestation. */
function proof(commitment: Uint8Array, levels: number, tag: string, body: Buffer): { value: string; root: Buffer } {
  let root = sha256(commitment);
  const parts = [PROOF_START, root];
  for (let level = 0; level < levels; level++) {
    const sibling = sha256(root);
    parts.push(hex(level % 2 ? 'f1' : 'f0'), sized(sibling), hex('08'));
    root = sha256(Buffer.concat(level % 2 ? [sibling, root] : [root, sibling]));
  }
  return { value: Buffer.concat([...parts, hex(`00${tag}`), sized(body)]).toString('base64'), root };
}

/** A base64 proof that a calendar has yet to put into a block. `commitment` is the bytes before hashing. */
export function pendingProof(commitment: Uint8Array): string {
  return proof(commitment, 4, '83dfe30d2ef90c8e', sized(Buffer.from('https://calendar.example'))).value;
}

export interface MintedHeader {
  hash: string;
  merkle_root: string;
  time: string;
  version: number;
  previousblockhash: string;
  bits: number;
  nonce: number;
}

/** A base64 proof, and a header file for its made-up block, mined at the difficulty of Bitcoin's test mode. */
export function bitcoinProof(
  commitment: Uint8Array,
  height: number,
  time: Date,
): { value: string; headers: Record<string, MintedHeader> } {
  const { value, root } = proof(commitment, 12, '0588960d73d71901', leb128(height));
  const display = (bytes: Buffer) => Buffer.from(bytes).reverse().toString('hex');
  const [version, bits, seconds] = [0x20000000, 0x207fffff, Math.floor(time.getTime() / 1000)];
  const previous = sha256(`block ${height - 1}`);
  const block = Buffer.concat([Buffer.alloc(4), previous, root, Buffer.alloc(12)]);
  block.writeUInt32LE(version, 0);
  block.writeUInt32LE(seconds, 68);
  block.writeUInt32LE(bits, 72);
  for (let nonce = 0; ; nonce++) {
    block.writeUInt32LE(nonce, 76);
    const hash = display(sha256(sha256(block)));
    if (hash >= '7f') continue;
    const header = {
      hash,
      merkle_root: display(root),
      time: new Date(seconds * 1000).toISOString().replace('.000', ''),
      version,
      previousblockhash: display(previous),
      bits,
      nonce,
    };
    return { value, headers: { [height]: header } };
  }
}
