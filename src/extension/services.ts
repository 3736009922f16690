import type { Uri } from 'vscode';
import type { Engine } from './engineThread';
import type { ReadOnlyDocuments } from './text/readOnlyDocuments';
import type { MatchPanel } from './views/matchPanel';
import type { Timelines } from './views/timelines';

/** What commands work with. */
export interface Services {
  extensionUri: Uri;
  engine: Engine;
  documents: ReadOnlyDocuments;
  timelines: Timelines;
  matchPanel: MatchPanel;
}
