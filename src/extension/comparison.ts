import * as vscode from 'vscode';
import type { CallOptions } from '../peer';
import type { Evidence, Input, MatchAnswer } from '../protocol';
import { asItIsNow, documentOf, followEditors, onDocumentChange } from './editedInputs';
import type { Engine } from './engineThread';
import { SessionHandle } from './sessionHandle';
import type { TimelineTab } from './views/timelineTab';

export interface ComparedWith {
  /** An open timeline, or evidence to verify for the comparison alone. */
  bodies: (TimelineTab | Evidence)[];
  /** A row of the first body. */
  row?: string;
  digest?: string;
}

/** One response and what it is compared with. It reports each change that may outdate an answer, until disposed. */
export class Comparison implements vscode.Disposable {
  onChange?: () => void;
  /** The sessions of the latest answer, in the order by which it names them. */
  compared: SessionHandle[] = [];
  private readonly sessions: SessionHandle[];
  private readonly ended = new AbortController();
  private readonly disposables: vscode.Disposable[] = [];
  private isWatching = false;

  constructor(
    private readonly engine: Engine,
    readonly response: Input,
    private readonly against: ComparedWith,
  ) {
    this.sessions = against.bodies.map((body, at) => ('session' in body ? this.borrow(body, at) : this.own(body)));
    const changed = (): void => this.onChange?.();
    this.disposables.push(
      // A session follows its files, the keys beside them and the trust store.
      engine.onOverview(({ session }) => this.sessions.some(({ id }) => id === session) && changed()),
      engine.onCrash(changed),
      onDocumentChange((uri) => uri === documentOf(response) && changed()),
    );
  }

  async run(limit: number, options: CallOptions, isAfresh = false): Promise<{ answer: MatchAnswer; response: Input }> {
    if (isAfresh) await Promise.all(this.sessions.map((session) => session.verifyAgain()));
    this.watchFile();
    const response = this.currentResponse();
    const { row, digest } = this.against;
    for (let sessions = [...this.sessions]; ;) {
      const against = { sessions: sessions.map(({ id }) => id), row, digest };
      try {
        const answer = await this.engine.call('match', { response, against, limit, isAfresh }, options);
        this.compared = sessions;
        return { answer, response };
      } catch (error) {
        // A body of evidence that has no verdict binds nothing, and its own headline says why.
        const lost = sessions.find(({ overview }) => overview.state === 'unreadable' || overview.state === 'cancelled');
        if (!lost || options.signal?.aborted) throw error;
        if (sessions.length === 1) throw new Error(lost.overview.headline, { cause: error });
        sessions = sessions.filter((session) => session !== lost);
      }
    }
  }

  currentResponse(): Input {
    const response = asItIsNow(this.response);
    if (!response) throw new Error('The text that was compared is no longer in its editor.');
    return response;
  }

  dispose(): void {
    this.ended.abort();
    for (const disposable of this.disposables) disposable.dispose();
  }

  /** Takes over if the timeline is closed. */
  private borrow({ session, panel }: TimelineTab, at: number): SessionHandle {
    this.disposables.push(panel.onDidDispose(() => (this.sessions[at] = this.own(session.evidence))));
    return session;
  }

  private own(evidence: Evidence): SessionHandle {
    const session = new SessionHandle(this.engine, evidence);
    this.disposables.push(session, followEditors(session));
    void session.open();
    return session;
  }

  /** Starts before the file is read, so that no change can fall in between. */
  private watchFile(): void {
    const uri = documentOf(this.response);
    const file = uri === undefined ? undefined : vscode.Uri.parse(uri);
    if (this.isWatching || file?.scheme !== 'file') return;
    this.isWatching = true;
    void this.engine
      .call('whenChanged', { path: file.fsPath }, { signal: this.ended.signal })
      .finally(() => (this.isWatching = false))
      .then(
        () => this.onChange?.(),
        () => undefined,
      );
  }
}
