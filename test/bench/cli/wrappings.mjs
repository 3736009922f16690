// Wrapped evidence, against the same evidence as plain files.
import assert from 'node:assert/strict';
import { runCli, verify } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { count } from '../support/table.mjs';

const NAMES = {
  zip: 'zipped',
  gzip: 'gzipped',
  prefixed: 'behind a prefix, among as many other lines',
  docker: 'in a Docker log',
  utf16: 'as UTF-16',
};

export async function measureWrappings(bench) {
  const { inputs, sizes, table, runs } = bench;
  const input = await inputs.get('acta', sizes.medium);
  const wrapped = await inputs.get('wrappings', sizes.medium);
  const log = `\`verify\`, ACTA log of ${count(input.size)}`;
  const cases = Object.entries(NAMES).map(([role, name]) => [
    `${log}, ${name}`,
    () => verify(bench, wrapped[role], input),
  ]);
  const { plain, ...others } = await interleave(runs, {
    plain: () => verify(bench, input.log, input),
    ...Object.fromEntries(cases),
    [`${log}, zipped as one file for each receipt`]: () => verify(bench, wrapped.zipOfFiles, input),
    'Refusing a gzip bomb of 5 GiB': () =>
      runCli(bench, ['verify', input.log, wrapped.bomb, '--keys', input.keys], {
        status: 2,
        check: (output) => assert.match(output, /100 times its size/),
      }),
  });
  for (const [measure, { ms }] of Object.entries(others)) table.add(measure, ms, { against: [log, plain.ms] });
}
