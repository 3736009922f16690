// Everything about policies in the editor. It sleeps until a timeline holds calls that a policy decided.
import * as vscode from 'vscode';
import type { RuleLens } from '../../protocol';
import { reportingErrors } from '../feedback';
import type { Services } from '../services';
import { ReplayView } from './replayView';
import { RuleLenses, showStoppedCalls } from './ruleLenses';

const WORKSPACE_POLICIES = 1000;
const SETTLE_MS = 100;

export class PolicyEditing implements vscode.Disposable {
  private readonly disposables: vscode.Disposable[];
  private readonly replay: ReplayView;
  private lenses?: RuleLenses;
  private engineKnowsWorkspace = false;
  private searching?: NodeJS.Timeout;

  constructor(private readonly services: Services) {
    const { engine } = services;
    this.replay = new ReplayView(services);
    const command = (name: string, run: (...parameters: never[]) => unknown): vscode.Disposable =>
      vscode.commands.registerCommand(`receiptInspector.${name}`, (...parameters: never[]) =>
        reportingErrors(() => run(...parameters)),
      );
    this.disposables = [
      this.replay,
      engine.onDecidedCallsChanged(({ fileNames }) => this.wake(`**/{${fileNames.join()}}`)),
      engine.onCrash(() => (this.engineKnowsWorkspace = false)),
      command('replayPolicy', (uri?: vscode.Uri) =>
        this.replay.start(uri ?? vscode.window.activeTextEditor?.document.uri),
      ),
      command('showStoppedCalls', (lens: RuleLens) => showStoppedCalls(services, lens)),
      command('showReplayedCall', this.replay.showCall),
      command('goToReplayedRule', this.replay.goToRule),
    ];
  }

  dispose(): void {
    clearTimeout(this.searching);
    for (const disposable of this.disposables) disposable.dispose();
  }

  private wake(pattern: string): void {
    this.lenses ??= this.watch(pattern);
    if (!this.engineKnowsWorkspace) this.search(pattern, 0);
    this.lenses.refresh();
    this.replay.refresh();
  }

  private watch(pattern: string): RuleLenses {
    const { workspace, languages } = vscode;
    const lenses = new RuleLenses(this.services.engine, pattern);
    const watcher = workspace.createFileSystemWatcher(pattern);
    const search = (): void => this.search(pattern, SETTLE_MS);
    this.disposables.push(
      lenses,
      watcher,
      watcher.onDidCreate(search),
      watcher.onDidChange(search),
      watcher.onDidDelete(search),
      workspace.onDidChangeWorkspaceFolders(search),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length > 0 && languages.match({ scheme: 'file', pattern }, document))
          this.replay.follow(document.uri);
      }),
      // Closing an editor drops its unsaved text.
      workspace.onDidCloseTextDocument((document) => languages.match({ pattern }, document) && this.replay.refresh()),
    );
    return lenses;
  }

  private search(pattern: string, pause: number): void {
    this.engineKnowsWorkspace = true;
    clearTimeout(this.searching);
    this.searching = setTimeout(() => {
      void reportingErrors(async () => {
        const found = await vscode.workspace.findFiles(pattern, '**/node_modules/**', WORKSPACE_POLICIES);
        const paths = found.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath);
        this.services.engine.tell('workspacePolicies', { paths: paths.sort() });
      });
    }, pause);
  }
}
