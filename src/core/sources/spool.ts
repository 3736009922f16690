import { randomUUID } from 'node:crypto';
import { closeSync, ftruncateSync, openSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../limits';
import { visible } from '../text/visible';
import { causeOf, type Extent } from './source';

/** A temporary file that has no name, so that no copy of the evidence outlives the process, however that ends. */
export class Spool {
  size = 0;
  private descriptor?: number;

  append(chunk: Uint8Array): void {
    try {
      this.descriptor ??= openNameless();
      for (let done = 0; done < chunk.length;)
        done += writeSync(this.descriptor, chunk, done, chunk.length - done, this.size + done);
      this.size += chunk.length;
    } catch (error) {
      throw new InputError(`it needs room in the temporary folder ${visible(tmpdir())}, but ${causeOf(error)}`);
    }
  }

  /** What has been appended since the spool had this size. */
  since(offset: number): Extent {
    return { store: this.descriptor ?? new Uint8Array(), offset, size: this.size - offset };
  }

  truncate(size: number): void {
    if (this.descriptor !== undefined) ftruncateSync(this.descriptor, size);
    this.size = size;
  }

  /** Leaves it empty, and ready to be used again. */
  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    [this.descriptor, this.size] = [undefined, 0];
  }
}

function openNameless(): number {
  const path = join(tmpdir(), `receipt-inspector-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}
