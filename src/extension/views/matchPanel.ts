import * as vscode from 'vscode';
import type { Action, MatchState } from '../../protocol';
import type { Comparison } from '../comparison';
import { unsavedDocumentOf } from '../editedInputs';
import type { Engine } from '../engineThread';
import { reportingErrors, withProgress } from '../feedback';
import { inert } from '../inert';
import { nameOf } from '../editorInputs';
import type { SessionHandle } from '../sessionHandle';
import type { ReadOnlyDocuments } from '../text/readOnlyDocuments';
import { PanelPage } from './panelPage';
import type { Timelines } from './timelines';

const PANEL_TYPE = 'receiptInspector.match';
export const FIRST_RECEIPTS = 20;
const MORE_RECEIPTS = 400;
/** Changes that come within this time, such as keystrokes, are answered together. */
const SETTLE_MS = 100;
/** An answer that takes longer than this to replace is taken off the screen meanwhile. */
const QUIET_MS = 300;

interface MatchHost {
  extensionUri: vscode.Uri;
  engine: Engine;
  documents: ReadOnlyDocuments;
  timelines: Timelines;
  perform(action: Action, session?: SessionHandle): Promise<void>;
}

/** The one panel that shows the latest comparison of a response with receipts, and keeps it true of the files. */
export class MatchPanel implements vscode.Disposable {
  private view?: { panel: vscode.WebviewPanel; page: PanelPage };
  private comparison?: Comparison;
  private shown?: MatchState;
  private limit = FIRST_RECEIPTS;
  private refreshing?: AbortController;
  private settling?: NodeJS.Timeout;
  private outdating?: NodeJS.Timeout;

  constructor(private readonly host: MatchHost) {}

  /** The comparison is the panel's from now on. */
  show(comparison: Comparison, first: Awaited<ReturnType<Comparison['run']>>): void {
    this.letGo();
    this.comparison = comparison;
    comparison.onChange = () => this.follow();
    const { panel } = (this.view ??= this.createView());
    panel.title = inert(`Response: ${nameOf(comparison.response)}`, 80);
    panel.reveal();
    this.draw(stateOf(first));
    // Something may have changed while the first answer was on its way. If nothing did, nothing is read again.
    this.follow();
  }

  dispose(): void {
    this.view?.panel.dispose();
  }

  private createView(): { panel: vscode.WebviewPanel; page: PanelPage } {
    const column = vscode.window.tabGroups.activeTabGroup.activeTab ? vscode.ViewColumn.Beside : vscode.ViewColumn.One;
    const panel = vscode.window.createWebviewPanel(PANEL_TYPE, 'Response', column);
    panel.onDidDispose(() => {
      this.letGo();
      this.view = undefined;
    });
    const page = new PanelPage(
      panel,
      this.host.extensionUri,
      {
        act: ({ action }) => reportingErrors(() => this.act(action)),
        openCanonicalForm: () => reportingErrors(() => this.openCanonicalForm()),
        openResponse: () => reportingErrors(() => this.openResponse()),
        openReceipt: ({ body, row }) => reportingErrors(() => this.openReceipt(body, row)),
        showMoreReceipts: () => {
          this.limit += MORE_RECEIPTS;
          return this.refresh();
        },
      },
      () => this.draw(),
    );
    return { panel, page };
  }

  private letGo(): void {
    this.refreshing?.abort();
    clearTimeout(this.settling);
    clearTimeout(this.outdating);
    this.comparison?.dispose();
    this.comparison = this.shown = this.settling = this.outdating = undefined;
    this.limit = FIRST_RECEIPTS;
  }

  private draw(state = this.shown): void {
    this.shown = state;
    if (state) this.view?.page.listener?.tell('showMatch', { match: state });
  }

  private follow(): void {
    this.settling ??= setTimeout(() => {
      this.settling = undefined;
      void this.refresh();
    }, SETTLE_MS);
  }

  /** Never rejects: a failure takes the place of the answer. */
  private async refresh(isAfresh = false): Promise<void> {
    const { comparison } = this;
    if (!comparison) return;
    this.refreshing?.abort();
    const { signal } = (this.refreshing = new AbortController());
    const showWork = (): void => this.draw({ state: 'working', text: 'Checking again…' });
    if (isAfresh) showWork();
    this.outdating ??= setTimeout(showWork, QUIET_MS);
    const state = await comparison
      .run(this.limit, { signal }, isAfresh)
      .then(stateOf, (error: Error): MatchState => ({ state: 'failed', text: error.message }));
    if (signal.aborted) return;
    clearTimeout(this.outdating);
    this.outdating = undefined;
    this.draw(state);
  }

  private act(action: Action): Promise<void> {
    if (action === 'verifyAgain') return this.refresh(true);
    const body = this.shown?.state === 'done' ? this.shown.answer.receipts.shown[0]?.body : undefined;
    return this.host.perform(action, this.comparison?.compared[body ?? 0]);
  }

  private async openCanonicalForm(): Promise<void> {
    if (!this.comparison) return;
    const response = this.comparison.currentResponse();
    const text = await withProgress('Writing the canonical form', (options) =>
      this.host.engine.call('canonicalForm', { response }, options),
    );
    if (text === undefined) throw new Error('This response has no canonical form. Only its bytes can be hashed.');
    await this.host.documents.show({ name: `${nameOf(response).replace(/\.json$/, '')}.canonical.json`, text });
  }

  private async openResponse(): Promise<void> {
    if (!this.comparison) return;
    const response = this.comparison.currentResponse();
    const editor = 'path' in response ? undefined : response.editor;
    if (editor)
      await vscode.window.showTextDocument(vscode.Uri.parse(editor.uri), { viewColumn: vscode.ViewColumn.One });
    else await this.host.documents.show(response, { viewColumn: vscode.ViewColumn.One });
  }

  private async openReceipt(body: number, row: string): Promise<void> {
    const session = this.comparison?.compared[body];
    if (!session) return;
    const timeline = this.host.timelines.all.find((open) => open.session === session);
    if (timeline) timeline.show(row);
    else await this.host.timelines.open(session.evidence, { row });
  }
}

function stateOf({ answer, response }: Awaited<ReturnType<Comparison['run']>>): MatchState {
  return { state: 'done', answer, isUnsaved: unsavedDocumentOf(response) !== undefined };
}
