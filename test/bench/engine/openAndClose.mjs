// A process of its own, so that the memory and the processor time that it reports are the engine's.
import { setTimeout as sleep } from 'node:timers/promises';
import { assertAll, withEngine } from './driver.mjs';

/** Idle workers end after ten seconds. */
const RELEASE_MS = 15_000;
const WATCH_MS = 3000;

const [dist, path, size] = process.argv.slice(2);
const evidence = { inputs: [{ path }] };
const residentMiB = () => process.memoryUsage.rss() / 2 ** 20;

await withEngine(dist, async (engine) => {
  await engine.call('listTrust', null);
  const idle = residentMiB();
  const whole = engine.open(evidence);
  assertAll(await whole.done, 'self-consistent', Number(size));
  const open = residentMiB();
  await engine.call('close', { session: whole.session });
  await sleep(RELEASE_MS);
  const closed = residentMiB();

  const { session } = engine.open(evidence);
  await engine.firstRows(session);
  const before = process.cpuUsage();
  await engine.call('close', { session });
  await sleep(WATCH_MS);
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify({ idle, open, closed, workAfterClose: (user + system) / 1000 }));
});
