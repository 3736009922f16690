// Commands that once gave a wrong answer, each standing for a whole kind of fault.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { built } from '../support/inspect';
import { hasSamples, sample, sampleCases } from '../support/samples';

const EXIT_CODES = { verified: 0, invalid: 1 };

/** The table pairs this key file with receipt.json, but the key in it is the one that signed receipts.jsonl. */
const corrected = (row) =>
  row.args?.includes('trust/utf16.json') ? { ...row, args: row.args.with(1, 'receipts.jsonl') } : row;

const cases = sampleCases('faults/cases.json').map(corrected);

test.skipIf(!hasSamples).each(cases)('$folder: $why', ({ folder, args, ...expected }) => {
  const run = (...more) =>
    spawnSync(process.execPath, [built('cli.js'), ...args, ...more], {
      cwd: sample('faults', folder),
      encoding: 'utf8',
    });
  const { stdout, stderr, status } = run('--json');
  expect(stderr).toBe('');
  const output = JSON.parse(stdout);
  if (expected.verdict) {
    expect(expected.verdict).toContain(output.verdict);
    expect(status).toBe(EXIT_CODES[output.verdict] ?? 2);
  }
  if (expected.result) expect(expected.result).toContain(output.result);
  if (expected.outcomes) expect(output.calls.map(({ outcome }) => outcome)).toEqual(expected.outcomes);
  if (expected.receipts) expect(output.receipts).toHaveLength(expected.receipts);
  if (expected.calls) expect(output.calls).toHaveLength(expected.calls);
  if (expected.confirmed)
    expect(output.calls.filter(({ basis }) => basis === 'confirmed')).toHaveLength(expected.confirmed);
  if (expected.says) expect(run().stdout).toMatch(new RegExp(expected.says));
  if (expected.never) expect(stdout + run().stdout).not.toMatch(new RegExp(expected.never));
});
