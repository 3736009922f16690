// Inputs that lie within the limits on files, and are as costly as they can be for their size.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { runCli } from '../support/processes.mjs';
import { interleave, repeat } from '../support/sampling.mjs';
import { atMost, count, FILE_SIZE, MEMORY, ratioAtMost } from '../support/table.mjs';

export async function measureExtremes(bench) {
  const { log, keys } = await bench.inputs.get('acta', bench.sizes.medium);
  const lines = readFileSync(log, 'utf8');
  const receipt = lines.slice(0, lines.indexOf('\n') + 1);
  await measureHugeReceipts(bench, receipt);
  await measureEmptyLines(bench, receipt, keys);
  await measureDescriptions(bench, log, keys);
}

function saved(content) {
  const path = join(temporaryFolder(), 'input.json');
  writeFileSync(path, content);
  return path;
}

/** Each of these inputs is `unverifiable`. `bytes` is the length of the JSON that says so. */
function refusal(bench, args, reason) {
  return repeat(bench.longRuns, async () => {
    let bytes;
    const check = (output) => {
      assert.match(JSON.parse(output).summary, reason);
      bytes = output.length;
    };
    return { ...(await runCli(bench, ['verify', ...args, '--json'], { status: 2, withUsage: true, check })), bytes };
  });
}

/** Its size is not scaled, since it has to pass a limit. */
async function measureHugeReceipts(bench, receipt) {
  const members = Array.from({ length: 800_000 }, (_, n) => `"member${n}":${n % 10},`).join('');
  const path = saved(receipt.replace('"payload":{', `$&${members}`).repeat(6));
  const { ms, peak } = await refusal(bench, [path], /limit of [\d,]+ values/);
  const subject = '`verify`, six receipts of 800,000 members, refused';
  bench.table.add(subject, ms);
  bench.table.add(`${subject}: peak memory`, peak, { unit: MEMORY, target: atMost(500) });
}

async function measureEmptyLines(bench, receipt, keys) {
  const size = bench.scaled(999_000);
  for (const [name, before, reason] of [
    ['alone', '', /holds no receipts/],
    ['after a receipt', receipt, new RegExp(`^${count(size)} of ${count(size + 1)} receipts`)],
  ]) {
    const { ms, peak, bytes } = await refusal(bench, [saved(before + '{}\n'.repeat(size)), '--keys', keys], reason);
    const subject = `\`verify --json\`, ${count(size)} lines of \`{}\` ${name}`;
    bench.table.add(subject, ms);
    bench.table.add(`${subject}: peak memory`, peak, { unit: MEMORY, target: atMost(200) });
    bench.table.add(`${subject}: output`, bytes, { unit: FILE_SIZE });
  }
}

async function measureDescriptions(bench, log, keys) {
  const [key] = JSON.parse(readFileSync(keys, 'utf8')).keys;
  const described = (times) => {
    const validity = (n) => ({ valid_from: new Date(n * 1000).toISOString(), valid_until: '2100-01-01T00:00:00Z' });
    const path = saved(JSON.stringify({ keys: Array.from({ length: times }, (_, n) => ({ ...key, ...validity(n) })) }));
    const check = (output) => assert.match(output, new RegExp(`Receipts +${count(bench.sizes.medium)} verified$`, 'm'));
    return () => runCli(bench, ['verify', log, '--keys', path], { check });
  };
  const { once, often } = await interleave(bench.runs, { once: described(1), often: described(256) });
  // A tenth is allowed for noise.
  bench.table.add(`\`verify\`, ACTA log of ${count(bench.sizes.medium)} whose key is described 256 times`, often.ms, {
    against: ['described once', once.ms],
    target: ratioAtMost(1.1),
  });
}
