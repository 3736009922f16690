import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../scripts/mint/keys';
import { built } from '../support/inspect';
import { jsonLines, scratch } from '../support/scratch';
import { altered, keys, receiptsOf, receiptsWith } from '../support/story';
import { utf16Of } from '../support/wrappings.mjs';
import { zipOf } from '../support/zip';

const RESPONSE = { city: 'Zürich' };

/** Runs a line of bash, in which `cli` is the command line, in a folder of evidence. */
function shell(line) {
  const { folder, save } = scratch();
  const receipts = receiptsOf(3);
  save('log', jsonLines(receipts));
  save('log.zip', zipOf([['log', jsonLines(receipts)]]));
  save('altered', jsonLines(receiptsOf(300).map((receipt) => altered(receipt))));
  save('receipt', receiptsWith({ result_digest: digestOf(RESPONSE) })[0]);
  save('response', RESPONSE);
  save('keys.json', keys[0]);
  save('keys16', utf16Of(JSON.stringify(keys[0])));
  const script = `cli() { "$NODE" "$CLI" "$@"; }; set -o pipefail; ${line}`;
  const env = { ...process.env, NODE: process.execPath, CLI: built('cli.js') };
  return spawnSync('bash', ['-c', script], { cwd: folder, env, encoding: 'utf8' });
}

describe.skipIf(process.platform !== 'linux')('in a shell', () => {
  test.each([
    ['cli verify - --keys keys.json < log', 0, /3 verified/],
    ['cat log.zip | cli verify /dev/stdin --keys <(cat keys16)', 0, /3 verified/],
    ['gzip < log | cli timeline - --keys keys.json', 0, /verified/],
    ['mkfifo pipe; cat log > pipe & cli verify pipe --keys - < keys.json', 0, /3 verified/],
    ['cli match <(cat receipt) - --keys keys.json < response', 0, /MATCH/],
    ['gzip < response | cli match receipt - --keys keys.json', 0, /✓ MATCH/],
    ['echo {} | gzip | cli match receipt - --keys keys.json', 1, /MISMATCH[^]*canonical JSON/],
    ['cli verify receipt --responses - --keys keys.json --json < response', 0, /"matched":1/],
    ['cli verify - --keys keys.json --report r.json < log && cat r.json', 0, /"name":"standard input"/],
    ['cli verify - --keys keys.json < altered', 1, /line 1, column \d+ of standard input/],
    // A pipe lies in no folder, so no key file is beside it.
    ['cli verify - < log', 2, /UNVERIFIABLE/],
    ['cli verify altered --keys keys.json --json | head -c 9', 1, /^\{"verdict$/],
  ])('`%s` exits %i', (line, status, output) => {
    expect(shell(line)).toMatchObject({ status, stderr: '', stdout: expect.stringMatching(output) });
  });

  test.each([
    ['cli verify - < /dev/null', /standard input.* empty/],
    ['cli verify /dev/zero', /not a regular file/],
    ['cli verify log --keys keys.json --json > /dev/full', /output cannot be written: the disk is full/],
    // The file takes part of the only chunk, as a disk does when it fills up.
    ['(ulimit -f 1; cli verify log --keys keys.json --json > out)', /output cannot be written/],
    ['TMPDIR=absent cli verify log.zip', /needs room in the temporary folder absent/],
  ])('`%s` exits 3', (line, message) => {
    expect(shell(line)).toMatchObject({ status: 3, stderr: expect.stringMatching(message) });
  });

  test.each(['SIGINT', 'SIGKILL'])('%s leaves no temporary file', async (signal) => {
    const { folder } = scratch();
    const child = spawn(process.execPath, [built('cli.js'), 'verify', '-'], {
      env: { ...process.env, TMPDIR: folder },
    });
    // This is more than a pipe holds, so once it is written, the command has put some of it aside.
    await new Promise((resolve) => child.stdin.write(Buffer.alloc(2 ** 23), resolve));
    child.kill(signal);
    expect([await once(child, 'exit'), readdirSync(folder)]).toEqual([[null, signal], []]);
  });
});
