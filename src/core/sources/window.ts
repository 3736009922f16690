import { Reader, type Source } from './source';

/** Random access to a source through one buffer, however large the source is. */
export class ByteWindow {
  readonly size: number;
  /** The loaded bytes, which begin at `base`. */
  bytes: Buffer;
  base = 0;
  private readonly reader: Reader;
  private readonly scratch: Buffer;

  constructor(
    source: Source,
    private readonly capacity: number,
  ) {
    this.size = source.size;
    this.reader = new Reader(source);
    this.scratch = Buffer.allocUnsafe(Math.min(capacity, source.size));
    this.bytes = this.scratch.subarray(0, 0);
  }

  /** Loads the bytes around a position, and returns its index in them. */
  seek(position: number): number {
    if (position < this.base || position >= this.base + this.bytes.length) {
      this.base = position - (position % this.capacity);
      this.bytes = this.reader.read(this.base, this.base + this.capacity, this.scratch);
    }
    return position - this.base;
  }

  /** -1 outside the source. */
  at(position: number): number {
    const index = position - this.base;
    if (index >= 0 && index < this.bytes.length) return this.bytes[index] as number;
    if (position < 0 || position >= this.size) return -1;
    this.seek(position);
    return this.at(position);
  }

  /** The source's size when the byte does not occur. */
  find(byte: number, from: number): number {
    for (let position = from; position < this.size; position = this.base + this.bytes.length) {
      const index = this.seek(position);
      const found = this.bytes.indexOf(byte, index);
      if (found >= 0) return this.base + found;
    }
    return this.size;
  }

  text(start: number, end: number): string {
    let text = '';
    for (let position = start; position < end; position++) text += String.fromCharCode(this.at(position));
    return text;
  }

  close(): void {
    this.reader.close();
  }
}
