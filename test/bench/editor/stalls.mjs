import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { inRoot } from '../../../scripts/support/paths.mjs';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { retry } from '../../editor/support/retry.mjs';

const MANIFEST = {
  name: 'probe',
  publisher: 'bench',
  version: '0.0.0',
  engines: { vscode: '^1.96.0' },
  main: 'probe.js',
  extensionKind: ['workspace'],
  contributes: {
    commands: [
      { command: 'probe.start', title: 'Start Stall Probe' },
      { command: 'probe.stop', title: 'Stop Stall Probe' },
    ],
  },
};

/** Returns the folder of the probe extension. */
export async function buildProbe() {
  const folder = temporaryFolder();
  writeFileSync(join(folder, 'package.json'), JSON.stringify(MANIFEST));
  const entryPoints = [inRoot('test/bench/editor/probe.mjs')];
  await esbuild.build({ entryPoints, outfile: join(folder, MANIFEST.main), format: 'cjs', platform: 'node' });
  return folder;
}

/** The figures of `work`, with `stall`: the longest gap between two ticks of a 5 ms timer in the extension host. */
export async function withStall(editor, work) {
  await tellProbe(editor, 'Start Stall Probe', 'started');
  const figures = await work();
  return { ...figures, stall: await tellProbe(editor, 'Stop Stall Probe', 'stopped') };
}

async function tellProbe(editor, command, expected) {
  await editor.runCommand(command);
  return retry(() => {
    const { state, ms } = JSON.parse(readFileSync(join(editor.probe, 'stall.json'), 'utf8'));
    assert.equal(state, expected);
    return ms;
  });
}
