// Asks for the half of a comparison that the user did not start from.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { readHead } from '../../core/bytes';
import { formatCount, listOf } from '../../core/text/visible';
import type { Input } from '../../protocol';
import type { Engine } from '../engineThread';
import { withProgress } from '../feedback';
import { inert } from '../inert';
import { browse, folderOf, inputOfDocument, inputOfUri, nameOf, pathsOf } from '../editorInputs';
import { MAX_WORKSPACE_FILES, nearbyFiles, openFiles, workspaceFiles } from './findFiles';

interface Choice<Picked = Input[]> extends vscode.QuickPickItem {
  resolve?(): Promise<Picked | undefined> | Picked;
}

type ReceiptsOrDigest = Input[] | { digest: string };

/**
 * `isSingle`: a folder will not do. `mayBeResponse`: what looks like a receipt may be a signed response, and an empty
 * list says that it is.
 */
export async function pickResponses(
  receipts: Input[],
  { isSingle = false, mayBeResponse = false } = {},
): Promise<Input[] | undefined> {
  const folder = folderOf(receipts);
  const taken = new Set(pathsOf(receipts));
  const open = openFiles().filter(({ fsPath }) => !taken.has(fsPath));
  for (const { fsPath } of open) taken.add(fsPath);
  const nearby = (folder ? await nearbyFiles(folder) : []).filter(({ uri }) => !taken.has(uri.fsPath));
  const itself: Choice = {
    label: `$(search) ${inert(receipts.map(nameOf).join(', '), 80)} is the response: find its receipts`,
    resolve: () => [],
  };
  const wanted = isSingle ? 'Choose the response' : 'Choose the response, or a folder or archive of responses';
  return pick('Verify Against Response', wanted, [
    ...section('open editors', open.map(editorChoice)),
    ...section(
      'nearby',
      nearby.flatMap(({ uri, isFolder }) => (isFolder && isSingle ? [] : fileChoice(uri, isFolder))),
    ),
    ...browseChoices('Choose the Responses', folder).slice(0, isSingle ? -1 : undefined),
    ...(mayBeResponse ? [itself] : []),
  ]);
}

/** `mayHoldReceipts`: the responses are a folder or an archive, which can be the whole evidence. */
export async function pickReceipts(
  engine: Engine,
  responses: Input[],
  { title = 'Verify Against Response', mayHoldReceipts = false, unsearched = [] as string[] } = {},
): Promise<ReceiptsOrDigest | undefined> {
  const { paths, isCapped } = await withProgress('Looking for receipts', async (options) => {
    const found = await workspaceFiles(options.signal);
    const open = openFiles().flatMap(({ scheme, fsPath }) => (scheme === 'file' ? [fsPath] : []));
    const candidates = [...new Set([...open, ...found.paths])];
    const kinds = await engine.call('classify', { inputs: candidates.map((path) => ({ path })) }, options);
    return { ...found, paths: candidates.filter((_, index) => kinds[index] !== 'other') };
  });
  const inside = { label: `The receipts are in ${inert(responses.map(nameOf).join(', '), 80)} too`, resolve: () => [] };
  const cap = isCapped ? ` (only ${formatCount(MAX_WORKSPACE_FILES)} of the workspace’s files were searched)` : '';
  const left =
    unsearched.length > 0
      ? `. Not searched: ${listOf(
          unsearched.map((path) => nameOf({ path })),
          3,
        )}`
      : '';
  const paste: Choice<ReceiptsOrDigest> = {
    label: '$(symbol-key) Paste a Digest…',
    alwaysShow: true,
    resolve: pasteDigest,
  };
  return pick<ReceiptsOrDigest>(title + left, `Choose the receipts to compare with${cap}`, [
    ...section(
      'receipt files and archives',
      paths.map((path) => fileChoice(vscode.Uri.file(path))),
    ),
    ...(mayHoldReceipts ? [inside] : []),
    ...browseChoices('Choose the Receipts', folderOf(responses)),
    ...(responses.length === 1 && !mayHoldReceipts ? [paste] : []),
  ]);
}

async function pasteDigest(): Promise<{ digest: string } | undefined> {
  const prompt = 'No receipt is checked, so a match shows only that the file has this digest.';
  const digest = await askForHash('Compare with a Digest', prompt);
  return digest ? { digest } : undefined;
}

/** Gives bare hex. */
export async function askForHash(title: string, prompt: string): Promise<string | undefined> {
  const typed = await vscode.window.showInputBox({
    title,
    prompt,
    placeHolder: 'sha256:…',
    ignoreFocusOut: true,
    validateInput: (text) =>
      !text || readHead(text) ? undefined : 'Enter 64 hexadecimal digits, with or without “sha256:”.',
  });
  return readHead(typed ?? '');
}

async function pick<Picked>(
  title: string,
  placeHolder: string,
  choices: Choice<Picked>[],
): Promise<Picked | undefined> {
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
