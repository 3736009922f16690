import { expect, onTestFinished, test, vi } from 'vitest';
import { Pool } from '../../src/core/inspection/pool';
import { LIMITS } from '../../src/core/limits';
import { Session } from '../../src/engine/session';
import { trustIn } from '../support/inspect';
import { scratch } from '../support/scratch';
import { keys, packOf, receiptsOf } from '../support/story';

test('evidence past the editor’s share of the heap gets a refusal, and a verdict once there is room', async () => {
  const { keptHeapBytes } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { keptHeapBytes }));
  // These threads never answer, so the inspection lasts until it is stopped.
  const pool = new Pool(scratch().save('worker.cjs', 'setInterval(() => {}, 1000)'), 1);
  const services = {
    pool,
    trust: () => trustIn({ keys }),
    isSample: () => false,
    workspacePolicies: () => [],
    log() {},
  };
  const [{ save }, overviews] = [scratch(), []];
  const shows = (expected) => vi.waitFor(() => expect(overviews.at(-1)).toMatchObject(expected), { timeout: 30_000 });
  LIMITS.keptHeapBytes = 1024 * 1024;
  const path = save(
    'log',
    '{"signature":"of a function, in a line that is long enough to go to the threads of the pool"}\n'.repeat(400),
  );
  const session = new Session({ inputs: [{ path }] }, services, (overview) => overviews.push(overview));
  onTestFinished(() => session.close());
  await shows({ state: 'unreadable', headline: expect.stringMatching(/limit of 1 MiB of memory.*command line/) });
  expect(overviews.filter(({ verdict }) => verdict)).toEqual([]);
  expect(session.shown.page({}, 0, 10).total).toBe(0);

  LIMITS.keptHeapBytes = keptHeapBytes;
  save('log', packOf(receiptsOf(2)));
  await shows({ verdict: 'verified' });
});
