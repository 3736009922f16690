import { expect, onTestFinished, test, vi } from 'vitest';
import { Engine } from '../../src/extension/engineThread';
import { scratch } from '../support/scratch.js';

vi.mock('vscode', () => ({
  CancellationError: class extends Error {},
  EventEmitter: class {
    listeners = [];
    event = (listener) => this.listeners.push(listener);
    fire = (value) => this.listeners.forEach((listener) => listener(value));
  },
}));

const FRAGILE_ENGINE = `
  const { parentPort, workerData } = require('node:worker_threads');
  parentPort.on('message', ({ id, method }) => {
    if (method === 'classify') throw new SyntaxError('text from the evidence');
    parentPort.postMessage({ kind: 'reply', id, reply: workerData });
  });
`;

function fragileEngine() {
  const lines = [];
  const write = (line) => lines.push(line);
  const script = scratch().save('engine.cjs', FRAGILE_ENGINE);
  const engine = new Engine(script, { trustFolder: 'trust' }, { info: write, error: write });
  onTestFinished(() => engine.dispose());
  return { engine, lines };
}

test('closing a session does not start the engine', () => {
  const { engine, lines } = fragileEngine();
  engine.tell('close', { session: 1 });
  expect(lines).toEqual([]);
});

test('a crash rejects what is pending, logs no evidence, and is mended by the next call', async () => {
  const { engine, lines } = fragileEngine();
  const onCrash = vi.fn();
  engine.onCrash(onCrash);
  await expect(engine.call('classify', { inputs: [] })).rejects.toThrow('stopped unexpectedly');
  expect(onCrash).toHaveBeenCalledOnce();
  expect(lines.join()).toContain('SyntaxError');
  expect(lines.join()).not.toContain('text from the evidence');
  expect(await engine.call('listTrust', null)).toEqual({ trustFolder: 'trust' });
});
