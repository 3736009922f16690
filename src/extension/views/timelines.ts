import * as vscode from 'vscode';
import type { Evidence } from '../../protocol';
import { inert } from '../inert';
import { inputOfUri, isFolder, nameOf } from '../inputs';
import { Timeline, type TimelineHost } from './timeline';

/** One file opens in a custom editor, which survives a reload. Anything else opens in a plain panel. */
const EDITOR_TYPE = 'receiptInspector.timeline';
const PANEL_TYPE = 'receiptInspector.combinedTimeline';

/** Opens timelines, and knows those that are open. */
export class Timelines implements vscode.CustomReadonlyEditorProvider, vscode.Disposable {
  /** Each with the evidence that it was opened on, as a key. */
  private readonly opened = new Map<Timeline, string>();
  /** Rows to select in editors that the workbench has yet to create, by URI. */
  private readonly wantedRows = new Map<string, string>();
  private readonly registration = vscode.window.registerCustomEditorProvider(EDITOR_TYPE, this);

  constructor(private readonly host: TimelineHost) {}

  get active(): Timeline | undefined {
    return this.all.find(({ panel }) => panel.active);
  }

  async open(evidence: Evidence, options: { title?: string; row?: string } = {}): Promise<void> {
    const { title = titleOf(evidence), row } = options;
    const key = keyOf(evidence);
    const existing = this.all.find((timeline) => this.opened.get(timeline) === key);
    if (existing) return existing.show(row);

    const file = soleFileOf(evidence);
    if (file && !(await isFolder(file))) {
      if (row !== undefined) this.wantedRows.set(file.toString(), row);
      await vscode.commands.executeCommand('vscode.openWith', file, EDITOR_TYPE, { preview: false });
    } else {
      const panel = vscode.window.createWebviewPanel(PANEL_TYPE, inert(title, 80), vscode.ViewColumn.Active);
      this.attach(panel, evidence, row);
    }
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
    if (!isClosed) this.attach(panel, { inputs: [input] }, row);
  }

  dispose(): void {
    this.registration.dispose();
  }

  private get all(): Timeline[] {
    return [...this.opened.keys()];
  }

  private attach(panel: vscode.WebviewPanel, evidence: Evidence, row?: string): void {
    const timeline = new Timeline(this.host, panel, evidence);
    this.opened.set(timeline, keyOf(evidence));
    panel.onDidDispose(() => this.opened.delete(timeline));
    if (row !== undefined) timeline.show(row);
  }
}

function keyOf({ inputs, responses, pasted, heads }: Evidence): string {
  return JSON.stringify([inputs, responses, pasted, heads]);
}

function soleFileOf({ inputs: [first, ...others], responses, pasted, heads }: Evidence): vscode.Uri | undefined {
  if (others.length > 0 || responses || pasted || heads) return undefined;
  return first && 'path' in first ? vscode.Uri.file(first.path) : undefined;
}

function titleOf({ inputs: [first, ...others], responses }: Evidence): string {
  const name = first ? nameOf(first) : 'Timeline';
  return name + (others.length > 0 ? ` and ${others.length} more` : '') + (responses ? ' with responses' : '');
}
