import { parentPort } from 'node:worker_threads';
import { Peer } from '../../peer';
import { JOBS, type Jobs } from './jobs';

const peer = new Peer<object, Jobs>((message) => parentPort?.postMessage(message), JOBS);
parentPort?.on('message', (message) => peer.receive(message));
