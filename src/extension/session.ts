import { BLANK_OVERVIEW } from '../core/timeline/blank';
import type { Disposable } from 'vscode';
import type { Evidence, Input, Overview } from '../protocol';
import type { Engine } from './engine';

let lastId = 0;

/** One body of evidence in the engine. It remembers what it was given, so that it can outlive a crash. */
export class Session implements Disposable {
  readonly id = ++lastId;
  overview: Overview = emptyOverview('working', 'Reading…');
  /** Whether the engine holds this session now. */
  isLive = false;
  private isDisposed = false;
  /** A new engine counts revisions from the start, while a view needs them to keep rising. */
  private revisionBase = 0;
  private readonly listeners: Disposable[];

  constructor(
    private readonly engine: Engine,
    public evidence: Evidence,
    private readonly onChange: () => void = () => undefined,
  ) {
    this.listeners = [
      engine.onOverview(({ session, overview }) => {
        if (session === this.id) this.update({ ...overview, revision: this.revisionBase + overview.revision });
      }),
      engine.onCrash(() => this.fail('The verifier stopped unexpectedly, so there is no verdict.')),
    ];
  }

  /** Never rejects: a failure becomes the overview. */
  async open(): Promise<void> {
    this.isLive = true;
    try {
      await this.engine.call('open', { session: this.id, evidence: this.evidence });
    } catch (error) {
      if (this.isLive) this.fail(error instanceof Error ? error.message : String(error));
    }
  }

  async add(more: Evidence): Promise<void> {
    if (this.isDisposed) return;
    if (this.isLive) await this.engine.call('add', { session: this.id, evidence: more });
    this.evidence = merged(this.evidence, more);
    if (!this.isLive && !this.isDisposed) await this.open();
  }

  verifyAgain(): Promise<void> {
    return this.isLive ? this.engine.call('verifyAgain', { session: this.id }) : this.open();
  }

  cancel(): void {
    this.engine.tell('cancel', { session: this.id });
  }

  dispose(): void {
    this.isDisposed = true;
    this.isLive = false;
    for (const listener of this.listeners) listener.dispose();
    this.engine.tell('close', { session: this.id });
  }

  private fail(headline: string): void {
    this.isLive = false;
    const revision = this.overview.revision + 1;
    this.revisionBase = revision + 1;
    this.update({
      ...emptyOverview('unreadable', headline),
      revision,
      files: this.overview.files,
      tone: 'warning',
      suggested: ['verifyAgain'],
    });
  }

  private update(overview: Overview): void {
    this.overview = overview;
    this.onChange();
  }
}

function merged(evidence: Evidence, more: Evidence): Evidence {
  const joined = <Item extends Input | string>(first?: Item[], second?: Item[]): Item[] | undefined =>
    first && second ? [...first, ...second] : (first ?? second);
  return {
    inputs: [...evidence.inputs, ...more.inputs],
    responses: joined(evidence.responses, more.responses),
    heads: joined(evidence.heads, more.heads),
    pasted: more.pasted ?? evidence.pasted,
  };
}

function emptyOverview(state: Overview['state'], headline: string): Overview {
  return { ...BLANK_OVERVIEW, revision: -1, state, headline, files: [] };
}
