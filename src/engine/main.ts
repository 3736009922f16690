import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { Pool } from '../core/inspection/pool';
import { Peer } from '../peer';
import type { EngineApi, EngineEvents, EngineSetup } from '../protocol';
import { createEngine } from './engine';
import { UserTrust } from './userTrust';

const user = new UserTrust((workerData as EngineSetup).trustFolder, join(__dirname, '..', 'media', 'sample'));
const pool = new Pool(join(__dirname, 'worker.js'));
const engine = createEngine(user, pool, (method, request) => peer.tell(method, request));
const peer: Peer<EngineEvents, EngineApi> = new Peer((message) => parentPort?.postMessage(message), engine);
parentPort?.on('message', (message) => peer.receive(message));
