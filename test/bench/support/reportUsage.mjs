// A preload: as the process ends, writes its peak memory and the threads that it started to descriptor 3.
import { existsSync, readFileSync, writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

const STATUS = '/proc/self/status';

/** On Linux, `maxRSS` starts from the parent's size at the fork. `VmHWM` is the same peak without that floor. */
function peakKiB() {
  const own = existsSync(STATUS) && /^VmHWM:\s*(\d+)/m.exec(readFileSync(STATUS, 'utf8'));
  return own ? Number(own[1]) : process.resourceUsage().maxRSS;
}

if (isMainThread) {
  let threads = 0;
  process.on('worker', () => threads++);
  process.on('exit', () => writeSync(3, JSON.stringify({ peak: peakKiB() / 1024, threads })));
}
