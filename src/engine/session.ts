import { dirname } from 'node:path';
import { getOrAdd } from '../core/collections';
import { Inspector, type Inspection, type Trust } from '../core/inspection/inspector';
import type { Pool } from '../core/inspection/pool';
import { EmptyInputError, InputError } from '../core/limits';
import { overviewOf } from '../core/report/overview';
import { visible } from '../core/text/visible';
import { Arrivals } from '../core/timeline/arrivals';
import { BLANK_OVERVIEW, EMPTY_FILES_OVERVIEW } from '../core/timeline/blank';
import type { PendingRows, ShownRows } from '../core/timeline/pending';
import { RowsInDoubt } from '../core/timeline/rowsInDoubt';
import { RowsSoFar } from '../core/timeline/rowsSoFar';
import { Timeline } from '../core/timeline/timeline';
import type { Evidence, EvidenceOverview, Overview, Progress } from '../protocol';
import { listIngredients } from './ingredientList';
import { GuardedInspector } from './memory';
import { watchKeysBeside, watchPath } from './watch';

export interface EngineServices {
  pool: Pool;
  /** For a timeline of this evidence, or else for anything outside a timeline. */
  trust(evidence?: Evidence): Trust;
  isSample(evidence: Evidence): boolean;
  workspacePolicies(): string[];
  log(line: string): void;
}

/** A refresh that takes less than this never shows as work. */
const QUIET_MS = 150;
/** With this many rows, no refresh is that quick. */
const MANY_ROWS = 10_000;
const NO_ROWS: ShownRows = new RowsSoFar({ files: [] });
const WATCHED_FOLDERS = 1000;
const LOST =
  'What was added to this timeline could not be restored, so a file or an expected head may be missing. ' +
  'Add them again, then remove “Earlier additions”.';

/** One open timeline. It follows its files, and verifies again only what changed. */
export class Session {
  timeline?: Timeline;
  /** The rows that go with the latest overview. */
  shown = NO_ROWS;
  private inspector: Inspector;
  private settled: EvidenceOverview = BLANK_OVERVIEW;
  private state: Overview['state'] = 'working';
  private readonly arrivals = new Arrivals();
  private revision = 0;
  private running: Promise<void> = Promise.resolve();
  private controller?: AbortController;
  private isQueued = false;
  private readonly watchers = new Map<string, () => void>();

  constructor(
    public evidence: Evidence,
    private readonly services: EngineServices,
    private readonly publish: (overview: Overview) => void,
  ) {
    this.inspector = new GuardedInspector(services.pool);
    this.change(evidence);
  }

  change(evidence: Evidence): void {
    this.evidence = evidence;
    this.unwatchAll();
    const { inputs, responses = [] } = evidence;
    this.watch([...inputs, ...responses].flatMap((input) => ('path' in input ? input.path : [])));
    if (evidence.baseline && 'path' in evidence.baseline) this.watch([evidence.baseline.path]);
    for (const input of inputs) {
      const path = 'path' in input ? input.path : input.beside;
      if (path) getOrAdd(this.watchers, `keys in ${dirname(path)}`, () => watchKeysBeside(path, () => this.follow()));
    }
    this.refresh();
  }

  /** After a change to the files or to trust. Work that the user cancelled stays cancelled. */
  follow(): void {
    if (this.state !== 'cancelled') this.refresh();
  }

  verifyAgain(): void {
    this.stop();
    this.running = this.running.then(() => void (this.inspector = new GuardedInspector(this.services.pool)));
    this.refresh();
  }

  cancel(): void {
    if (!this.controller) return;
    this.stop();
    this.timeline = undefined;
    this.show('cancelled', {
      ...BLANK_OVERVIEW,
      headline: 'Verification was cancelled, so nothing here is verified.',
      suggested: ['verifyAgain'],
    });
  }

  /** Resolves once its work has stopped, and it holds nothing more. */
  async close(): Promise<void> {
    this.stop();
    this.unwatchAll();
    await this.running;
    this.timeline = undefined;
    this.shown = NO_ROWS;
    this.inspector = new Inspector();
  }

  async finished(): Promise<Timeline> {
    for (let awaited; awaited !== this.running;) await (awaited = this.running);
    if (!this.timeline) throw new InputError('The receipts have not been verified. Verify them again first.');
    return this.timeline;
  }

  private watch(paths: readonly string[]): void {
    for (const path of paths) getOrAdd(this.watchers, path, () => watchPath(path, () => this.follow()));
  }

  private unwatchAll(): void {
    for (const unwatch of this.watchers.values()) unwatch();
    this.watchers.clear();
  }

