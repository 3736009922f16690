import * as vscode from 'vscode';
import type { RuleSource } from '../../protocol';
import { rangeOf } from '../text/range';
import type { ReadOnlyDocuments } from '../text/readOnlyDocuments';

export function goToRule(documents: ReadOnlyDocuments, { rule, ...file }: RuleSource): Promise<void> {
  const edited = vscode.workspace.textDocuments.find(
    ({ uri, isDirty }) => isDirty && 'path' in file && uri.fsPath === file.path,
  );
  const selection = rule && (edited ? findIn(edited, rule.text) : rangeOf(rule.range));
  return documents.show(file, { selection, viewColumn: vscode.ViewColumn.Beside });
}

/** Unsaved edits may have moved the rule, or changed it so that there is nothing to select. */
function findIn(document: vscode.TextDocument, text: string): vscode.Range | undefined {
  const start = document.getText().indexOf(text);
  return start < 0 ? undefined : new vscode.Range(document.positionAt(start), document.positionAt(start + text.length));
}
