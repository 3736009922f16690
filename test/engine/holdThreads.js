import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PAUSE_AFTER_REPLY = `
{
  const { existsSync } = require('node:fs');
  const { parentPort } = require('node:worker_threads');
  const post = parentPort.postMessage.bind(parentPort);
  parentPort.postMessage = (message) => {
    post(message);
    while (message.kind === 'reply' && existsSync(require('node:path').join(__dirname, 'hold'))) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  };
}`;

/**
 * Makes each thread of the worker in `folder`, a private copy of dist/, pause after its first job. So a long
 * inspection is under way, however fast the machine, until the returned function is called.
 */
export function holdThreads(folder) {
  appendFileSync(join(folder, 'worker.js'), PAUSE_AFTER_REPLY);
  writeFileSync(join(folder, 'hold'), '');
  return () => rmSync(join(folder, 'hold'));
}
