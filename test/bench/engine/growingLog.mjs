import assert from 'node:assert/strict';
import {
  appendFileSync,
  closeSync,
  copyFileSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  writeSync,
} from 'node:fs';

const LONGEST_LINE = 32 * 1024;

/** A copy of a log without its last lines, which can then be appended one by one. */
export function growingLog(source, path, withheld) {
  copyFileSync(source, path);
  const lines = withFile(path, (file) => {
    const { size } = fstatSync(file);
    const tail = read(file, Math.max(0, size - withheld * LONGEST_LINE), withheld * LONGEST_LINE);
    const last = tail.split(/(?<=\n)/).slice(-withheld);
    ftruncateSync(file, size - last.join('').length);
    return last;
  });
  return {
    appendLine: () => appendFileSync(path, lines.shift(), 'latin1'),
    /** Changes one signed digit, and not the file's length. */
    rewriteFirstLine: () =>
      withFile(path, (file) => {
        const before = '"context":{"item":';
        const at = read(file, 0, LONGEST_LINE).indexOf(`${before}0}`);
        assert.ok(at >= 0, 'The first line is not as it was minted.');
        writeSync(file, '7', at + before.length);
      }),
  };
}

function withFile(path, work) {
  const file = openSync(path, 'r+');
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}

/** One character for each byte. */
function read(file, position, length) {
  const bytes = Buffer.alloc(length);
  return bytes.toString('latin1', 0, readSync(file, bytes, 0, length, position));
}
