import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { formatCount, plural } from '../../core/text/visible';
import { KEPT_DENIALS, type DenialLine, type DenialNews } from '../../engine/denialProtocol';
import { inert, inertMarkdown } from '../inert';

const REVEAL_TRIES = 10;
const REVEAL_PAUSE_MS = 200;

export interface ListedDenial extends DenialLine {
  /** When it arrived. */
  time: number;
  /** The debug session that printed it. */
  printedBy?: string;
}

/** The list of denials and their count in the status bar. It holds them in memory, and nowhere else. */
export class DenialsView implements vscode.TreeDataProvider<string>, vscode.Disposable {
  /** Oldest first. */
  private readonly denials = new Map<string, ListedDenial>();
  private total = 0;
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  private readonly tree = vscode.window.createTreeView('receiptInspector.denials', { treeDataProvider: this });
  private readonly count = vscode.window.createStatusBarItem('denials', vscode.StatusBarAlignment.Left);

  constructor() {
    this.count.name = 'Denials';
    this.count.command = 'receiptInspector.showLatestDenial';
  }

  get latest(): ListedDenial | undefined {
    return [...this.denials.values()].at(-1);
  }

  find(id: string): ListedDenial | undefined {
    return this.denials.get(id);
  }

  add({ added, lines }: DenialNews, { name, time }: { name?: string; time: number }): void {
    if (lines.length === 0) return;
    this.total += added;
    for (const line of lines) {
      const known = this.denials.get(line.id);
      const [inLog, printedBy] = [line.inLog ?? known?.inLog, known?.printedBy ?? name];
      this.denials.set(line.id, { ...line, inLog, printedBy, time: known?.time ?? time });
    }
    for (const id of this.denials.keys()) if (this.denials.size > KEPT_DENIALS) this.denials.delete(id);
    this.draw();
  }

  clear(): void {
    this.denials.clear();
    this.total = 0;
    this.draw();
  }

  /** The workbench refuses to select a row while it redraws the list, and nothing tells when it is done. */
  async reveal({ id }: ListedDenial): Promise<void> {
    for (let tries = 0; tries < REVEAL_TRIES && this.denials.has(id); tries++) {
      try {
        return await this.tree.reveal(id);
      } catch {
        await delay(REVEAL_PAUSE_MS);
      }
    }
  }

  getChildren(parent?: string): string[] {
    return parent ? [] : [...this.denials.keys()].reverse();
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(id: string): vscode.TreeItem {
    const denial = this.denials.get(id);
    if (!denial) return { id, label: '' };
    const { title, outcome, reason, flag } = denial;
    const isHeld = outcome === 'awaiting-approval';
    const color = new vscode.ThemeColor(isHeld || flag ? 'list.warningForeground' : 'list.errorForeground');
    const description = inert([flag && `[${flag}]`, reason ?? outcome].filter(Boolean).join(' '));
    return {
      id,
      label: inert(title),
      description,
      iconPath: new vscode.ThemeIcon(isHeld ? 'watch' : 'circle-slash', color),
      accessibilityInformation: { label: [title, outcome, description].filter(Boolean).join(', ') },
      command: { command: 'receiptInspector.openDenial', title: 'Explain Denial', arguments: [id] },
    };
  }

  resolveTreeItem(item: vscode.TreeItem, id: string): vscode.TreeItem {
    const denial = this.denials.get(id);
    if (!denial) return item;
    const { title, outcome, reason, flag, time, printedBy, inLog } = denial;
    const places = [printedBy && `printed by ${printedBy}`, inLog && `added to ${inLog.name}`].filter(Boolean);
    const arrival = `At ${new Date(time).toLocaleTimeString()}, ${places.join(' and ')}.`;
    const lines = [outcome ? `${title}: ${outcome}` : title, reason, flag, arrival, 'Click to see what backs this.'];
    return { ...item, tooltip: new vscode.MarkdownString(inertMarkdown(lines.filter(Boolean).join('\n'))) };
  }

  dispose(): void {
    for (const part of [this.tree, this.count, this.changes]) part.dispose();
  }

  private draw(): void {
    const { total, denials, count, tree } = this;
    const denied = plural(total, 'denial');
    count.text = `$(circle-slash) ${denied}`;
    count.tooltip = 'Explain the latest denial, and list the others';
    count.accessibilityInformation = { label: denied };
    if (total > 0) count.show();
    else count.hide();
    tree.description = total > denials.size ? `latest ${denials.size} of ${formatCount(total)}` : undefined;
    this.changes.fire(undefined);
  }
}
