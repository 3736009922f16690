import { parentPort } from 'node:worker_threads';
import { Peer } from '../../peer';
import { loadQuickCheck } from '../keys/quickSignatures';
import { jobsWith, type Jobs } from './jobs';

const peer = new Peer<object, Jobs>((message) => parentPort?.postMessage(message), jobsWith(loadQuickCheck));
parentPort?.on('message', (message) => peer.receive(message));
