// A Cortex run with its spans, against the same run without them.
import assert from 'node:assert/strict';
import { runCli } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { count } from '../support/table.mjs';

export async function measureRuns(bench) {
  const { inputs, sizes, table, runs } = bench;
  const { detail, spans, size } = await inputs.get('tracedRun', sizes.medium);
  const list = (files, basis) => () =>
    runCli(bench, ['timeline', ...files, '--json'], {
      check: (output) => assert.equal(JSON.parse(output).calls.filter((call) => call.basis === basis).length, size),
    });
  const { plain, traced } = await interleave(runs, {
    plain: list([detail], 'inferred'),
    traced: list([detail, spans], 'confirmed'),
  });
  table.add(`\`timeline\`, Cortex run of ${count(size)} calls with spans`, traced.ms, {
    against: ['without spans', plain.ms],
  });
}
