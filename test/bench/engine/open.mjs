import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { baseline, verify } from '../support/processes.mjs';
import { interleave, repeat, timed } from '../support/sampling.mjs';
import { atMost, count, ratioAtMost } from '../support/table.mjs';
import { assertAll, withEngine } from './driver.mjs';

export async function measureSessions(bench) {
  const { inputs, sizes, table, runs } = bench;
  const input = await inputs.get('receipts', sizes.medium);
  const packs = [];
  for (let variant = 0; variant < 10; variant++) packs.push(await inputs.get('receipts', sizes.small, variant));
  const { one, ten, cli, reference } = await interleave(runs, {
    one: () => openThenTrust(bench, input),
    ten: () => openTogether(bench, packs),
    cli: () => verify(bench, input.pack, input),
    reference: () => baseline(input.pack, input),
  });

  const pack = `Engine, pack of ${count(input.size)}`;
  table.add(`${pack}: first rows`, one.firstRows, { against: ['baseline', reference.ms], target: ratioAtMost(0.1) });
  table.add(`${pack}: every check`, one.whole, { against: ['`verify`', cli.ms], target: ratioAtMost(1.2) });
  table.add(`${pack}: trusting its keys`, one.trusting, { against: ['opening', one.whole] });
  table.add(`${pack}: signatures checked on trusting`, one.rechecked, { unit: count, target: atMost(0) });
  const together = `Engine, ten packs of ${count(sizes.small)} at once`;
  table.add(together, ten.ms, { against: [`one of ${count(input.size)}`, one.whole] });
  table.add(`${together}: threads started`, ten.threads, { unit: count, target: atMost(availableParallelism()) });

  const single = await inputs.get('receipts', 1);
  table.add('Engine, pack of one: every check', (await repeat(runs * 3, () => openThenTrust(bench, single))).whole);
}

/** The clock includes the start of the engine's thread, as it does for the first file in a window. */
function openThenTrust({ dist }, { pack, keys, size }) {
  const start = performance.now();
  return withEngine(dist, async (engine) => {
    const { session, done } = engine.open({ inputs: [{ path: pack }] });
    const [firstRows, opened] = await Promise.all([
      engine.firstRows(session).then(() => performance.now() - start),
      done,
    ]);
    const whole = performance.now() - start;
    assertAll(opened, 'self-consistent', size);
    assert.ok(opened.signatures >= size, `Only ${opened.signatures} of ${size} signatures were checked.`);

    const { ms: trusting, result: trusted } = await timed(() => engine.after(session, () => engine.trust(keys)));
    assertAll(trusted, 'verified', size);
    return { firstRows, whole, trusting, rechecked: trusted.signatures };
  });
}

function openTogether({ dist }, packs) {
  const start = performance.now();
  return withEngine(dist, async (engine) => {
    const opened = await Promise.all(packs.map(({ pack }) => engine.open({ inputs: [{ path: pack }] }).done));
    const ms = performance.now() - start;
    opened.forEach((inspection, index) => assertAll(inspection, 'self-consistent', packs[index].size));
    return { ms, threads: await engine.threadsStarted() };
  });
}
