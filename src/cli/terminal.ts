import { fstatSync, writeFileSync } from 'node:fs';
import type { Progress } from '../core/inspection/progress';
import { InputError } from '../core/limits';
import { inChunks } from '../core/report/write';
import { causeOf } from '../core/sources/source';
import { formatCount } from '../core/text/visible';
import type { Tone } from '../core/timeline/view';

const STYLES = { good: 32, bad: 31, warning: 33, neutral: 39, bold: 1, dim: 2 };
const { stdout, stderr } = process;

export const MARKS: Record<Tone, string> = { good: '✓', bad: '✗', warning: '!', neutral: '·' };

export function paint(style: keyof typeof STYLES, text: string): string {
  return stdout.isTTY && stdout.hasColors() ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

export function banner(tone: Tone, word: string, headline: string): string {
  return `${paint(tone, paint('bold', `${MARKS[tone]} ${word.toUpperCase()}`))}  ${headline}`;
}

const READER_LEFT = ['EPIPE', 'ECONNRESET'];

/** Throws an InputError if the output cannot be written. A reader such as `head` that leaves early is no fault. */
export async function print(pieces: Iterable<string>): Promise<void> {
  for (const chunk of inChunks(pieces)) {
    try {
      await write(chunk);
    } catch (error) {
      if (READER_LEFT.includes((error as NodeJS.ErrnoException).code ?? '')) return;
      throw new InputError(`The output cannot be written: ${causeOf(error)}.`);
    }
  }
}

async function write(chunk: string): Promise<void> {
  // Node's own stream does not notice when a file takes only part of a chunk.
  if (fstatSync(stdout.fd).isFile()) return writeFileSync(stdout.fd, chunk);
  await new Promise<void>((resolve, reject) => stdout.write(chunk, (error) => (error ? reject(error) : resolve())));
}

export function* asLines(lines: Iterable<string>): Generator<string> {
  for (const line of lines) yield `${line.trimEnd()}\n`;
}

/** Shows long work on one line of a terminal, and leaves nothing behind. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  let nextAt = performance.now() + 300;
  let isShown = false;
  const show = ({ label, done, total }: Progress): void => {
    if (performance.now() < nextAt || !stderr.isTTY) return;
    [nextAt, isShown] = [performance.now() + 100, true];
    stderr.write(`\r\x1b[K${label}${total > 0 ? ` ${formatCount(done)} of ${formatCount(total)}` : '…'}`);
  };
  try {
    return await work(show);
  } finally {
    if (isShown) stderr.write('\r\x1b[K');
  }
}
