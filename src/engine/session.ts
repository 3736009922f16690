import { dirname } from 'node:path';
import { getOrAdd } from '../core/collections';
import { labelOf } from '../core/intake/inputs';
import { Inspector, type Trust } from '../core/inspection/inspector';
import type { Pool } from '../core/inspection/pool';
import { InputError } from '../core/limits';
import { overviewOf } from '../core/report/overview';
import { visible } from '../core/text/visible';
import { BLANK_OVERVIEW } from '../core/timeline/blank';
import { detailOf } from '../core/timeline/detail';
import { pendingDetail, pendingPage, unjudgedDetail, unjudgedRow } from '../core/timeline/pending';
import { Timeline } from '../core/timeline/timeline';
import type { Detail, Evidence, EvidenceOverview, Overview, Page, Progress, Query } from '../protocol';
import { watchKeysBeside, watchPath } from './watch';

export interface Services {
  pool: Pool;
  trust(): Trust;
  log(line: string): void;
}

/** A refresh that takes less than this never shows as work. */
const QUIET_MS = 150;
const SHOWN_FILES = 200;
const WATCHED_FOLDERS = 1000;

/** One open timeline. It follows its files, and verifies again only what changed. */
export class Session {
  timeline?: Timeline;
  private inspector: Inspector;
  private settled: EvidenceOverview = BLANK_OVERVIEW;
  private state: Overview['state'] = 'working';
  private revision = 0;
  private running: Promise<void> = Promise.resolve();
  private controller?: AbortController;
  private isQueued = false;
  private readonly watchers = new Map<string, () => void>();

  constructor(
    private evidence: Evidence,
    private readonly services: Services,
    private readonly publish: (overview: Overview) => void,
  ) {
    this.inspector = new Inspector(services.pool);
    this.add({ inputs: [] });
  }

  add({ inputs, responses = [], heads = [] }: Evidence): void {
    const { evidence } = this;
    // Only its own correction drops a head that was not found. Any other head must not erase a cut tail.
    const kept = (evidence.heads ?? []).filter(
      (head) => !heads.some((next) => isRetyped(head, next)) || this.holdsHead(head),
    );
    this.evidence = {
      ...evidence,
      inputs: [...evidence.inputs, ...inputs],
      responses: [...(evidence.responses ?? []), ...responses],
      heads: [...new Set([...kept, ...heads])],
    };
    this.watch(
      [...this.evidence.inputs, ...(this.evidence.responses ?? [])].flatMap((input) =>
        'path' in input ? input.path : [],
      ),
    );
    for (const input of this.evidence.inputs) {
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
    this.running = this.running.then(() => void (this.inspector = new Inspector(this.services.pool)));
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
    for (const unwatch of this.watchers.values()) unwatch();
    await this.running;
    this.timeline = undefined;
    this.inspector = new Inspector();
  }

  async finished(): Promise<Timeline> {
    for (let awaited; awaited !== this.running;) await (awaited = this.running);
    if (!this.timeline) throw new InputError('The receipts have not been verified. Verify them again first.');
    return this.timeline;
  }

  rows(query: Query, start: number, count: number): Page {
    if (this.timeline) {
      const page = this.timeline.page(query, start, count);
      return this.state === 'done' ? page : { ...page, rows: page.rows.map(unjudgedRow) };
    }
    this.inspector.focus = start;
    return pendingPage(this.state === 'working' ? this.inspector.files : [], start, count);
  }

  detail(row: string): Detail | undefined {
    if (!this.timeline) return pendingDetail(this.state === 'working' ? this.inspector.files : [], row);
    const item = this.timeline.find(row);
    const detail = item && detailOf(item, this.timeline.inspection);
    return detail && this.state !== 'done' ? unjudgedDetail(detail) : detail;
  }

  private watch(paths: readonly string[]): void {
    for (const path of paths) getOrAdd(this.watchers, path, () => watchPath(path, () => this.follow()));
  }

  private holdsHead(head: string): boolean {
    return this.timeline?.inspection.entries.some(({ summary }) => summary?.link?.hash === head) ?? true;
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
    const started = performance.now();
    let progress: Progress = { label: 'Reading', done: 0, total: 0 };
    const showWork = (): void => {
      if (!signal.aborted)
        this.show('working', {
          ...this.settled,
          verdict: undefined,
          tone: 'neutral',
          headline: 'Verifying…',
          advice: undefined,
          suggested: [],
          facts: this.settled.facts.map((fact) => ({ ...fact, tone: 'neutral' })),
          progress,
        });
    };
    const ticker = setInterval(showWork, QUIET_MS);
    const onProgress = (next: Progress): void => {
      const isFirstBatch = !this.timeline && progress.done === 0 && next.done > 0 && next.done < next.total;
      progress = next;
      if (isFirstBatch) showWork();
    };
    try {
      const inspection = await this.inspector.inspect(this.evidence, this.services.trust(), { signal, onProgress });
      signal.throwIfAborted();
      this.watch(inspection.folders.slice(0, WATCHED_FOLDERS));
      this.timeline = new Timeline(inspection);
      this.show('done', (this.settled = overviewOf(this.timeline)));
      const elapsed = Math.round(performance.now() - started);
      this.services.log(
        `Inspected ${inspection.entries.length} receipts in ${elapsed} ms; ${inspection.signaturesChecked} signatures checked.`,
      );
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof InputError)) this.services.log(`Inspection failed: ${framesOf(error)}`);
      this.timeline = undefined;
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

  private show(state: Overview['state'], overview: EvidenceOverview): void {
    this.state = state;
    const files = this.evidence.inputs.slice(0, SHOWN_FILES).map(labelOf);
    this.publish({ ...overview, state, files, revision: ++this.revision });
  }
}

/** Two hashes agree in about 4 of their 64 digits by chance. */
function isRetyped(head: string, next: string): boolean {
  return [...head].filter((digit, at) => digit === next[at]).length >= 32;
}

/** The stack without its message, which may quote the evidence. */
function framesOf(error: unknown): string {
  const frames = error instanceof Error ? (error.stack?.split('\n').filter((line) => /^\s+at /.test(line)) ?? []) : [];
  return [error instanceof Error ? error.name : 'unknown error', ...frames].join('\n');
}
