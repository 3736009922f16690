// Other outputs and inputs, against a plain `verify` of as many receipts.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { runCli, verify } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { count } from '../support/table.mjs';

export async function measureFormats(bench) {
  const { inputs, sizes, table, runs } = bench;
  for (const size of [10, sizes.medium]) {
    const input = await inputs.get('receipts', size);
    const { archive } = await inputs.get('archive', size);
    const acta = await inputs.get('acta', size);
    const pack = `pack of ${count(size)}`;
    const { plain, ...others } = await interleave(runs, {
      plain: () => verify(bench, input.pack, input),
      [`\`verify --json\`, ${pack}`]: () => verifyAsJson(bench, input),
      [`\`verify --report\`, ${pack}`]: () => writeReport(bench, input),
      [`\`timeline\`, ${pack}`]: () => listCalls(bench, input),
      [`\`verify\`, ${pack} as .tar.gz`]: () => verify(bench, archive, input),
      [`\`verify\`, ACTA log of ${count(size)} (Ed25519)`]: () => verify(bench, acta.log, acta),
    });
    for (const [measure, { ms }] of Object.entries(others)) {
      table.add(measure, ms, { against: [`\`verify\`, ${pack}`, plain.ms] });
    }
  }
}

function verifyAsJson(bench, { pack, keys, size }) {
  return runCli(bench, ['verify', pack, '--keys', keys, '--json'], {
    check(output) {
      const { verdict, counts, receipts } = JSON.parse(output);
      assert.deepEqual([verdict, counts.verified, receipts.length], ['verified', size, size]);
    },
  });
}

async function writeReport(bench, input) {
  const report = join(temporaryFolder(), 'report.html');
  const figures = await verify(bench, input.pack, input, { flags: ['--report', report] });
  assert.ok(
    readFileSync(report, 'utf8').includes(`All ${count(input.size)} receipts`),
    'The report lacks its verdict.',
  );
  rmSync(report);
  return figures;
}

function listCalls(bench, { pack, keys, size, denials }) {
  return runCli(bench, ['timeline', pack, '--keys', keys], {
    check(output) {
      const calls = output.split('\n').filter((line) => /\d\d:\d\d:\d\d.*\bverified\b/.test(line));
      assert.equal(calls.length, size);
      assert.equal(calls.filter((line) => /\bdenied\b/.test(line)).length, denials);
    },
  });
}