  private stop(): void {
    this.controller?.abort();
    this.isQueued = false;
    this.running = this.running.then(() => this.inspector.close());
  }

  /** Waits for the run in progress, so that a log that never stops growing still gets its verdicts. */
  private refresh(): void {
    if (this.isQueued) return;
    this.isQueued = true;
    if (this.state === 'cancelled') this.state = 'working';
    const queued: Promise<void> = this.running.then(() =>
      this.isQueued && this.running === queued ? this.run() : undefined,
    );
    this.running = queued;
  }

  private async run(): Promise<void> {
    this.isQueued = false;
    const { signal } = (this.controller = new AbortController());
    const { evidence } = this;
    const started = performance.now();
    let progress: Progress = { label: 'Reading', done: 0, total: 0 };
    const pending: PendingRows = this.timeline ? new RowsInDoubt(this.timeline) : new RowsSoFar(this.inspector);
    const showWork = (): void =>
      void pending
        .catchUp()
        // Whatever spoils this first look also meets the inspection, which reports it.
        .catch(() => ({}))
        .then((counts) => {
          if (this.controller?.signal !== signal || signal.aborted) return;
          this.shown = pending;
          this.show('working', { ...withoutVerdict(this.settled), ...counts, progress });
        });
    const ticker = setInterval(showWork, QUIET_MS);
    if (this.timeline && this.timeline.items.length >= MANY_ROWS) showWork();
    const onProgress = (next: Progress): void => {
      const isFirstBatch = !this.timeline && progress.done === 0 && next.done > 0 && next.done < next.total;
      progress = next;
      if (isFirstBatch) showWork();
    };
    try {
      if (evidence.isLost) throw new InputError(LOST);
      const request = { ...evidence, nearbyPolicies: this.services.workspacePolicies() };
      const inspection = await this.inspector.inspect(request, this.services.trust(evidence), { signal, onProgress });
      signal.throwIfAborted();
      // The run that is queued will judge what the timeline is made of now.
      if (evidence !== this.evidence) return;
      this.watch(inspection.folders.slice(0, WATCHED_FOLDERS));
      this.watch(inspection.policies.paths);
      this.timeline = new Timeline(inspection);
      this.arrivals.notice(this.timeline.items, evidence);
      this.settled = overviewOf(this.timeline);
      if (inspection.holes.length > 0 && !inspection.isExcerpt)
        this.settled.suggested = [...this.settled.suggested, 'allowGaps'];
      this.show('done', this.settled, inspection);
      const elapsed = Math.round(performance.now() - started);
      this.services.log(
        `Inspected ${inspection.entries.length} receipts in ${elapsed} ms; ${inspection.signaturesChecked} signatures checked.`,
      );
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof InputError)) this.services.log(`Inspection failed: ${framesOf(error)}`);
      this.timeline = undefined;
      if (error instanceof EmptyInputError) {
        this.arrivals.notice([], evidence);
        this.settled = BLANK_OVERVIEW;
        return this.show('unreadable', EMPTY_FILES_OVERVIEW);
      }
      const headline =
        error instanceof InputError
          ? error.message.replaceAll('\n', ' ')
          : `Receipt Inspector failed: ${visible(String(error), 300)}`;
      this.show('unreadable', {
        ...(this.settled = BLANK_OVERVIEW),
        tone: 'warning',
        headline,
        suggested: ['openAsText', 'verifyAgain'],
      });
    } finally {
      clearInterval(ticker);
      this.controller = undefined;
    }
  }

  private show(state: Overview['state'], overview: EvidenceOverview, inspection?: Inspection): void {
    this.state = state;
    if (state !== 'working') this.shown = this.timeline ?? NO_ROWS;
    const ingredients = listIngredients(this.evidence, this.services.isSample(this.evidence), inspection);
    this.publish({ ...overview, arrivals: this.arrivals.latest, state, ingredients, revision: ++this.revision });
  }
}

function withoutVerdict(overview: EvidenceOverview): EvidenceOverview {
  return {
    ...overview,
    verdict: undefined,
    tone: 'neutral',
    headline: 'Verifying…',
    advice: undefined,
    suggested: [],
    noDenials: undefined,
    facts: overview.facts.map((fact) => ({ ...fact, tone: 'neutral' })),
  };
}

/** The stack without its message, which may quote the evidence. */
function framesOf(error: unknown): string {
  const frames = error instanceof Error ? (error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? []) : [];
  return [error instanceof Error ? error.name : 'unknown error', ...frames].join('\n');
}
