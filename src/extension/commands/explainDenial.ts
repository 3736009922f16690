import * as vscode from 'vscode';
import type { Services } from '../services';

export async function explainDenial(services: Services): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  await explain(services, editor?.document.getText(editor.selection));
}

export async function explainTerminalDenial(services: Services): Promise<void> {
  await explain(services, await terminalSelection());
}

async function explain({ timelines }: Services, selected: string | undefined): Promise<void> {
  const pasted = selected?.trim()
    ? selected
    : await vscode.window.showInputBox({
        title: 'Explain Denial',
        prompt: 'Paste the result or error of a tool call.',
        placeHolder: 'shield: tool call blocked: …',
        ignoreFocusOut: true,
      });
  if (pasted?.trim()) await timelines.open({ inputs: [], pasted }, { title: 'Explain Denial' });
}

/** The clipboard is an extension's only way to read it. */
async function terminalSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  try {
    // Without a selection nothing is copied, and what was there must not pass for one.
    await clipboard.writeText('');
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    return await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
}
