/**
 * Cuts DER into its elements without copying. Signatures cover the bytes as written, and building a library's tree
 * for a whole token costs ten times a receipt's signature check, so the library is given only the cut pieces.
 */
import { boundedCache } from '../collections';
import { asn1 } from './libraries';

export const TAG = {
  integer: 0x02,
  bitString: 0x03,
  octetString: 0x04,
  oid: 0x06,
  generalizedTime: 0x18,
  sequence: 0x30,
  set: 0x31,
  primitive0: 0x80,
  context0: 0xa0,
  context1: 0xa1,
  context2: 0xa2,
  context3: 0xa3,
} as const;

const MAX_ELEMENTS = 64;
const MAX_OID_BYTES = 64;

/** Bytes that do not have the expected form. That disproves nothing. */
export class Unreadable extends Error {}

export class Element {
  private constructor(
    readonly tag: number,
    private readonly source: Buffer,
    private readonly start: number,
    private readonly contentStart: number,
    private readonly end: number,
  ) {}

  /** The one element that fills these bytes. */
  static of(bytes: Buffer): Element {
    const element = Element.at(bytes, 0, bytes.length);
    if (element.end !== bytes.length) throw new Unreadable('Trailing bytes');
    return element;
  }

  /** X.690 8.1, with one-byte tags and definite lengths only. */
  private static at(source: Buffer, start: number, limit: number): Element {
    const tag = source[start] ?? 0;
    const first = source[start + 1] ?? 0;
    const lengthBytes = first < 0x80 ? 0 : first - 0x80;
    const contentStart = start + 2 + lengthBytes;
    if ((tag & 0x1f) === 0x1f || first === 0x80 || lengthBytes > 4 || contentStart > limit) {
      throw new Unreadable('Bad tag or length');
    }
    const end = contentStart + (lengthBytes ? source.readUIntBE(start + 2, lengthBytes) : first);
    if (end > limit) throw new Unreadable('Cut short');
    return new Element(tag, source, start, contentStart, end);
  }

  get bytes(): Buffer {
    return this.source.subarray(this.start, this.end);
  }

  get content(): Buffer {
    return this.source.subarray(this.contentStart, this.end);
  }

  /** The bytes as a string, to compare or to look up. */
  get key(): string {
    return this.source.toString('latin1', this.start, this.end);
  }

  get children(): Element[] {
    const children: Element[] = [];
    for (let offset = this.contentStart; offset < this.end;) {
      const child = Element.at(this.source, offset, this.end);
      if (children.push(child) > MAX_ELEMENTS) throw new Unreadable('Too many elements');
      offset = child.end;
    }
    return children;
  }
}

export function tagged(element: Element | undefined, tag: number): Element {
  if (element?.tag !== tag) throw new Unreadable('Unexpected element');
  return element;
}

export function fieldsOf(element: Element | undefined): Element[] {
  return tagged(element, TAG.sequence).children;
}

export function onlyChild(element: Element | undefined, tag: number): Element {
  const [child, extra] = tagged(element, tag).children;
  if (!child || extra) throw new Unreadable('Expected one element');
  return child;
}

export function octetsOf(element: Element | undefined): Buffer {
  return tagged(element, TAG.octetString).content;
}

/** Keys and signatures fill whole bytes, so the count of unused bits is dropped. */
export function bitsOf(element: Element | undefined): Buffer {
  return tagged(element, TAG.bitString).content.subarray(1);
}

export function smallIntegerOf(element: Element | undefined): number {
  const { content } = tagged(element, TAG.integer);
  if (content.length < 1 || content.length > 4) throw new Unreadable('Integer out of range');
  return content.readIntBE(0, content.length);
}

const oids = boundedCache<string>(256);

export function oidOf(element: Element | undefined): string {
  const oid = tagged(element, TAG.oid);
  const { key } = oid;
  if (key.length > MAX_OID_BYTES) throw new Unreadable('Identifier too long');
  return oids(key, () => {
    const { fromDER, ObjectIdentifier } = asn1();
    const { offset, result } = fromDER(oid.bytes);
    if (offset < 0 || !(result instanceof ObjectIdentifier)) throw new Unreadable('Bad identifier');
    return result.getValue();
  });
}

/** The libraries throw errors of their own on hostile bytes. Only a fault that no input can cause is let through. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ReferenceError) throw error;
    return undefined;
  }
}
