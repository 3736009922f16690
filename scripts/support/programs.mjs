import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { Failure } from './failure.mjs';
import { inRoot, ROOT } from './paths.mjs';

const WINDOWS = process.platform === 'win32';

export function findOnPath(name) {
  const files = WINDOWS ? [`${name}.exe`, `${name}.cmd`] : [name];
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .flatMap((folder) => files.map((file) => join(folder, file)))
    .find((path) => existsSync(path) && statSync(path).isFile());
}

/** `spawnSync`, for Windows batch files too: they need a shell, and so quotes. */
export function execute(program, args, options = {}) {
  if (!program.endsWith('.cmd')) return spawnSync(program, args, options);
  return spawnSync([program, ...args].map((word) => `"${word}"`).join(' '), { ...options, shell: true });
}

/** Runs a program to its end, by default in the project's root and on this terminal. It must succeed. */
export function run(program, args, { label = basename(program), ...options } = {}) {
  const { status, signal, error, stderr } = execute(program, args, { cwd: ROOT, stdio: 'inherit', ...options });
  if (error) throw new Failure(`Could not run ${label}: ${error.message}`);
  if (status !== 0) throw new Failure(`${stderr ?? ''}${label} failed (${signal ?? `exit code ${status}`}).`);
}

export function npm(args, options) {
  run(findOnPath('npm') ?? 'npm', args, { label: `npm ${args[0]}`, ...options });
}

/** Runs the command of an installed package that has the package's name. */
export function tool(name, args, options) {
  const { bin } = JSON.parse(readFileSync(inRoot('node_modules', name, 'package.json'), 'utf8'));
  run(process.execPath, [inRoot('node_modules', name, bin[basename(name)]), ...args], { label: name, ...options });
}
