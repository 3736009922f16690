import * as vscode from 'vscode';
import { formatCount, plural } from '../../core/text/visible';
import type { PolicyLenses, RuleLens } from '../../protocol';
import type { Engine } from '../engineThread';
import { signalOf } from '../feedback';
import { inert } from '../inert';
import type { Services } from '../services';
import { rangeOf } from '../text/range';
import { draftOf } from './draftOf';

const TOP = new vscode.Range(0, 0, 0, 0);

/** Over each rule, the calls that it stopped. At the top, whether this is the recorded policy, and Replay. */
export class RuleLenses implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<void>();
  private readonly registration: vscode.Disposable;

  readonly onDidChangeCodeLenses = this.changes.event;

  constructor(
    private readonly engine: Engine,
    pattern: string,
  ) {
    // A JSON policy can have any name.
    const documents = [{ pattern }, { language: 'json' }].map((filter) => ({ ...filter, scheme: 'file' }));
    this.registration = vscode.languages.registerCodeLensProvider(documents, this);
  }

  refresh(): void {
    this.changes.fire();
  }

  async provideCodeLenses({ uri }: vscode.TextDocument, token: vscode.CancellationToken): Promise<vscode.CodeLens[]> {
    const found = await this.engine
      .call('policyLenses', draftOf(uri), { signal: signalOf(token) })
      .catch(() => undefined);
    if (!found) return [];
    const replay = {
      title: `Replay ${plural(found.related, 'recorded call')}`,
      command: 'receiptInspector.replayPolicy',
      arguments: [uri],
    };
    return [
      new vscode.CodeLens(TOP, { title: standingOf(found), command: '' }),
      ...(found.canReplay ? [new vscode.CodeLens(TOP, replay)] : []),
      ...found.rules.map(lensOver),
    ];
  }

  dispose(): void {
    this.registration.dispose();
    this.changes.dispose();
  }
}

function standingOf({ decided, related }: PolicyLenses): string {
  if (decided === 0) return 'Differs from the policy that the open receipts name';
  const part = decided < related ? `${formatCount(decided)} of ` : '';
  return `Has the digest named by ${part}${plural(related, 'open receipt')}`;
}

function lensOver(lens: RuleLens): vscode.CodeLens {
  const { count } = lens;
  const command =
    count === 0
      ? { title: 'Stopped no calls', command: '' }
      : { title: `Stopped ${plural(count, 'call')}`, command: 'receiptInspector.showStoppedCalls', arguments: [lens] };
  return new vscode.CodeLens(rangeOf(lens.range), command);
}

export async function showStoppedCalls({ timelines }: Services, { stops, filter }: RuleLens): Promise<void> {
  const items = stops.flatMap(({ session, count, row }) => {
    const timeline = timelines.withSession(session);
    return timeline ? { label: inert(timeline.panel.title), description: plural(count, 'call'), timeline, row } : [];
  });
  const chosen =
    items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Calls That This Rule Stopped' }) : items[0];
  chosen?.timeline.show(chosen.row, { rule: filter });
}
