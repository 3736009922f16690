import * as vscode from 'vscode';
import type { CallOptions } from '../../peer';
import type { Action, Input, MatchAnswer } from '../../protocol';
import type { Engine } from '../engine';
import { reportingErrors, withProgress } from '../feedback';
import { inert } from '../inert';
import { nameOf } from '../inputs';
import type { ReadOnlyDocuments } from '../text/readOnlyDocuments';
import { Page } from './page';
import type { Timelines } from './timelines';

const PANEL_TYPE = 'receiptInspector.match';

export interface Comparison {
  response: Input;
  /** Runs again whenever trust changes, since a receipt's verdict is part of the answer. */
  run(options: CallOptions): Promise<MatchAnswer>;
}

interface MatchHost {
  extensionUri: vscode.Uri;
  engine: Engine;
  documents: ReadOnlyDocuments;
  timelines: Timelines;
  perform(action: Action): Promise<void>;
}

/** The one panel that shows the latest comparison of a response with receipts. */
export class MatchPanel implements vscode.Disposable {
  private view?: { panel: vscode.WebviewPanel; page: Page };
  private shown?: { comparison: Comparison; answer: MatchAnswer };
  private refreshing?: AbortController;
  private readonly listener: vscode.Disposable;

  constructor(private readonly host: MatchHost) {
    this.listener = host.engine.onTrustChanged(() => reportingErrors(() => this.refresh()));
  }

  show(comparison: Comparison, answer: MatchAnswer): void {
    this.refreshing?.abort();
    this.shown = { comparison, answer };
    const { panel } = (this.view ??= this.createView());
    panel.title = inert(`Response: ${nameOf(comparison.response)}`, 80);
    panel.reveal();
    this.draw();
  }

  dispose(): void {
    this.listener.dispose();
    this.view?.panel.dispose();
  }

  private createView(): { panel: vscode.WebviewPanel; page: Page } {
    const { extensionUri, perform } = this.host;
    const column = vscode.window.tabGroups.activeTabGroup.activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    const panel = vscode.window.createWebviewPanel(PANEL_TYPE, 'Response', column);
    panel.onDidDispose(() => {
      this.refreshing?.abort();
      this.view = this.shown = undefined;
    });
    const page = new Page(
      panel,
      extensionUri,
      {
        act: ({ action }) => reportingErrors(() => perform(action)),
        openCanonicalForm: () => reportingErrors(() => this.openCanonicalForm()),
        openReceipt: ({ path, row }) => reportingErrors(() => this.openReceipt(path, row)),
      },
      () => this.draw(),
    );
    return { panel, page };
  }

  private draw(): void {
    if (this.shown) this.view?.page.listener?.tell('showMatch', { answer: this.shown.answer });
  }

  private async refresh(): Promise<void> {
    if (!this.shown) return;
    const { comparison } = this.shown;
    this.refreshing?.abort();
    const { signal } = (this.refreshing = new AbortController());
    try {
      const answer = await comparison.run({ signal });
      if (signal.aborted) return;
      this.shown = { comparison, answer };
      this.draw();
    } catch (error) {
      if (signal.aborted) return;
      // The old answer could be green under a key that is no longer trusted.
      this.view?.panel.dispose();
      throw error;
    }
  }

  private async openCanonicalForm(): Promise<void> {
    if (!this.shown) return;
    const { response } = this.shown.comparison;
    const text = await withProgress('Writing the canonical form', (options) =>
      this.host.engine.call('canonicalForm', { response }, options),
    );
    if (text === undefined) throw new Error('This response has no canonical form. Only its bytes can be hashed.');
    await this.host.documents.show({ name: `${nameOf(response).replace(/\.json$/, '')}.canonical.json`, text });
  }

  private async openReceipt(path: string, row: string): Promise<void> {
    if (!this.shown) return;
    const { answer } = this.shown;
    // The page may open only what the answer names.
    if (![...answer.receipts, ...answer.others].some((receipt) => receipt.path === path)) return;
    await this.host.timelines.open({ inputs: [{ path }] }, { row });
  }
}
