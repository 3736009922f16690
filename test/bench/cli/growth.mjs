// Ten times the input may take eleven times as long.
import assert from 'node:assert/strict';
import { runCli, verify } from '../support/processes.mjs';
import { interleave } from '../support/sampling.mjs';
import { atMost, count, MEMORY, ratioAtMost } from '../support/table.mjs';

const LINEAR = ratioAtMost(11);

export async function measureGrowth(bench) {
  await measureResponses(bench);
  await measureRun(bench);
  await measurePack(bench);
}

async function measureResponses(bench) {
  const { inputs, sizes, table, runs } = bench;
  const contender = async (size) => {
    const { pack, keys } = await inputs.get('receipts', size);
    const { responses } = await inputs.get('responses', size);
    const check = (output) =>
      assert.deepEqual(JSON.parse(output).responses, { matched: size, missing: 0, unclaimed: 0 });
    return () => runCli(bench, ['verify', pack, '--keys', keys, '--responses', responses, '--json'], { check });
  };
  const { few, many } = await interleave(runs, {
    few: await contender(sizes.small),
    many: await contender(sizes.medium),
  });
  table.add(`\`verify --responses\`, ${count(sizes.medium)} files and receipts`, many.ms, {
    against: [count(sizes.small), few.ms],
    target: LINEAR,
  });
}

async function measureRun(bench) {
  const { inputs, sizes, table, runs } = bench;
  const [short, long] = [await inputs.get('run', sizes.small), await inputs.get('run', sizes.medium)];
  const { few, many } = await interleave(runs, { few: () => listRun(bench, short), many: () => listRun(bench, long) });
  table.add(`\`timeline\`, run of ${count(long.size)} calls and ${count(long.scanCount)} scans`, many.ms, {
    against: [`${count(short.size)} calls`, few.ms],
    target: LINEAR,
  });
}

function listRun(bench, { detail, scans, size }) {
  return runCli(bench, ['timeline', detail, scans, '--json'], {
    check(output) {
      const { calls } = JSON.parse(output);
      assert.equal(calls.length, size);
      // Shield blocks the 20th of every 50 calls, which only the scans can confirm.
      const confirmed = calls.filter(({ outcome, basis }) => outcome === 'blocked' && basis === 'confirmed');
      assert.equal(confirmed.length, Math.floor((size + 30) / 50));
    },
  });
}

async function measurePack(bench) {
  const { inputs, sizes, table, longRuns } = bench;
  const [medium, large] = [await inputs.get('receipts', sizes.medium), await inputs.get('receipts', sizes.large)];
  const { few, many } = await interleave(longRuns, {
    few: () => verify(bench, medium.pack, medium, { withUsage: true }),
    many: () => verify(bench, large.pack, large, { withUsage: true }),
  });
  const [measure, reference] = [`\`verify\`, pack of ${count(large.size)}`, count(medium.size)];
  table.add(measure, many.ms, { against: [reference, few.ms], target: LINEAR });
  table.add(`${measure}: peak memory`, many.peak, {
    unit: MEMORY,
    against: [reference, few.peak],
    target: atMost(500),
  });
}
