import * as vscode from 'vscode';
import { withProgress } from '../feedback';
import type { Services } from '../services';
import { workspaceFiles } from './findFiles';

/** An editor's menu passes its URI. The palette passes nothing, and the focus can then be anywhere. */
export async function explainDenial(services: Services, clicked: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const isFromEditor = clicked instanceof vscode.Uri && clicked.toString() === editor?.document.uri.toString();
  await explainOrAsk(services, isFromEditor ? editor.document.getText(editor.selection) : await focusedSelection());
}

export async function explainTerminalDenial(services: Services): Promise<void> {
  await explainOrAsk(services, await copiedBy('workbench.action.terminal.copySelection'));
}

/** Lists the denials of a text in the one Explain Denial tab. Their receipts are sought in `paths`, or the workspace. */
export async function explain({ engine, timelines }: Services, text: string, paths?: string[]): Promise<void> {
  const { evidence, row } = await withProgress('Looking for denials', async (options) =>
    engine.call('explainText', { text, paths: paths ?? (await workspaceFiles(options.signal)).paths }, options),
  );
  timelines.showPassing('Explain Denial', evidence, row);
}

async function explainOrAsk(services: Services, selected: string): Promise<void> {
  const text = selected.trim()
    ? selected
    : await vscode.window.showInputBox({
        title: 'Explain Denial',
        prompt:
          'Paste a tool call’s result or error, or lines of a log. A selection in the Debug Console has to be copied first.',
        placeHolder: 'shield: tool call blocked: …',
        ignoreFocusOut: true,
      });
  if (text?.trim()) await explain(services, text);
}

/** An editor stays active, and keeps its selection, while the focus is elsewhere. Copy acts on what has the focus. */
async function focusedSelection(): Promise<string> {
  const copied = await copiedBy('editor.action.clipboardCopyAction');
  const editor = vscode.window.activeTextEditor;
  // With nothing selected, an editor copies the cursor's line.
  const line = editor?.selection.isEmpty ? editor.document.lineAt(editor.selection.active).text : undefined;
  return copied.trim() === line?.trim() ? '' : copied;
}

/** The clipboard is an extension's only way to read a selection outside an editor. */
async function copiedBy(command: string): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  try {
    // Without a selection nothing is copied, and what was there must not pass for one.
    await clipboard.writeText('');
    await vscode.commands.executeCommand(command);
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}
