import * as vscode from 'vscode';
import { perform } from './commands/actions';
import { registerCommands } from './commands/register';
import { samplePath } from './commands/sample';
import { verifyRow } from './commands/verifyResponse';
import { registerDenials } from './denials/registerDenials';
import { Engine } from './engineThread';
import { PolicyEditing } from './policies/policyEditing';
import type { Services } from './services';
import { Annotator } from './text/annotator';
import { ReadOnlyDocuments } from './text/readOnlyDocuments';
import { MatchPanel } from './views/matchPanel';
import { Timelines } from './views/timelines';
import { TimelineStore } from './views/timelineStore';

export function activate({ extensionUri, globalStorageUri, subscriptions }: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Receipt Inspector', { log: true });
  const engine = new Engine(
    vscode.Uri.joinPath(extensionUri, 'dist', 'engine.js').fsPath,
    { trustFolder: vscode.Uri.joinPath(globalStorageUri, 'trust').fsPath },
    log,
  );
  const documents = new ReadOnlyDocuments();
  const store = new TimelineStore(
    vscode.Uri.joinPath(globalStorageUri, 'timelines').fsPath,
    samplePath({ extensionUri }),
  );
  const timelines: Timelines = new Timelines(
    {
      extensionUri,
      engine,
      documents,
      perform: (action, timeline) => perform(services, action, timeline),
      verifyRow: (timeline, row) => verifyRow(services, timeline, row),
      remove: (timeline, ingredient) => timelines.remove(timeline, ingredient),
    },
    store,
  );
  const matchPanel: MatchPanel = new MatchPanel({
    extensionUri,
    engine,
    documents,
    timelines,
    perform: (action, session) => perform(services, action, session && { session }),
  });
  const services: Services = { extensionUri, engine, documents, timelines, matchPanel };

  subscriptions.push(
    ...registerCommands(services, log),
    ...registerDenials(services),
    new Annotator(engine),
    new PolicyEditing(services),
    matchPanel,
    timelines,
    documents,
    engine,
    log,
  );
}
