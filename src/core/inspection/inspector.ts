import type { TimeTrust } from '../anchors/model';
import { sha256Hex } from '../bytes';
import { groupBy } from '../collections';
import { classify, type Classification, type ClassifiedFile } from '../intake/classify';
import { collectInputs, type Collected, type Request, type CollectSetting } from '../intake/collectInputs';
import { Opener } from '../intake/inputs';
import { listRecords, type ListedRecords, type SkippedText } from '../intake/listRecords';
import { openBaseline } from '../intake/readBaseline';
import type { UnlistedRecords } from '../intake/repeatedFindings';
import { rereadReceipt } from '../intake/reread';
import type { PublicKey } from '../keys/key';
import { Keyring, type SignerChoices } from '../keys/keyring';
import type { Activity } from '../model/calls';
import type { Entry, EvidenceFile, Origin } from '../model/evidence';
import { unchecked, verdictOf, worse, type Verdict } from '../model/verdict';
import { findPolicies, type PolicyShelf } from '../policies/policyShelf';
import { Pace } from '../pace';
import type { Coverage } from '../responses/coverage';
import type { Source } from '../sources/source';
import { TRACE_SOURCES } from '../traces';
import { checkContinuity, type Continuity } from '../verify/continuity';
import { toEntries } from '../verify/entries';
import { noteIdleTrust, notePartialDirectories } from '../verify/expectedSigners';
import { judge, type Judgement } from '../verify/judge';
import { BatchScheduler } from './batchScheduler';
import { cover, markBound } from './boundFiles';
import { confirmQuickResults } from './confirmation';
import { Digester } from './digester';
import {
  checkResponses,
  describeEmptiness,
  describeProblems,
  describeUnreadResponses,
  noteUnchecked,
  refuseIfUnreadable,
} from './fileChecks';
import { share } from './jobs';
import { matchFiles, outermostBound } from './matchFiles';
import { INLINE, type Pool, type Runner } from './pool';
import type { Watching } from './progress';
import { checkUnchanged } from './unchanged';

export interface Trust extends TimeTrust, SignerChoices {
  keys: PublicKey[];
}

export interface Inspection extends Judgement {
  verdict: Verdict;
  /** The files that were split into records. */
  files: EvidenceFile[];
  /** Every file among the inputs, with its role. */
  roles: ClassifiedFile[];
  /** The files that the user named. */
  named: Source[];
  folders: string[];
  companions: Entry[];
  activities: Activity<Origin>[];
  skipped: SkippedText[];
  /** Unverifiable like the entries that they repeat, but not among `entries`. */
  unlisted: UnlistedRecords[];
  coverage: Coverage;
  /** The policies that its calls may have been decided by. They have no part in the verdict. */
  policies: PolicyShelf;
  trust: Trust;
  isExcerpt: boolean;
  /** Present where an earlier report was given, and could be read. */
  continuity?: Continuity;
  signaturesChecked: number;
}

/** Below both, threads cost more than they save. */
const SMALL_RECORDS = 300;
const SMALL_BYTES = 4 * 1024 * 1024;
const MANY_RECORDS = 20_000;

/** Inspects one body of evidence. Asked again, it redoes only what has changed. One inspection at a time. */
export class Inspector {
  /** The files of the latest inspection. Their readings fill in as it runs. */
  files: EvidenceFile[] = [];
  /** The position of a record that someone is waiting to see. */
  focus?: number;
  private earlier = new Map<string, EvidenceFile>();
  private readonly opener = new Opener();
  private readonly digester = new Digester((records, bytes) => this.runnerFor(records, bytes));

  constructor(private readonly pool?: Pool) {}

  /** The steps from bytes to verdict. Throws an InputError if nothing at all can be read. */
  async inspect(request: Request, trust: Trust, watching: Watching = {}): Promise<Inspection> {
    const { heads = [], allowGaps = false } = request;
    const pace = new Pace(watching.signal);
    const collected = await this.collect(request, pace, watching);
    const { baseline, unusable } = await openBaseline(request.baseline, this.opener, pace);
    const { keyring, signaturesChecked } = await this.readRecords(collected, trust, pace, watching);
    const { roles, matches } = await this.giveRoles(collected, keyring, watching);
    const failures = [...collected.failures, ...describeProblems(roles)];
    refuseIfUnreadable(roles, failures);

    const evidence = evidenceAmong(roles, collected.files);
    const { records, companions, facts, disclosures, skipped, unlisted } = listRecords(evidence);
    // What follows needs no threads, and is where memory peaks.
    if (signaturesChecked > MANY_RECORDS) this.pool?.endIdleThreads();
    const files = evidence.map(({ file }) => file);
    const judgement = await judge(
      { files, records, disclosures, keyring, heads, baseline, allowGaps, reread: rereadReceipt },
      pace,
    );
    const continuity = baseline && checkContinuity(baseline, judgement, allowGaps);
    const coverage = cover(judgement.entries, roles, collected, matches, Boolean(request.responses?.length));

    const isEmpty = records.length + facts.length + disclosures.length === 0;
    const checks = [
      ...failures.map((message) => unchecked('file', message)),
      ...collected.checks,
      ...(await checkUnchanged(collected.all, pace, this.runnerFor(records.length, 0))),
      ...(isEmpty && failures.length === 0 ? [describeEmptiness(roles)] : []),
      ...judgement.checks,
      ...unlisted.map(({ check }) => check),
      ...(continuity?.checks ?? unusable),
      ...notePartialDirectories([...keyring.files, ...roles]),
      ...noteIdleTrust(judgement, keyring),
      ...checkResponses(coverage),
      ...describeUnreadResponses(collected, matches),
      ...noteUnchecked(isEmpty ? [] : coverage.unclaimed, skipped),
    ];
    const verdict = [
      ...judgement.entries.map(({ verdict }) => verdict),
      ...judgement.sealers.map(({ standing }) => standing),
    ].reduce(worse, verdictOf(checks, records.length > 0 ? 'verified' : 'unsigned'));
    const { named, folders } = collected;
    const companionEntries = toEntries(companions);
    const policyFiles = roles.flatMap(({ role, source }) => (role === 'policy' ? source : []));
    return {
      ...judgement,
      verdict,
      checks,
      files: collected.files,
      roles,
      named,
      folders,
      companions: companionEntries,
      activities: joinTraces(facts),
      skipped,
      unlisted,
      coverage,
      policies: findPolicies(request, policyFiles, judgement.entries.concat(companionEntries)),
      trust,
      isExcerpt: allowGaps,
      continuity,
      signaturesChecked,
    };
  }

