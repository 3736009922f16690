import { attemptId, stillStands, type Attempt } from '../verify/attempt';
import type { EvidenceFile, Part, Reading, Summary } from '../model/evidence';
import type { ChainLink } from '../model/receipt';
import { SealStream } from '../verify/seal';
import { boundedCache, firstIndex, getOrAdd } from '../collections';
import { containerNamed } from '../formats';
import type { JsonPath } from '../json/value';
import { LIMITS } from '../limits';
import type { Pace } from '../pace';
import { visible } from '../text/visible';
import { unchecked } from '../model/verdict';
import type { Batch, Context } from './verifyBatch';
import type { SharedContext } from './jobs';
import { inLanes, type Runner } from './pool';
import { recall } from './recall';
import { factsIn, TOO_MANY_FACTS } from '../intake/parseRecord';

const BATCH_RECORDS = 64;
const VIEW_RECORDS = 128;
const BATCH_BYTES = 1024 * 1024;
/** No signature fits in a shorter record. */
const SHORTEST_SIGNED = 86;

interface Task {
  file: EvidenceFile;
  part: Part;
  /** Positions in the part. */
  indexes: number[];
  /** The position of its first record among those of all the files. */
  position: number;
  bytes: number;
  seal?: SealStream;
  isTaken?: boolean;
}

/** Gives every record a reading that holds for the present keys, and checks no signature twice. */
export class BatchScheduler {
  done = 0;
  total = 0;
  /** Of the `total`, those that are long enough to hold a signature, which is what takes the time. */
  mayBeSigned = 0;
  bytes = 0;
  signaturesChecked = 0;
  private readonly tasks: Task[] = [];
  private readonly seals = new Map<Part, SealStream>();
  private readonly standing = new Map<Attempt, boolean>();
  private readonly attempts = new Map<string, Attempt>();
  private readonly texts = new Map<string, string>();
  private readonly paths = new Map<string, JsonPath>();
  private readonly chains = new Map<string, ChainLink['chain']>();
  private readonly unread = boundedCache<Reading>(1000);
  private next = 0;
  private facts = 0;

  constructor(
    private readonly context: Context,
    private readonly mayBeQuick: boolean,
  ) {}

  async plan(
    files: readonly EvidenceFile[],
    earlier: ReadonlyMap<string, EvidenceFile>,
    runnerFor: (bytes: number) => Runner,
    pace: Pace,
  ): Promise<void> {
    let position = 0;
    for (const file of files) {
      const before = earlier.get(file.source.name);
      if (before && before.parts !== file.parts) await recall(file, before, runnerFor(file.source.size), pace);
      for (const part of file.parts) {
        this.planPart(file, part, position);
        position += part.spans.length;
      }
      if (pace.due) await pace.rest();
    }
  }

  /** `focus` gives the position of a record that someone is looking at. */
  async run(
    runner: Runner,
    context: SharedContext,
    options: { signal?: AbortSignal; focus(): number | undefined; onBatch(): void },
  ): Promise<void> {
    await inLanes(runner, () => {
      const task = this.take(options.focus());
      return task && (() => this.perform(task, runner, context, options.signal).then(options.onBatch));
    });
    for (const [part, seal] of this.seals) part.sealed = seal.finish();
  }

  private planPart(file: EvidenceFile, part: Part, position: number): void {
    const { container, spans, readings } = part;
    const own = containerNamed(container?.kind);
    const isOpen = container && !part.sealed && !container.problem && part.damagedAt === undefined;
    const sealing = isOpen ? own?.readSeal?.(container.members, spans.length) : undefined;
    const seal = sealing && getOrAdd(this.seals, part, () => new SealStream(sealing, spans.length));
    let task: Task | undefined;
    spans.forEach(({ start, end }, index) => {
      const reading = readings[index];
      const lacksLeaf = own !== undefined && !own.readSeal && !reading?.leaf;
      if (!seal && !lacksLeaf && this.isCurrent(reading)) return this.keep(part, index, reading);
      // The first batches are small, so that the first rows show while the code is still cold.
      const capacity = this.tasks.length <= 4 ? BATCH_RECORDS / 8 : BATCH_RECORDS;
      if (!task || task.indexes.length >= capacity || task.bytes >= BATCH_BYTES) {
        this.tasks.push((task = { file, part, seal, indexes: [], position: position + index, bytes: 0 }));
      }
      task.indexes.push(index);
      task.bytes += end - start;
      this.bytes += end - start;
      this.total++;
      if (end - start >= SHORTEST_SIGNED) this.mayBeSigned++;
    });
  }

