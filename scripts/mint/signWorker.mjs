// Plain JavaScript, so that a thread starts without a TypeScript loader.
import { parentPort, workerData as secretKeys } from 'node:worker_threads';
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';

parentPort.on('message', (jobs) => {
  const sign = ({ keyIndex, message }) =>
    ml_dsa65.sign(Buffer.from(message), secretKeys[keyIndex], { extraEntropy: false });
  parentPort.postMessage(jobs.map(sign));
});
