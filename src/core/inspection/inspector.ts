import { statSync } from 'node:fs';
import type { TimeTrust } from '../anchors/model';
import { sha256Hex } from '../bytes';
import type { Activity } from '../model/calls';
import type { Entry, EvidenceFile, FileCheck, Origin } from '../model/evidence';
import { judge, type Judgement } from '../verify/judge';
import { joinRuns } from '../traces/cortex';
import type { PublicKey } from '../keys/key';
import { Keyring } from '../keys/keyring';
import { InputError } from '../limits';
import { Pace } from '../pace';
import { coverResponses, type Coverage } from '../responses/coverage';
import { pathOf, stampOf, type Source } from '../sources/source';
import { note, unchecked, verdictOf, worse, type Verdict } from '../model/verdict';
import { checkCoverage } from './coverageChecks';
import { Digester } from './digester';
import { Examination } from './batchScheduler';
import { gather, type Gathered, type Request } from '../intake/collectInputs';
import { labelOf, Opener } from '../intake/inputs';
import { share } from './jobs';
import { INLINE, type Pool, type Runner } from './pool';
import type { Watching } from './progress';
import { rereadReceipt } from '../intake/reread';
import { findResponses } from './responses';
import { roleOf, sortRecords } from '../intake/classify';

export interface Trust extends TimeTrust {
  keys: PublicKey[];
}

export interface Inspection extends Judgement {
  verdict: Verdict;
  files: EvidenceFile[];
  /** The files that the user named. */
  named: Source[];
  folders: string[];
  /** In file order. */
  entries: Entry[];
  companions: Entry[];
  activities: Activity<Origin>[];
  coverage: Coverage;
  trust: Trust;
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
  private readonly digester = new Digester();

  constructor(private readonly pool?: Pool) {}

  /** Throws an InputError if nothing at all can be read. */
  async inspect(request: Request, trust: Trust, watching: Watching = {}): Promise<Inspection> {
    const { signal, onProgress } = watching;
    const pace = new Pace(signal);
    onProgress?.({ label: 'Reading', done: 0, total: 0 });
    const onScan = (bytes: number): void => (bytes > SMALL_BYTES ? this.pool?.warmUp() : undefined);
    const gathered = await gather(request, { opener: this.opener, earlier: this.earlier, pace, signal, onScan });
    const { keyring, signaturesChecked } = await this.examine(gathered, trust, pace, watching);

    const roles = new Map(gathered.files.map((file) => [file, roleOf(file)]));
    const responses = await findResponses(gathered, roles, keyring, (sources) => {
      const unread = this.digester.unread(sources);
      const runner = this.runnerFor(
        unread.length / 8,
        unread.reduce((sum, { size }) => sum + size, 0),
      );
      const report = (fraction: number): void =>
        onProgress?.({ label: 'Matching responses', done: Math.round(fraction * unread.length), total: unread.length });
      return this.digester.digest(sources, runner, { signal, onProgress: report });
    });
    // What follows needs no threads, and is where memory peaks.
    if (signaturesChecked > MANY_RECORDS) this.pool?.endIdleThreads();
    for (const file of gathered.files) if (responses.bound.has(file.source)) roles.delete(file);
    const { entries, companions, facts, disclosures, ...sorted } = sortRecords(roles);
    const files = [...roles].filter(([, role]) => role !== 'other').map(([file]) => file);
    const unexplained = gathered.failures.filter(({ member }) => !member || !responses.bound.has(member));
    const failures = [...unexplained.map(({ message }) => message), ...sorted.failures];
    if (files.length + sorted.checks.length + gathered.keyFiles.length === 0 && failures.length > 0)
      throw new InputError(failures.join('\n'));

    const judgement = await judge(
      { files, entries, disclosures, keyring, heads: request.heads ?? [], reread: rereadReceipt },
      pace,
    );
    const coverage = coverResponses(
      entries,
      responses.digested,
      responses.areSupplied || Boolean(request.responses?.length),
    );
    const checks: FileCheck[] = [
      ...failures.map((message) => unchecked('file', message)),
      ...gathered.checks,
      ...files.flatMap(checkUnchanged),
      ...sorted.checks,
      ...judgement.checks,
      ...checkCoverage(coverage, responses),
    ];
    const isEmpty = entries.length + facts.length + disclosures.length === 0;
    if (isEmpty && failures.length + sorted.checks.length === 0) checks.push(describeEmptiness(gathered));
    let verdict = verdictOf(checks, entries.length > 0 ? 'verified' : isEmpty ? 'unverifiable' : 'unsigned');
    for (const entry of entries) verdict = worse(verdict, entry.verdict);
    for (const { standing } of judgement.sealers) verdict = worse(verdict, standing);
    const { named, folders } = gathered;
    return {
      ...judgement,
      checks,
      verdict,
      files: gathered.files,
      named,
      folders,
      entries,
      companions,
      activities: joinRuns(facts),
      coverage,
      trust,
      signaturesChecked,
    };
  }

  runnerFor(records: number, bytes: number): Runner {
    return this.pool && (records > SMALL_RECORDS || bytes > SMALL_BYTES) ? this.pool : INLINE;
  }

  close(): void {
    this.opener.close();
  }

  private async examine(
    { files, carried }: Gathered,
    { keys: trusted, ...time }: Trust,
    pace: Pace,
    { signal, onProgress }: Watching,
  ) {
    const keys = { trusted, carried };
    const keyring = new Keyring(keys);
    const timeId = sha256Hex(JSON.stringify(time)).slice(0, 16);
    const now = Date.now();
    const examination = new Examination({ keyring, time, timeId, now });
    await examination.plan(files, this.earlier, pace);
    this.files = files;
    this.earlier = new Map(files.map((file) => [file.source.name, file]));
    const onBatch = (): void => onProgress?.({ label: 'Verifying', done: examination.done, total: examination.total });
    onBatch();
    const runner = this.runnerFor(examination.total, examination.bytes);
    await examination.run(runner, share({ keys, time, timeId, now }), { signal, focus: () => this.focus, onBatch });
    return { keyring, signaturesChecked: examination.signaturesChecked };
  }
}

function checkUnchanged({ source, label, parts }: EvidenceFile): FileCheck[] {
  const path = pathOf(source);
  const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
  if (path === undefined || (stats && stampOf(stats) === source.stamp)) return [];
  const isGrowingLog = stats && stats.size > source.size && parts.every((part) => part.layout === 'sequence');
  return isGrowingLog
    ? [note('file', `${label} grew while it was read. What was added is not covered.`)]
    : [unchecked('file', `${label} changed while it was read.`, undefined, 'Verify it again.')];
}

function describeEmptiness({ keyFiles: [keyFile] }: Gathered): FileCheck {
  if (!keyFile) return unchecked('format', 'There are no receipts here.');
  const advice = 'Open the receipts, and trust this file’s keys with “Trust Keys from a File…” or --keys.';
  return unchecked('format', `${labelOf(keyFile.source)} is a key file. It holds no receipts.`, undefined, advice);
}
