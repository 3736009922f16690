import { constants } from 'node:os';

const tasks = [];

/** Runs a synchronous task when this process ends, Ctrl+C included. The latest task runs first. */
export function atExit(task) {
  if (tasks.unshift(task) > 1) return;
  process.once('exit', () => tasks.forEach((pending) => pending()));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]));
  }
}
