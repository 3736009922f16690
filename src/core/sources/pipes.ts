import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { InputError, LIMITS } from '../limits';
import type { Source } from './source';
import { Spool } from './spool';

const STANDARD_INPUT = 'standard input';
const CHUNK_BYTES = 1024 * 1024;
const WAIT_MS = 5;

/** A pipe can be read only once, so each is kept for as long as the process runs. Undefined until pipes are accepted. */
let drained: Map<string, Source> | undefined;

/** Reading a pipe waits for its writer. The command line may do that, and the editor may not. */
export function acceptPipes(): void {
  drained ??= new Map();
}

/** A name for a path that tells a reader nothing, such as `-` or the `/dev/fd/63` of a shell's `<(…)`. */
export function nameOfPipe(path: string): string | undefined {
  if (path === '-' || path === '/dev/stdin') return STANDARD_INPUT;
  const [, descriptor] = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path) ?? [];
  return descriptor && `pipe ${descriptor}`;
}

/** All that comes from standard input or a pipe. Undefined for any other path. */
export function pipedSource(path: string): Source | undefined {
  if (!drained) return undefined;
  const name = nameOfPipe(path) ?? path;
  const isStandardInput = nameOfPipe(path) === STANDARD_INPUT;
  const key = isStandardInput ? '-' : path;
  if (!drained.has(key) && (isStandardInput || statSync(path).isFIFO())) {
    const descriptor = isStandardInput ? 0 : openSync(path, 'r');
    drained.set(key, { ...drain(descriptor).since(0), name, stamp: `pipe ${drained.size}` });
    if (!isStandardInput) closeSync(descriptor);
  }
  return drained.get(key);
}

function drain(descriptor: number): Spool {
  const spool = new Spool();
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (let count; (count = readWaiting(descriptor, chunk)) > 0;) {
    if (spool.size + count > LIMITS.fileBytes) {
      spool.close();
      throw new InputError('it is larger than the limit of 4 GiB');
    }
    spool.append(chunk.subarray(0, count));
  }
  return spool;
}

function readWaiting(descriptor: number, chunk: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, chunk);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Windows reports the end of a pipe as an error, and so does any system a non-blocking pipe that is empty for now.
      if (code === 'EOF') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAIT_MS);
    }
  }
}