  runnerFor(records: number, bytes: number): Runner {
    return this.pool && (records > SMALL_RECORDS || bytes > SMALL_BYTES) ? this.pool : INLINE;
  }

  close(): void {
    this.opener.close();
  }

  /** Lets go of everything that was read. */
  protected forget(): void {
    this.files = [];
    this.earlier = new Map();
  }

  private collect(request: Request, pace: Pace, { signal, onProgress }: Watching): Promise<Collected> {
    onProgress?.({ label: 'Reading', done: 0, total: 0 });
    const onScan = (bytes: number): void => (bytes > SMALL_BYTES ? this.pool?.warmUp() : undefined);
    const whenRoomFor: CollectSetting['whenRoomFor'] = async (bytes, parse) =>
      this.pool?.whenRoomFor(bytes, parse) ?? parse();
    return collectInputs(request, { opener: this.opener, earlier: this.earlier, pace, signal, onScan, whenRoomFor });
  }

  /** Parses every record and tries its signature, on the pool if there are many. */
  private async readRecords(
    { files, carried }: Collected,
    { keys: trusted, authorities, headers, ...choices }: Trust,
    pace: Pace,
    { signal, onProgress }: Watching,
  ) {
    const keys = { trusted, carried };
    const keyring = new Keyring({ ...keys, ...choices });
    const time = { authorities, headers };
    const timeId = sha256Hex(JSON.stringify(time)).slice(0, 16);
    const now = Date.now();
    const shared = share({ keys, time, timeId, now });
    const read = async (mayBeQuick: boolean, onBatch: (scheduler: BatchScheduler) => void): Promise<number> => {
      const scheduler = new BatchScheduler({ keyring, time, timeId, now }, mayBeQuick);
      await scheduler.plan(files, this.earlier, (bytes) => this.runnerFor(0, bytes), pace);
      this.files = files;
      this.earlier = new Map(files.map((file) => [file.source.name, file]));
      onBatch(scheduler);
      const runner = this.runnerFor(scheduler.mayBeSigned, scheduler.bytes);
      await scheduler.run(runner, shared, { signal, focus: () => this.focus, onBatch: () => onBatch(scheduler) });
      return scheduler.signaturesChecked;
    };
    const signaturesChecked = await read(true, ({ done, total }) => onProgress?.({ label: 'Verifying', done, total }));
    await confirmQuickResults(files, () => read(false, () => undefined));
    return { keyring, signaturesChecked };
  }

  private async giveRoles({ all, responses }: Collected, keyring: Keyring, { signal, onProgress }: Watching) {
    const runnerFor = (sources: readonly Source[]): Runner =>
      this.runnerFor(
        sources.length / 8,
        sources.reduce((sum, { size }) => sum + size, 0),
      );
    const files = all.map((file) => ({ ...file, ...classify({ parts: [], ...file }) }));
    const matches = await matchFiles({ files, responses }, keyring, (sources, wanted) =>
      this.digester.digest(sources, wanted, { signal, onProgress }),
    );
    // JSON without a marker was spared the parser. What no digest binds must now show that it is whole.
    const unparsed = files.filter(
      (file) =>
        file.role === 'other' && file.isJson && !('parts' in file) && !outermostBound(file.source, matches.bound),
    );
    const parsed =
      unparsed.length > 0
        ? await runnerFor(unparsed.map(({ source }) => source)).run('classify', { files: unparsed }, { signal })
        : [];
    const revised = new Map(unparsed.map(({ source }, at) => [source, parsed[at] as Classification]));
    const unbound = files.map(({ source, label, isNamed, keys, role, problem, isJson }): ClassifiedFile => {
      return { source, label, isNamed, keys, ...(revised.get(source) ?? { role, problem, isJson }) };
    });
    return { roles: markBound(unbound, matches), matches };
  }
}

function evidenceAmong(roles: readonly ClassifiedFile[], files: readonly EvidenceFile[]) {
  const bySource = new Map(roles.map((file) => [file.source, file]));
  return files.flatMap((file) => {
    const { role, problem } = bySource.get(file.source) ?? {};
    return role === 'receipts' || role === 'trace' || (role === 'suspect' && !problem) ? { file, role } : [];
  });
}

function joinTraces(facts: ListedRecords['facts']): Activity<Origin>[] {
  const bySource = groupBy(facts, ({ source }) => source);
  return TRACE_SOURCES.flatMap(({ id, join }) => join(bySource.get(id) ?? []));
}