  /** Kept readings count towards the limit as fresh ones do. */
  private keep(part: Part, index: number, reading: Reading): void {
    const isTooMany = factsIn(reading) > 0 && (this.facts += factsIn(reading)) > LIMITS.items;
    part.readings[index] = isTooMany ? { ...TOO_MANY_FACTS, hash: reading.hash } : reading;
  }

  private isCurrent(reading: Reading | undefined): reading is Reading {
    if (reading?.kind === 'unread') return reading.resembles !== 'receipt';
    if (reading?.kind !== 'receipt') return reading !== undefined;
    const { attempt, anchoredUnder, isProvisional, checks } = reading.summary;
    const hasSameTime = anchoredUnder === undefined || anchoredUnder === this.context.timeId;
    const wasAhead = checks.some(({ code, state }) => code === 'clock' && state === 'fail');
    return hasSameTime && !wasAhead && !isProvisional && (!attempt || this.stands(attempt));
  }

  private stands(attempt: Attempt): boolean {
    return getOrAdd(this.standing, attempt, () => stillStands(attempt, this.context.keyring));
  }

  private take(focus: number | undefined): Task | undefined {
    const { tasks } = this;
    while (tasks[this.next]?.isTaken) this.next++;
    const first =
      focus === undefined ? tasks.length : Math.max(0, firstIndex(tasks, ({ position }) => position > focus) - 1);
    const inView = tasks
      .slice(first, first + VIEW_RECORDS)
      .find(({ isTaken, position }) => !isTaken && position < (focus ?? 0) + VIEW_RECORDS);
    const task = inView ?? tasks[this.next];
    if (task) task.isTaken = true;
    return task;
  }

  private async perform(
    { file, part, indexes, seal }: Task,
    runner: Runner,
    context: SharedContext,
    signal?: AbortSignal,
  ): Promise<void> {
    const batch: Batch = {
      source: file.source,
      spans: indexes.flatMap((index) => part.spans[index] ?? []),
      settled: indexes.map((index) => {
        const reading = part.readings[index];
        const { attempt, isProvisional, isUnconfirmed } = reading?.kind === 'receipt' ? reading.summary : {};
        if (isProvisional || isUnconfirmed) return undefined;
        return reading && attempt && this.stands(attempt) ? { hash: reading.hash, attempt } : undefined;
      }),
      container: part.container && { kind: part.container.kind },
      syntax: part.syntax,
      needsCanonical: seal !== undefined,
      mayBeQuick: this.mayBeQuick,
    };
    try {
      const { readings, canonical, signaturesChecked } = await runner.run(
        'verifyBatch',
        { batch, context },
        { signal },
      );
      const attempts = new Map<Attempt, Attempt>();
      readings.forEach((reading, at) => {
        if (reading.kind === 'receipt') this.shrink(reading.summary, attempts);
        this.keep(part, indexes[at] as number, this.sharedIfUnread(reading));
      });
      if (canonical) seal?.add(indexes[0] as number, indexes.length, canonical);
      else seal?.abandon();
      this.signaturesChecked += signaturesChecked;
    } catch (error) {
      signal?.throwIfAborted();
      const check = unchecked('worker', `It could not be checked: ${visible((error as Error).message, 200)}.`);
      for (const index of indexes) part.readings[index] = { kind: 'unread', hash: '', check, resembles: 'receipt' };
      seal?.abandon();
    }
    this.done += indexes.length;
  }

  /** A line that is no evidence can be repeated a million times. */
  private sharedIfUnread(reading: Reading): Reading {
    if (reading.kind !== 'unread') return reading;
    return this.unread(`${reading.hash} ${reading.leaf} ${reading.check.message}`, () => reading);
  }

  /** Crossing threads gives each summary its own copy of values that nearly all of them share. */
  private shrink(summary: Summary, attempts: Map<Attempt, Attempt>): void {
    const { attempt, call, link } = summary;
    if (attempt)
      summary.attempt = getOrAdd(attempts, attempt, () => getOrAdd(this.attempts, attemptId(attempt), () => attempt));
    const text = <T extends string | undefined>(value: T): T =>
      value && (getOrAdd(this.texts, value, () => value) as T);
    const path = (steps: JsonPath): JsonPath => getOrAdd(this.paths, steps.join(), () => steps);
    summary.format = text(summary.format);
    summary.signing = text(summary.signing);
    summary.issuer = text(summary.issuer);
    summary.anchoredUnder = text(summary.anchoredUnder);
    summary.signatureAt &&= path(summary.signatureAt);
    call.role = text(call.role);
    call.title = text(call.title);
    call.agent = text(call.agent);
    call.outcome = text(call.outcome);
    if (link) link.at = path(link.at);
    if (link?.chain) link.chain = getOrAdd(this.chains, link.chain.id, () => link.chain);
    if (link?.hash === summary.identity) link.hash = summary.identity;
  }
}
