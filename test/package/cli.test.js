import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { Chain } from '../../scripts/mint/asqav';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { inRoot, ROOT, SAMPLE } from '../../scripts/support/paths.mjs';
import { execute, npm } from '../../scripts/support/programs.mjs';
import { copyOfSample, temporaryFolder } from '../../scripts/support/temporary.mjs';
import { jsonLines, scratch } from '../support/scratch.js';
import { tarOf } from '../support/tar.js';

const MANY = 2000;

function tarball() {
  const folder = temporaryFolder();
  npm(['pack', '--pack-destination', folder], { stdio: 'pipe' });
  return join(folder, readdirSync(folder)[0]);
}

/** Installs the last commit, and so misses changes that are not committed. */
const gitUrl = () => `git+${pathToFileURL(ROOT)}`;

/** Git refuses to read a checkout that another user owns, as one copied into a container often is. */
function gitConfig() {
  const path = join(temporaryFolder(), 'gitconfig');
  writeFileSync(path, `[safe]\ndirectory = ${JSON.stringify(inRoot('.git').replaceAll(sep, '/'))}\n`);
  return path;
}

function install(source) {
  const project = temporaryFolder();
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  // An install from git runs the scripts of development dependencies, and keytar's would fetch a binary.
  const env = { ...process.env, npm_config_build_from_source: 'true', GIT_CONFIG_GLOBAL: gitConfig() };
  npm(['install', '--no-audit', '--no-fund', '--prefer-offline', source], { cwd: project, env, stdio: 'pipe' });
  return join(project, 'node_modules');
}

describe.for([
  ['npm pack', tarball, true],
  ['a git URL', gitUrl, existsSync(inRoot('.git'))],
])('installed from %s', ([, source, isPossible]) => {
  let modules;
  beforeAll(() => {
    if (isPossible) modules = install(source());
  });

  function verify(args, cwd) {
    const command = join(modules, '.bin', `receipt-inspector${process.platform === 'win32' ? '.cmd' : ''}`);
    const options = { cwd, encoding: 'utf8', maxBuffer: Infinity };
    const { status, stdout, stderr } = execute(command, ['verify', ...args, '--json'], options);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  test.runIf(isPossible)('holds the command line and its notices, with no dependencies', () => {
    const listing = (...path) => readdirSync(join(modules, ...path)).filter((name) => !name.startsWith('.'));
    expect(listing()).toEqual(['receipt-inspector']);
    expect(listing('receipt-inspector').sort()).toEqual([
      'CHANGELOG.md',
      'LICENSE',
      'README.md',
      'dist',
      'package.json',
    ]);
    // npm always packs the manifest's `main`, which is the extension.
    expect(listing('receipt-inspector/dist').sort()).toEqual([
      'THIRD-PARTY-NOTICES.txt',
      'cedar.js',
      'cedar_wasm_bg.wasm',
      'cli.js',
      'extension.js',
      'libraries.js',
      'worker.js',
    ]);
  });

  test.runIf(isPossible)('verifies the sample', () => {
    const result = verify([basename(SAMPLE.pack), '--keys', basename(SAMPLE.keys)], copyOfSample());
    expect(result.verdict).toBe('verified');
  });

  test.runIf(isPossible)('opens an archive, whose library is loaded on demand', async () => {
    const { folder, save } = scratch();
    const archive = save('evidence.tgz', await tarOf([['pack.json', readFileSync(SAMPLE.pack)]], { gzip: true }));
    expect(verify([archive, '--keys', SAMPLE.keys], folder).verdict).toBe('verified');
  });

  test.runIf(isPossible)('replays a policy, whose engine is loaded on demand', () => {
    const args = [join(modules, 'receipt-inspector/dist/cli.js'), 'replay', 'gateway', '--policy', 'gateway/cedar'];
    const { stdout } = execute(process.execPath, args, { cwd: SAMPLE.folder, encoding: 'utf8' });
    expect(stdout).toContain('0 of 6 recorded calls would be decided differently.');
  });

  test.runIf(isPossible)('verifies a long log on worker threads', () => {
    const { folder, save } = scratch();
    const signer = createSigner('packaged', { algorithm: 'Ed25519' });
    const chain = new Chain(signer);
    const log = save('long receipts.jsonl', jsonLines(Array.from({ length: MANY }, () => chain.next())));

    // The result is the same on one thread, so the worker is made to leave a trace.
    const trace = join(folder, 'worker ran');
    const worker = join(modules, 'receipt-inspector/dist/worker.js');
    const leaveTrace = `require('node:fs').writeFileSync(${JSON.stringify(trace)}, '');`;
    writeFileSync(worker, `${readFileSync(worker, 'utf8')}\n${leaveTrace}`);

    expect(verify([log, '--keys', save('trusted.json', keySet(signer))], folder).counts.verified).toBe(MANY);
    expect(existsSync(trace)).toBe(true);
  });
});
