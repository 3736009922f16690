// Asks for the half of a comparison that the user did not start from.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { formatCount } from '../../core/text/visible';
import type { Input } from '../../protocol';
import type { Engine } from '../engine';
import { withProgress } from '../feedback';
import { inert } from '../inert';
import { browse, folderOf, inputOfDocument, inputOfUri, nameOf, pathsOf } from '../inputs';
import { MAX_WORKSPACE_FILES, nearbyFiles, openFiles, workspaceFiles } from './candidates';

interface Choice extends vscode.QuickPickItem {
  resolve?(): Promise<Input[] | undefined> | Input[];
}

export async function pickResponses(receipts: Input[]): Promise<Input[] | undefined> {
  const folder = folderOf(receipts);
  const taken = new Set(pathsOf(receipts));
  const open = openFiles().filter(({ fsPath }) => !taken.has(fsPath));
  for (const { fsPath } of open) taken.add(fsPath);
  const nearby = (folder ? await nearbyFiles(folder) : []).filter(({ uri }) => !taken.has(uri.fsPath));
  return pick('Verify Against Response', 'Choose the response, or a folder or archive of responses', [
    ...section('open editors', open.map(editorChoice)),
    ...section(
      'nearby',
      nearby.map(({ uri, isFolder }) => fileChoice(uri, isFolder)),
    ),
    ...browseChoices('Choose the Responses', folder),
  ]);
}

/** `mayHoldReceipts`: the responses are a folder or an archive, which can be the whole evidence. */
export async function pickReceipts(
  engine: Engine,
  responses: Input[],
  { title = 'Verify Against Response', mayHoldReceipts = false } = {},
): Promise<Input[] | undefined> {
  const { paths, isCapped } = await withProgress('Looking for receipts', async (options) => {
    const found = await workspaceFiles(options.signal);
    const open = openFiles().flatMap(({ scheme, fsPath }) => (scheme === 'file' ? [fsPath] : []));
    const candidates = [...new Set([...open, ...found.paths])];
    const kinds = await engine.call('classify', { inputs: candidates.map((path) => ({ path })) }, options);
    return { ...found, paths: candidates.filter((_, index) => kinds[index] === 'receipts') };
  });
  const inside = { label: `The receipts are in ${inert(responses.map(nameOf).join(', '), 80)} too`, resolve: () => [] };
  const cap = isCapped ? ` (only ${formatCount(MAX_WORKSPACE_FILES)} of the workspace’s files were searched)` : '';
  return pick(title, `Choose the receipts to compare with${cap}`, [
    ...section(
      'receipt files',
      paths.map((path) => fileChoice(vscode.Uri.file(path))),
    ),
    ...(mayHoldReceipts ? [inside] : []),
    ...browseChoices('Choose the Receipts', folderOf(responses)),
  ]);
}

async function pick(title: string, placeHolder: string, choices: Choice[]): Promise<Input[] | undefined> {
  const options = { title: inert(title), placeHolder, matchOnDescription: true, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(choices, options))?.resolve?.();
}

function section(label: string, choices: Choice[]): Choice[] {
  return choices.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...choices] : [];
}

function fileChoice(uri: vscode.Uri, isFolder = false): Choice {
  const folder = posix.dirname(vscode.workspace.asRelativePath(uri));
  return {
    label: inert(posix.basename(uri.path)),
    description: folder === '.' ? undefined : inert(folder),
    iconPath: new vscode.ThemeIcon(isFolder ? 'folder' : 'file'),
    resolve: async () => [await inputOfUri(uri)],
  };
}

/** An open editor counts with its unsaved changes. */
function editorChoice(uri: vscode.Uri): Choice {
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
  return { ...fileChoice(uri), ...(document && { resolve: () => [inputOfDocument(document)] }) };
}

function browseChoices(title: string, near?: vscode.Uri): Choice[] {
  return section('elsewhere', [
    { label: '$(search) Browse for Files…', alwaysShow: true, resolve: () => browse('files', title, near) },
    { label: '$(search) Browse for a Folder…', alwaysShow: true, resolve: () => browse('folder', title, near) },
  ]);
}
