import * as vscode from 'vscode';
import { visible } from '../../core/text/visible';
import type { Input } from '../../protocol';

const SCHEME = 'receipt-inspector';

/** Shows text that has no file of its own, such as a canonical form or a receipt in an archive. */
export class ReadOnlyDocuments implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private lastId = 0;
  private readonly texts = new Map<string, string>();
  private readonly registration = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.query)),
  );

  /** Opens a file as text, even where a timeline is its default editor, or opens text read-only. */
  async show(input: Input, options: vscode.TextDocumentShowOptions = {}): Promise<void> {
    const uri = 'path' in input ? vscode.Uri.file(input.path) : this.hold(input.name, input.text);
    await vscode.commands.executeCommand('vscode.openWith', uri, 'default', options);
  }

  provideTextDocumentContent({ query }: vscode.Uri): string | undefined {
    return this.texts.get(query);
  }

  dispose(): void {
    this.registration.dispose();
  }

  private hold(name: string, text: string): vscode.Uri {
    const query = String(++this.lastId);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: SCHEME, path: `/${visible(name, 200).replace(/[/\\]/g, '_')}`, query });
  }
}
