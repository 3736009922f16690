// Whole processes, timed from start to exit. Each function checks the answer before it returns the figures.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { inRoot } from '../../../scripts/support/paths.mjs';
import { count } from './table.mjs';

const PRELOAD = new URL('./reportUsage.mjs', import.meta.url).href;

/** `withUsage` adds `peak` (MiB) and `threads`. Its preload costs milliseconds, so short runs go without. */
export async function runNode(args, { status = 0, withUsage = false, check }) {
  const start = performance.now();
  const child = spawn(process.execPath, withUsage ? ['--import', PRELOAD, ...args] : args, {
    stdio: ['ignore', 'pipe', 'pipe', withUsage ? 'pipe' : 'ignore'],
    env: { ...process.env, NO_COLOR: '1' },
  });
  const [output, errors, usage, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    withUsage ? text(child.stdio[3]) : '{}',
    once(child, 'exit'),
  ]);
  const ms = performance.now() - start;
  assert.equal(exitCode, status, `node ${args.join(' ')} exited with ${exitCode}:\n${errors}${output.slice(0, 2000)}`);
  check(output);
  return { ms, ...JSON.parse(usage) };
}

export function runCli({ dist }, args, options) {
  return runNode([join(dist, 'cli.js'), ...args], options);
}

export function verify(bench, path, { keys, size }, { flags = [], withUsage } = {}) {
  return runCli(bench, ['verify', path, '--keys', keys, ...flags], {
    withUsage,
    check: (output) => assert.match(output, new RegExp(`Receipts +${count(size)} verified$`, 'm')),
  });
}

export function baseline(path, { keys, size }, { withUsage } = {}) {
  return runNode([inRoot('test/bench/baseline.mjs'), path, keys], {
    withUsage,
    check: (output) => assert.equal(output.trim(), `${size} receipts, 0 failed checks`),
  });
}

export function digestBaseline({ response, digest }) {
  return runNode([inRoot('test/bench/digestBaseline.mjs'), response], {
    check: (output) => assert.equal(output.trim(), digest),
  });
}
