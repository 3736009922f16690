// Finds files by name only. What they hold is for the engine to say.
import * as vscode from 'vscode';
import { uriOfTab } from '../editorInputs';

export const MAX_WORKSPACE_FILES = 5000;

const ENDINGS = '{json,jsonl,ndjson,zip,tar,tgz,gz}';
const LIKELY_NAMES = `**/*{receipt,Receipt,pack,audit,bundle}*.${ENDINGS}`;
const POSSIBLE_NAMES = `**/*.${ENDINGS}`;
const EXCLUDED = '**/{node_modules,bower_components,.git,.hg,.svn,.venv,venv,__pycache__,.cache,.vscode-test}/**';

/** The workspace's JSON files and archives. Where there are too many, those named like receipts are the last to be left out. */
export async function workspaceFiles(signal: AbortSignal): Promise<{ paths: string[]; isCapped: boolean }> {
  const cancellation = new vscode.CancellationTokenSource();
  signal.addEventListener('abort', () => cancellation.cancel());
  const find = (names: string) =>
    vscode.workspace.findFiles(names, EXCLUDED, MAX_WORKSPACE_FILES + 1, cancellation.token);
  const possible = await find(POSSIBLE_NAMES);
  const isCapped = possible.length > MAX_WORKSPACE_FILES;
  const uris = isCapped ? [...(await find(LIKELY_NAMES)), ...possible] : possible;
  signal.throwIfAborted();
  const paths = new Set(uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath));
  return { paths: [...paths].slice(0, MAX_WORKSPACE_FILES).sort(), isCapped };
}

export function openFiles(): vscode.Uri[] {
  const uris = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.flatMap((tab) => uriOfTab(tab) ?? []));
  const usable = uris.filter(({ scheme }) => scheme === 'file' || scheme === 'untitled');
  return [...new Map(usable.map((uri) => [uri.toString(), uri])).values()];
}

/** The entries of a folder, those named like responses first. */
export async function nearbyFiles(folder: vscode.Uri): Promise<{ uri: vscode.Uri; isFolder: boolean }[]> {
  const entries = await vscode.workspace.fs.readDirectory(folder).then(undefined, () => []);
  const rank = (name: string): number => (/response|result|output/i.test(name) ? 0 : 1);
  return entries
    .filter(([name]) => !name.startsWith('.'))
    .sort(([a], [b]) => rank(a) - rank(b))
    .map(([name, type]) => ({
      uri: vscode.Uri.joinPath(folder, name),
      isFolder: (type & vscode.FileType.Directory) !== 0,
    }));
}
