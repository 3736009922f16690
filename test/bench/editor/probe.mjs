// A second extension. It shares the extension host's thread with ours, and so meets every stall that ours causes.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import * as vscode from 'vscode';

export function activate({ extensionPath }) {
  const delays = monitorEventLoopDelay({ resolution: 5 });
  const report = (state) =>
    writeFileSync(join(extensionPath, 'stall.json'), JSON.stringify({ state, ms: delays.max / 1e6 }));
  vscode.commands.registerCommand('probe.start', () => {
    delays.reset();
    delays.enable();
    report('started');
  });
  vscode.commands.registerCommand('probe.stop', () => {
    delays.disable();
    report('stopped');
  });
}
