import { dirname } from 'node:path';
import { workspace, type Uri } from 'vscode';
import type { PolicyDraft } from '../../protocol';

/** The engine reads no larger policy file. */
const MAX_CHARACTERS = 1024 * 1024;

/** A policy can be a folder of files, and any of them can have unsaved edits. */
export function draftOf({ fsPath: path }: Uri): PolicyDraft {
  const unsaved = workspace.textDocuments
    .filter(({ uri, isDirty }) => isDirty && uri.scheme === 'file' && dirname(uri.fsPath) === dirname(path))
    .map((document) => ({ path: document.uri.fsPath, text: document.getText() }));
  return { path, unsaved: unsaved.filter(({ text }) => text.length <= MAX_CHARACTERS) };
}
