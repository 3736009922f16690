import * as vscode from 'vscode';
import { ingredientId, merged, without } from '../../ingredients';
import type { Evidence, Input } from '../../protocol';
import { reportingErrors } from '../feedback';
import { inert } from '../inert';
import { inputOfUri, isFolder, nameOf } from '../editorInputs';
import { TimelineTab, type TimelineHost } from './timelineTab';
import type { StoredTimeline, TimelineStore } from './timelineStore';

/** One file opens in a custom editor. Anything else opens in a plain panel. */
const EDITOR_TYPE = 'receiptInspector.timeline';
const PANEL_TYPE = 'receiptInspector.combinedTimeline';
const PASSING_ID = 'passing';

/** Opens timelines, knows those that are open, and keeps each in step with what is stored of it. */
export class Timelines
  implements vscode.CustomReadonlyEditorProvider, vscode.WebviewPanelSerializer, vscode.Disposable
{
  /** Each with its file, if it is a custom editor. The workbench remembers that, and the store holds the rest. */
  private readonly opened = new Map<TimelineTab, Input | undefined>();
  /** Rows to select in editors that the workbench has yet to create, by URI. */
  private readonly wantedRows = new Map<string, string>();
  private watcher?: vscode.Disposable;
  private readonly registrations = [
    vscode.window.registerCustomEditorProvider(EDITOR_TYPE, this),
    vscode.window.registerWebviewPanelSerializer(PANEL_TYPE, this),
    vscode.workspace.onWillRenameFiles(({ files }) => this.followRenames(files)),
  ];

  constructor(
    private readonly host: TimelineHost,
    private readonly store: TimelineStore,
  ) {}

  get active(): TimelineTab | undefined {
    return this.all.find(({ panel }) => panel.active);
  }

  withSession(id: number): TimelineTab | undefined {
    return this.all.find(({ session }) => session.id === id);
  }

  /** The timeline holds all of `evidence`, and whatever the user added when the same evidence was last open. */
  async open(evidence: Evidence, { title, row }: { title?: string; row?: string } = {}): Promise<void> {
    const sole = soleFileOf(evidence);
    const file = sole && !(await isFolder(sole)) ? sole : undefined;
    const id = this.store.idOf(file?.toString() ?? evidence);
    if (!file) this.store.edit(id, (stored) => merged(merged({ inputs: [] }, evidence), stored), title);
    const existing = this.all.find((timeline) => timeline.id === id);
    if (existing) {
      existing.show(row);
      await this.follow(id);
    } else if (file) {
      if (row !== undefined) this.wantedRows.set(file.toString(), row);
      await vscode.commands.executeCommand('vscode.openWith', file, EDITOR_TYPE, { preview: false });
    } else {
      const name = titleOf(this.store.read(id));
      this.attach(vscode.window.createWebviewPanel(PANEL_TYPE, name, vscode.ViewColumn.Active), id, { row });
    }
  }

  /** Shows evidence in the one tab that is never stored, in place of what that tab held. */
  showPassing(title: string, evidence: Evidence, row?: string): void {
    const before = this.all.find(({ id }) => id === PASSING_ID)?.panel;
    const panel = vscode.window.createWebviewPanel(PANEL_TYPE, title, before?.viewColumn ?? vscode.ViewColumn.Active);
    const timeline = new TimelineTab(this.host, panel, PASSING_ID, evidence);
    this.opened.set(timeline, undefined);
    panel.onDidDispose(() => this.opened.delete(timeline));
    before?.dispose();
    timeline.show(row);
  }

  /** An editor cannot outlast its own file, so without that the rest moves to a tab of its own. */
  async remove(timeline: TimelineTab, ingredient: string): Promise<void> {
    const ownFile = this.opened.get(timeline);
    if (!ownFile || ingredientId('inputs', ownFile) !== ingredient) return timeline.session.remove(ingredient);
    await this.open(without(timeline.session.evidence, ingredient));
    timeline.panel.dispose();
  }

  openCustomDocument(uri: vscode.Uri): vscode.CustomDocument {
    return { uri, dispose: () => undefined };
  }

  async resolveCustomEditor({ uri }: vscode.CustomDocument, panel: vscode.WebviewPanel): Promise<void> {
    const row = this.wantedRows.get(uri.toString());
    this.wantedRows.delete(uri.toString());
    let isClosed = false;
    panel.onDidDispose(() => (isClosed = true));
    const input = await inputOfUri(uri);
    if (!isClosed) this.attach(panel, this.store.idOf(uri.toString()), { row, ownFile: input });
  }

  /** After a reload or a restart. `state` is what the page saved. */
  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state?: { timeline?: string }): Promise<void> {
    if (state?.timeline === PASSING_ID) panel.dispose();
    else this.attach(panel, state?.timeline ?? this.store.idOf(panel.title), {});
  }

  dispose(): void {
    // The tabs that close with the window will be back.
    this.opened.clear();
    this.watcher?.dispose();
    for (const registration of this.registrations) registration.dispose();
  }

  get all(): TimelineTab[] {
    return [...this.opened.keys()];
  }

  private attach(panel: vscode.WebviewPanel, id: string, { row, ownFile }: { row?: string; ownFile?: Input }): void {
    const evidence = evidenceOf(this.store.read(id), ownFile);
    const timeline = new TimelineTab(this.host, panel, id, evidence, (change) => {
      this.store.edit(id, change);
      return this.follow(id);
    });
    this.opened.set(timeline, ownFile);
    this.watcher ??= this.watchOtherWindows();
    panel.onDidDispose(() => {
      const isLast = this.opened.delete(timeline) && !this.all.some((other) => other.id === id);
      // Text that is in no file may be a secret, and is kept no longer than its tab.
      if (isLast && !ownFile && holdsText(evidence)) this.store.forget(id);
    });
    if (row !== undefined) timeline.show(row);
  }

  private async follow(id: string): Promise<void> {
    const stored = this.store.read(id);
    const changes = [...this.opened].map(async ([timeline, ownFile]) => {
      if (timeline.id !== id) return;
      if (!ownFile) timeline.panel.title = titleOf(stored);
      await timeline.session.change(evidenceOf(stored, ownFile));
    });
    await Promise.all(changes);
  }

  private watchOtherWindows(): vscode.Disposable {
    const pattern = new vscode.RelativePattern(vscode.Uri.file(this.store.folder), '*.json');
    const watcher = vscode.workspace.createFileSystemWatcher(pattern);
    const changed = ({ path }: vscode.Uri): void => {
      const id = this.all.find((timeline) => path.endsWith(`/${timeline.id}.json`))?.id;
      if (id) void reportingErrors(() => this.follow(id));
    };
    watcher.onDidCreate(changed);
    watcher.onDidChange(changed);
    return watcher;
  }

  /** The workbench reopens a renamed file's editor under its new URI, which must not leave its heads behind. */
  private followRenames(renames: vscode.FileWillRenameEvent['files']): void {
    const editors = vscode.window.tabGroups.all.flatMap(({ tabs }) =>
      tabs.flatMap(({ input }) => (input instanceof vscode.TabInputCustom ? input.uri.toString() : [])),
    );
    for (const { oldUri, newUri } of renames) {
      const [from, to] = [oldUri.toString(), newUri.toString()];
      for (const uri of editors.filter((editor) => `${editor}/`.startsWith(`${from}/`))) {
        const { evidence } = this.store.read(this.store.idOf(uri));
        this.store.edit(this.store.idOf(to + uri.slice(from.length)), (stored) => merged(stored, evidence));
      }
    }
  }
}

function evidenceOf({ evidence }: StoredTimeline, ownFile?: Input): Evidence {
  const whole = merged({ inputs: ownFile ? [ownFile] : [] }, evidence);
  // A tab always has something in it, so an empty one has lost what was stored.
  return whole.inputs.length === 0 && whole.pasted === undefined ? { ...whole, isLost: true } : whole;
}

function holdsText({ inputs, pasted }: Evidence): boolean {
  return pasted !== undefined || inputs.some((input) => 'text' in input);
}

function soleFileOf({ inputs: [first, ...others], ...rest }: Evidence): vscode.Uri | undefined {
  if (others.length > 0 || Object.values(rest).some(Boolean)) return undefined;
  return first && 'path' in first ? vscode.Uri.file(first.path) : undefined;
}

function titleOf({ title, evidence: { inputs, responses } }: StoredTimeline): string {
  const [first, ...others] = inputs;
  const name = first ? nameOf(first) : 'Timeline';
  const more = (others.length > 0 ? ` and ${others.length} more` : '') + (responses ? ' with responses' : '');
  return inert(title ?? name + more, 80);
}
