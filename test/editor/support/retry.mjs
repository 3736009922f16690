import { setTimeout as sleep } from 'node:timers/promises';

/** For the steps of one attempt. */
export const BRIEFLY = { timeout: 3000 };

/** Repeats a gesture until it takes: the workbench drops input while it is busy, and says nothing. */
export async function retry(attempt, timeout = 30_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}
