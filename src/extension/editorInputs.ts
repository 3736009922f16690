// Turns what the editor has (URIs, documents, selections) into what the engine takes.
import { basename, dirname, posix } from 'node:path';
import * as vscode from 'vscode';
import type { Input } from '../protocol';

export function nameOf(input: Input): string {
  return 'path' in input ? basename(input.path) : input.name;
}

export function pathsOf(inputs: readonly Input[]): string[] {
  return inputs.flatMap((input) => ('path' in input ? [input.path] : []));
}

/** The folder of the first input that is on disk. */
export function folderOf(inputs: readonly Input[]): vscode.Uri | undefined {
  const [path] = pathsOf(inputs);
  return path === undefined ? vscode.workspace.workspaceFolders?.[0]?.uri : vscode.Uri.file(dirname(path));
}

export async function isFolder(uri: vscode.Uri): Promise<boolean> {
  try {
    return ((await vscode.workspace.fs.stat(uri)).type & vscode.FileType.Directory) !== 0;
  } catch {
    // The engine will say what is wrong with it.
    return false;
  }
}

/** What is not on disk, such as an old revision from source control, can only be had as text. */
export async function inputOfUri(uri: vscode.Uri): Promise<Input> {
  return uri.scheme === 'file' ? { path: uri.fsPath } : inputOfDocument(await vscode.workspace.openTextDocument(uri));
}

/** A saved file goes by its path, because decoding can change the bytes that were hashed. */
export function inputOfDocument(document: vscode.TextDocument): Input {
  const { uri, isDirty } = document;
  if (uri.scheme === 'file' && !isDirty) return { path: uri.fsPath };
  return {
    name: documentName(document),
    text: document.getText(),
    beside: pathOfDocument(document),
    editor: { uri: uri.toString() },
  };
}

export function inputOfEditor({ document, selection }: vscode.TextEditor): Input {
  if (selection.isEmpty) return inputOfDocument(document);
  return {
    name: `selection in ${documentName(document)}`,
    text: document.getText(selection),
    beside: pathOfDocument(document),
    editor: { uri: document.uri.toString(), isSelection: true },
  };
}

/** Text keeps the key files beside its file, so that an edit cannot drop a key or a revocation. */
export function pathOfDocument({ uri }: vscode.TextDocument): string | undefined {
  return uri.scheme === 'file' ? uri.fsPath : undefined;
}

export function documentName({ uri }: vscode.TextDocument): string {
  return posix.basename(uri.path);
}

export function uriOfTab(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  const input = tab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

/** The Explorer passes a command the clicked item and the whole selection. Other menus pass one URI or nothing. */
export function urisOfArguments(clicked: unknown, selected: unknown): vscode.Uri[] {
  const uris = Array.isArray(selected) && selected.length > 0 ? selected : [clicked];
  return uris.filter((uri) => uri instanceof vscode.Uri);
}

/** Windows and Linux have no dialog that takes both files and folders. */
export async function browse(kind: 'files' | 'folder', title: string, near?: vscode.Uri): Promise<Input[] | undefined> {
  const uris = await vscode.window.showOpenDialog({
    title,
    defaultUri: near,
    canSelectFiles: kind === 'files',
    canSelectFolders: kind === 'folder',
    canSelectMany: kind === 'files',
  });
  return uris?.length ? Promise.all(uris.map(inputOfUri)) : undefined;
}
