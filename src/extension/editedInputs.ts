// Keeps text that was taken from an editor true of that editor.
import * as vscode from 'vscode';
import { merged } from '../ingredients';
import type { Evidence, Input } from '../protocol';
import { reportingErrors } from './feedback';
import { inputOfDocument } from './editorInputs';
import type { SessionHandle } from './sessionHandle';

/** The URI of the document that an input is, or was taken from. */
export function documentOf(input: Input): string | undefined {
  return 'path' in input ? vscode.Uri.file(input.path).toString() : input.editor?.uri;
}

/** The URI of the document whose whole text, as yet unsaved, this is. */
export function unsavedDocumentOf(input: Input): string | undefined {
  return 'path' in input || input.editor?.isSelection ? undefined : input.editor?.uri;
}

/**
 * What the input's document holds now: its unsaved text or, once that is saved or discarded, its file. Undefined where
 * the text is gone: a selection that was edited, or an untitled document that was closed.
 */
export function asItIsNow(input: Input): Input | undefined {
  const uri = documentOf(input);
  if (uri === undefined) return input;
  const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri && !open.isClosed);
  if (!('path' in input) && input.editor?.isSelection)
    return !document || document.getText().includes(input.text) ? input : undefined;
  if (document) return inputOfDocument(document);
  const { scheme, fsPath } = vscode.Uri.parse(uri);
  return scheme === 'file' ? { path: fsPath } : scheme === 'untitled' ? undefined : input;
}

/** Calls back with the URI of each document that is edited, saved, reverted or closed. */
export function onDocumentChange(listener: (uri: string) => void): vscode.Disposable {
  const changed = ({ uri }: vscode.TextDocument): void => listener(uri.toString());
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document)),
    vscode.workspace.onDidSaveTextDocument(changed),
    vscode.workspace.onDidCloseTextDocument(changed),
  );
}

/** Keystrokes that come within this time are verified together. */
const SETTLE_MS = 150;

/**
 * Evidence that was taken from an unsaved editor follows that editor, and becomes its file once the edit is saved or
 * discarded. A response that was in no file leaves with its editor.
 */
export function followEditors(session: SessionHandle): vscode.Disposable {
  const changed = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const editorsIn = ({ inputs, responses = [] }: Evidence): string[] =>
    [...inputs, ...responses].flatMap((input) => unsavedDocumentOf(input) ?? []);
  const revise = (): void => {
    const due = new Set(changed);
    changed.clear();
    timer = undefined;
    const current = (input: Input): Input | undefined =>
      due.has(unsavedDocumentOf(input) ?? '') ? asItIsNow(input) : input;
    void reportingErrors(() =>
      session.revise(({ inputs, responses, ...rest }) =>
        merged(
          { ...rest, inputs: [] },
          {
            inputs: inputs.map((input) => ('beside' in input && input.beside && current(input)) || input),
            responses: responses?.flatMap((input) => current(input) ?? []),
          },
        ),
      ),
    );
  };
  const follow = (uri: string): void => {
    if (!editorsIn(session.evidence).includes(uri)) return;
    changed.add(uri);
    timer ??= setTimeout(revise, SETTLE_MS);
  };
  // The edit may have been discarded while the window was closed.
  for (const uri of editorsIn(session.evidence)) if (uri.startsWith('file:')) follow(uri);
  return vscode.Disposable.from(onDocumentChange(follow), { dispose: () => clearTimeout(timer) });
}
