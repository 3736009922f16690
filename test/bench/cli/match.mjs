import assert from 'node:assert/strict';
import { digestBaseline, runCli } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { FILE_SIZE, MEMORY, ratioAtMost } from '../support/table.mjs';

const TARGETS = { matching: ratioAtMost(1.5), stringified: ratioAtMost(1.5), altered: ratioAtMost(6) };

export async function measureMatch(bench) {
  await measureJson(bench, 'jsonResponse', 'JSON', 1000, {});
  await measureJson(bench, 'jsonResponse', 'JSON', bench.scaled(12e6), TARGETS);
  await measureJson(bench, 'floatResponse', 'long floats', bench.scaled(12e6), TARGETS);
  await measureRaw(bench, bench.scaled(1e9));
}

async function measureJson(bench, recipe, content, size, targets) {
  const input = await bench.inputs.get(recipe, size);
  const { reference, ...ours } = await interleave(bench.runs * 3, {
    matching: () => match(bench, input, input.response, 'match'),
    stringified: () => match(bench, { ...input, receipt: input.looseReceipt }, input.stringified, 'match'),
    altered: () => match(bench, input, input.altered, 'mismatch'),
    reference: () => digestBaseline(input),
  });
  for (const [kind, { ms }] of Object.entries(ours)) {
    bench.table.add(`\`match\`, ${FILE_SIZE(size)} of ${content}, ${kind}`, ms, {
      against: ['parse, canonicalize, hash', reference.ms],
      target: targets[kind],
    });
  }
}

async function measureRaw(bench, size) {
  const { inputs, table, runs } = bench;
  const [large, small] = [await inputs.get('rawResponse', size), await inputs.get('rawResponse', size / 10)];
  const { ours, tenth, reference } = await interleave(runs, {
    ours: () => match(bench, large, large.response, 'match', { withUsage: true }),
    tenth: () => match(bench, small, small.response, 'match', { withUsage: true }),
    reference: () => digestBaseline(large),
  });
  const measure = `\`match\`, ${FILE_SIZE(size)} of raw bytes`;
  table.add(measure, ours.ms, { against: ['streamed SHA-256', reference.ms] });
  table.add(`${measure}: peak memory`, ours.peak, {
    unit: MEMORY,
    against: [FILE_SIZE(small.size), tenth.peak],
    target: ratioAtMost(1.2),
  });
}

function match(bench, { receipt, keys }, response, result, options) {
  return runCli(bench, ['match', receipt, response, '--keys', keys, '--json'], {
    ...options,
    status: result === 'match' ? 0 : 1,
    check: (output) => assert.equal(JSON.parse(output).result, result),
  });
}
