import * as vscode from 'vscode';
import { Peer, type Handlers } from '../../peer';
import type { HostApi, WebviewApi } from '../../protocol';
import { pageHtml } from './pageHtml';

type PagePeer = Peer<WebviewApi, HostApi>;

/** The page in a panel. Hiding the panel destroys the page, so every load starts a new conversation. */
export class PanelPage {
  private peer?: PagePeer;

  /** `draw` sends the page all that it should show. A request without a handler gets an error. */
  constructor(
    private readonly panel: vscode.WebviewPanel,
    extensionUri: vscode.Uri,
    private readonly handlers: Partial<Handlers<HostApi>>,
    private readonly draw: () => void,
  ) {
    const { webview } = panel;
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    const listeners = [
      webview.onDidReceiveMessage((message: unknown) => this.receive(message)),
      panel.onDidChangeViewState(draw),
    ];
    panel.onDidDispose(() => {
      this.hangUp();
      for (const listener of listeners) listener.dispose();
    });
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    webview.html = pageHtml({ origin: webview.cspSource, script: asset('webview.js'), style: asset('webview.css') });
  }

  /** Undefined while there is no page to hear. `draw` runs when there is one again. */
  get listener(): PagePeer | undefined {
    return this.peer && this.panel.visible ? this.peer : undefined;
  }

  private receive(message: unknown): void {
    if (typeof message !== 'object' || message === null) return;
    if ('method' in message && message.method === 'ready') {
      this.hangUp();
      const handlers = { ...this.handlers, ready: this.draw } as Handlers<HostApi>;
      this.peer = new Peer((reply) => void this.panel.webview.postMessage(reply), handlers);
    }
    this.peer?.receive(message);
  }

  private hangUp(): void {
    this.peer?.close(new vscode.CancellationError());
    this.peer = undefined;
  }
}
