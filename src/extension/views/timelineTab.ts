import * as vscode from 'vscode';
import type { Handlers } from '../../peer';
import type { Action, Evidence, HostApi, Overview, Place, Query, Viewing } from '../../protocol';
import { followEditors } from '../editedInputs';
import type { Engine } from '../engineThread';
import { reportingErrors } from '../feedback';
import { goToRule } from '../policies/goToRule';
import { SessionHandle, type Keeper } from '../sessionHandle';
import { rangeOf } from '../text/range';
import type { ReadOnlyDocuments } from '../text/readOnlyDocuments';
import { PanelPage } from './panelPage';

export interface TimelineHost {
  extensionUri: vscode.Uri;
  engine: Engine;
  documents: ReadOnlyDocuments;
  perform(action: Action, timeline: TimelineTab): Promise<void>;
  verifyRow(timeline: TimelineTab, row: string): Promise<void>;
  remove(timeline: TimelineTab, ingredient: string): Promise<void>;
}

/** Relays between one page and one session, which lasts as long as the panel. */
export class TimelineTab {
  readonly session: SessionHandle;
  viewing?: Viewing;
  selectedRow?: string;
  private readonly page: PanelPage;
  private wantedRow?: string;
  private wantedQuery?: Query;
  private drawn?: { listener: object; overview: Overview };

  constructor(
    private readonly host: TimelineHost,
    readonly panel: vscode.WebviewPanel,
    /** Its name in the store. The page saves it, and the workbench hands it back after a reload. */
    readonly id: string,
    evidence: Evidence,
    keep?: Keeper,
  ) {
    this.session = new SessionHandle(host.engine, evidence, () => this.draw(), keep);
    this.page = new PanelPage(panel, host.extensionUri, this.handlers(), () => this.draw());
    const held = vscode.Disposable.from(this.session, followEditors(this.session));
    panel.onDidDispose(() => held.dispose());
    void this.session.open();
  }

  /** The selection waits until the page is ready and the row has been read. */
  show(row?: string, query?: Query): void {
    this.wantedRow = row;
    this.wantedQuery = query;
    this.panel.reveal();
    this.draw();
  }

  private draw(): void {
    const { listener } = this.page;
    const { overview } = this.session;
    if (!listener) return;
    if (this.drawn?.listener !== listener || this.drawn.overview !== overview) {
      this.drawn = { listener, overview };
      listener.tell('showTimeline', { overview, timeline: this.id });
    }
    // If the page reloads in between, the row is still wanted and the next drawing tries again.
    this.selectWantedRow().catch(() => undefined);
  }

  private async selectWantedRow(): Promise<void> {
    const { wantedRow: row, session } = this;
    if (row === undefined || !session.isLive) return;
    const isComplete = session.overview.state !== 'working';
    if (await this.host.engine.call('locate', { session: session.id, query: {}, row })) {
      const { listener } = this.page;
      if (!listener || this.wantedRow !== row) return;
      await listener.call('select', { row, query: this.wantedQuery });
    } else if (!isComplete) return;
    if (this.wantedRow === row) this.wantedRow = undefined;
  }

  private handlers(): Partial<Handlers<HostApi>> {
    const { host, session } = this;
    const { call } = host.engine;
    const inSession = <Request>(request: Request) => ({ ...request, session: session.id });
    return {
      rows: (request, options) =>
        session.isLive ? call('rows', inSession(request), options) : { total: 0, start: 0, rows: [] },
      detail: (request, options) => (session.isLive ? call('detail', inSession(request), options) : undefined),
      locate: (request, options) => (session.isLive ? call('locate', inSession(request), options) : undefined),
      audit: (_, options) => (session.isLive ? call('audit', inSession({}), options) : undefined),
      viewing: (viewing) => void (this.viewing = viewing),
      act: ({ action }) => reportingErrors(() => host.perform(action, this)),
      removeIngredient: ({ id }) => reportingErrors(() => host.remove(this, id)),
      reveal: ({ place }) => reportingErrors(() => this.revealSource(place)),
      verifyResponse: ({ row }) => reportingErrors(() => host.verifyRow(this, row)),
      noteSelection: ({ row }) => void (this.selectedRow = row),
      unclaimedFiles: (request, options) => call('unclaimedFiles', inSession(request), options),
      openResponseFile: (request) =>
        reportingErrors(async () =>
          host.documents.show(await call('responseFile', inSession(request)), { viewColumn: vscode.ViewColumn.Beside }),
        ),
      goToRule: (request) =>
        reportingErrors(async () => goToRule(host.documents, await call('ruleSource', inSession(request)))),
      copyMarkdown: ({ row }) => reportingErrors(() => this.copyMarkdown(row)),
    };
  }

  private async revealSource(place: Place): Promise<void> {
    const source = await this.host.engine.call('source', { session: this.session.id, place });
    await this.host.documents.show(source, { selection: rangeOf(source.range), viewColumn: vscode.ViewColumn.Beside });
  }

  private async copyMarkdown(row: string): Promise<void> {
    await vscode.env.clipboard.writeText(await this.host.engine.call('markdown', { session: this.session.id, row }));
    vscode.window.setStatusBarMessage('Copied as Markdown', 3000);
  }
}
