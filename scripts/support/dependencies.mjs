// Runs before anything is installed, so it and its imports use Node alone.
import { existsSync, readFileSync } from 'node:fs';
import { inRoot } from './paths.mjs';
import { npm } from './programs.mjs';

export function installDependencies() {
  if (matchesLockFile()) return;
  console.log('Installing dependencies…');
  // No install script is needed, and keytar's (under vsce) would download or compile a binary.
  npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}

function matchesLockFile() {
  const record = inRoot('node_modules/.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(inRoot('package-lock.json'))).every(([path, { version, optional }]) =>
    path in installed ? installed[path].version === version : path === '' || optional,
  );
}

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;
