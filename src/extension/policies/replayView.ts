import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { capitalised, formatCount, plural } from '../../core/text/visible';
import type { ReplayAnswer, ReplayChange, ReplayRow } from '../../protocol';
import { inert } from '../inert';
import type { Services } from '../services';
import { rangeOf } from '../text/range';
import { draftOf } from './draftOf';

const VIEW = 'receiptInspector.replay';
const TYPING_PAUSE = 250;

/** None is green: a replay proves nothing. */
const ICONS: Record<ReplayChange, [icon: string, colour?: string]> = {
  'now-allowed': ['unlock', 'charts.blue'],
  'now-denied': ['circle-slash', 'list.errorForeground'],
  failing: ['warning', 'editorWarning.foreground'],
  unknown: ['question'],
};

type ReplayGroup = ReplayAnswer['groups'][number];
type ReplayNode = ReplayGroup | ReplayRow | { omitted: number };

/** The recorded calls that a policy, as it stands in the editor, would decide differently. */
export class ReplayView implements vscode.TreeDataProvider<ReplayNode>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  private view?: vscode.TreeView<ReplayNode>;
  private policy?: vscode.Uri;
  private groups: ReplayGroup[] = [];
  /** Probing an edited policy has its own turn, so that it cannot cancel the replay that is shown. */
  private readonly running = new Map<'shown' | 'probe', AbortController>();

  readonly onDidChangeTreeData = this.changes.event;

  constructor(private readonly services: Services) {}

  /** When the user asks for it. */
  async start(policy: vscode.Uri | undefined): Promise<void> {
    if (policy?.scheme !== 'file') throw new Error('Open a Cedar policy file first.');
    if (await this.run(policy, 0, false)) await this.reveal();
  }

  /** After an edit. The view opens by itself only once, and only for a policy that the open receipts name. */
  follow(edited: vscode.Uri): void {
    const isFirst = !this.view;
    const folderOf = (uri: vscode.Uri): string => vscode.Uri.joinPath(uri, '..').toString();
    const isShown = this.policy !== undefined && folderOf(this.policy) === folderOf(edited);
    this.run(isShown && this.policy ? this.policy : edited, TYPING_PAUSE, !isShown).then(
      (isDrawn) => (isDrawn && isFirst ? this.reveal() : undefined),
      (error: unknown) => this.drawFailure(error),
    );
  }

  refresh(): void {
    if (this.policy) this.run(this.policy, TYPING_PAUSE, false).catch((error: unknown) => this.drawFailure(error));
  }

  readonly showCall = ({ session, row }: ReplayRow): void => this.services.timelines.withSession(session)?.show(row);

  readonly goToRule = async ({ rule }: ReplayRow): Promise<void> => {
    if (rule) await this.services.documents.show({ path: rule.path }, { selection: rangeOf(rule.range) });
  };

  getChildren(node?: ReplayNode): ReplayNode[] {
    if (!node || !('rows' in node)) return node ? [] : this.groups;
    const omitted = node.count - node.rows.length;
    return omitted > 0 ? [...node.rows, { omitted }] : node.rows;
  }

  getTreeItem(node: ReplayNode): vscode.TreeItem {
    if ('omitted' in node) return { label: `and ${plural(node.omitted, 'more call')}` };
    if ('rows' in node) {
      const [icon, colour] = ICONS[node.change];
      const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
      return {
        id: node.change,
        label: node.title,
        description: formatCount(node.count),
        iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
        collapsibleState: node.change === 'unknown' ? Collapsed : Expanded,
      };
    }
    const { tool, glimpse, why, recorded, rule } = node;
    const history = `The record says that it was ${recorded === 'allow' ? 'allowed' : 'stopped'}.`;
    return {
      label: inert(glimpse ? `${tool}  ${glimpse}` : tool, 100),
      description: why && `· ${inert(why)}`,
      tooltip: [history, why && `${capitalised(inert(why))}.`].filter(Boolean).join(' Replayed: '),
      contextValue: rule && 'withRule',
      command: { title: 'Show Call', command: 'receiptInspector.showReplayedCall', arguments: [node] },
    };
  }

  dispose(): void {
    for (const controller of this.running.values()) controller.abort();
    this.view?.dispose();
    this.changes.dispose();
  }

  /** False if there is nothing to show, or a later run has taken its place. */
  private async run(policy: vscode.Uri, pause: number, ifRecorded: boolean): Promise<boolean> {
    const [turn, controller] = [ifRecorded ? 'probe' : 'shown', new AbortController()] as const;
    this.running.get(turn)?.abort();
    this.running.set(turn, controller);
    const { signal } = controller;
    try {
      await delay(pause, undefined, { signal });
      const answer = await this.services.engine.call('replay', { ...draftOf(policy), ifRecorded }, { signal });
      if (!answer) return false;
      this.policy = policy;
      this.draw(answer);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    }
  }

  private drawFailure(error: unknown): void {
    if (this.view)
      this.draw({ label: '', summary: error instanceof Error ? error.message : String(error), groups: [] });
  }

  private draw({ label, summary, groups }: ReplayAnswer): void {
    this.groups = groups;
    const view = (this.view ??= vscode.window.createTreeView(VIEW, { treeDataProvider: this }));
    const changed = groups.reduce((sum, { change, count }) => sum + (change.startsWith('now-') ? count : 0), 0);
    view.message = inert(`Replay${label && ` of ${label}`}, not signed. ${summary}`);
    view.badge =
      changed > 0 ? { value: changed, tooltip: `${plural(changed, 'call')} would be decided differently` } : undefined;
    this.changes.fire();
  }

  private async reveal(): Promise<void> {
    await vscode.commands.executeCommand('setContext', 'receiptInspector.hasReplay', true);
    await vscode.commands.executeCommand(`${VIEW}.open`, { preserveFocus: true });
  }
}
