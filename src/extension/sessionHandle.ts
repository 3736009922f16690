import { isDeepStrictEqual } from 'node:util';
import { BLANK_OVERVIEW } from '../core/timeline/blank';
import type { Disposable } from 'vscode';
import { merged, without } from '../ingredients';
import type { Evidence, Overview } from '../protocol';
import type { Engine } from './engineThread';

/** Stores an edit, and passes the result to `SessionHandle.change`. */
export type Keeper = (edit: (evidence: Evidence) => Evidence) => Promise<void>;

let lastId = 0;

/** One body of evidence in the engine. It remembers what it was given, so that it can outlive a crash. */
export class SessionHandle implements Disposable {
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
    private readonly keep: Keeper = (edit) => this.change(edit(this.evidence)),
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

  add(more: Partial<Evidence>): Promise<void> {
    return this.keep((evidence) => merged(evidence, more));
  }

  remove(ingredient: string): Promise<void> {
    return this.keep((evidence) => without(evidence, ingredient));
  }

  revise(edit: (evidence: Evidence) => Evidence): Promise<void> {
    return this.keep(edit);
  }

  /** Verifies this evidence from now on. */
  async change(evidence: Evidence): Promise<void> {
    if (this.isDisposed || isDeepStrictEqual(evidence, this.evidence)) return;
    this.evidence = evidence;
    await (this.isLive ? this.engine.call('change', { session: this.id, evidence }) : this.open());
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
      ingredients: this.overview.ingredients,
      tone: 'warning',
      suggested: ['verifyAgain'],
    });
  }

  private update(overview: Overview): void {
    this.overview = overview;
    this.onChange();
  }
}

function emptyOverview(state: Overview['state'], headline: string): Overview {
  return { ...BLANK_OVERVIEW, revision: -1, state, headline, ingredients: [] };
}
