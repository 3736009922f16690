// The recorder's own chain, of entries. Nobody signs its links, so it goes by the order of the file.
import { getOrAdd, groupBy } from '../../collections';
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import type { Surroundings } from '../../model/receiptFormat';
import { fail, note, unchecked, type Check } from '../../model/verdict';
import { isAuthentic } from '../../model/witnesses';
import { cite, formatCount } from '../../text/visible';
import { ASK_FOR_LOG, GENESIS, trailOf, type EntryPlace } from './trail';

export interface LogStep {
  record: EvidenceRecord;
  entry: EntryPlace;
  /** The entry that it links to, or else the one of its session that comes before it. */
  earlier?: LogStep;
  /** The entry that it links to is in its own file, but is not the one before it. */
  isMisplaced?: boolean;
  /** Its file has the same entry further up. */
  isRepeat: boolean;
  /** The latest receipt of each version up to here, as far back as the entries are unbroken. */
  v1?: EvidenceRecord;
  v2?: EvidenceRecord;
}

/** How many of a session's files are searched for the one before, since many logs can share a session's name. */
const RECENT_FILES = 16;

const seqOf = (steps: readonly LogStep[], at: number): number => steps.at(at)?.entry.seq ?? 0;
export const follows = ({ entry, earlier }: LogStep): boolean => entry.previous === earlier?.entry.hash;

/** Every entry, after the one before it. Rolled-over files are joined by their entries, not by their names. */
export function stepsThrough(records: readonly EvidenceRecord[]): LogStep[] {
  const runs = runsIn(records).sort((a, b) => seqOf(a, 0) - seqOf(b, 0));
  const steps = runs.flat();
  const byHash = new Map(steps.filter(({ isRepeat }) => !isRepeat).map((step) => [step.entry.hash, step]));
  const bySession = new Map<string, LogStep[][]>();
  for (const run of runs) {
    const sameSession = getOrAdd(bySession, run[0]?.entry.session ?? '', () => []);
    let before = sameSession
      .slice(-RECENT_FILES)
      .filter((other) => seqOf(other, -1) < seqOf(run, 0))
      .sort((a, b) => seqOf(a, -1) - seqOf(b, -1))
      .at(-1)
      ?.at(-1);
    for (const step of run) {
      const { record, entry } = step;
      const linked = before?.entry.hash === entry.previous ? before : byHash.get(entry.previous);
      step.earlier = linked ?? before;
      step.isMisplaced = step !== run[0] && linked !== before && linked?.record.file === record.file;
      const known = linked && !entry.problem ? linked : undefined;
      const { kind } = trailOf(record);
      step.v1 = kind === 'v1' ? record : known?.v1;
      step.v2 = kind === 'v2' && !entry.problem ? record : known?.v2;
      before = step;
    }
    if (!run[0]?.isRepeat) sameSession.push(run);
  }
  return steps;
}

/** The entries of one log in one file. A line that a file repeats stands alone. */
function runsIn(records: readonly EvidenceRecord[]): LogStep[][] {
  const runs: LogStep[][] = [];
  for (const inFile of groupBy(records, (record) => (trailOf(record).entry ? record.file : undefined)).values()) {
    const open = new Map<string, LogStep[]>();
    const endingAt = new Map<string, LogStep[]>();
    const seen = new Set<string>();
    for (const record of inFile.sort((a, b) => a.start - b.start)) {
      const entry = trailOf(record).entry as EntryPlace;
      const isRepeat = seen.size === seen.add(entry.hash).size;
      const step: LogStep = {
        record,
        entry,
        earlier: undefined,
        isMisplaced: false,
        isRepeat,
        v1: undefined,
        v2: undefined,
      };
      if (isRepeat) {
        runs.push([step]);
        continue;
      }
      // Logs of one name can share a file, so an entry goes with the one that it links to before any other.
      const latest = entry.previous === GENESIS ? undefined : open.get(entry.session);
      const run = (latest && (endingAt.get(`${entry.previous} ${entry.session}`) ?? latest)) ?? [];
      endingAt.delete(`${run.at(-1)?.entry.hash} ${entry.session}`);
      if (run.push(step) === 1) runs.push(run);
      endingAt.set(`${entry.hash} ${entry.session}`, run);
      open.set(entry.session, run);
    }
  }
  return runs;
}

export function* checkLog(steps: readonly LogStep[], surroundings: Surroundings): Generator<RecordCheck> {
  for (const step of steps) {
    const check = checkStep(step, surroundings) ?? checkAgainstReceipts(step);
    if (check) yield [step.record, check];
  }
}

/** Unsigned entries are not counted with the receipts, so a log of nothing else must not pass among signed ones. */
export function* checkUnsignedLogs(
  signed: readonly EvidenceRecord[],
  framing: readonly EvidenceRecord[],
): Generator<RecordCheck> {
  const sessionOf = (record: EvidenceRecord): string | undefined => trailOf(record).entry?.session;
  const withSignatures = new Set(framing.length > 0 ? signed.map(sessionOf) : []);
  for (const [session, [first]] of groupBy(framing, sessionOf)) {
    if (!first || withSignatures.has(session)) continue;
    const advice = 'Ask for the rest of that log, or leave it out if Pipelock wrote it without a key.';
    yield [first, unchecked('signature', `Nothing here of session ${cite(session)} is signed.`, undefined, advice)];
  }
}

function checkStep(step: LogStep, { allowGaps, damagedFiles }: Surroundings): Check | undefined {
  const { record, entry, earlier } = step;
  // An entry that was changed says so itself, and the one after it is not to blame.
  if (!earlier || entry.problem || earlier.entry.problem) return undefined;
  const skipped = entry.seq - earlier.entry.seq - 1;
  if (follows(step) && skipped === 0 && !step.isMisplaced) return undefined;
  if (!follows(step) && !step.isMisplaced && isOfAnotherLog(record, earlier)) return undefined;
  const name = nameOf(earlier.record, record);
  const numbers = `seq goes from ${formatCount(earlier.entry.seq)} to ${formatCount(entry.seq)}`;
  if (step.isMisplaced)
    return fail(
      'chain',
      `The log is out of order or forks: this entry links to ${name}, which is not the one before it.`,
      ['prev_hash'],
      ASK_FOR_LOG,
    );
  if (follows(step)) return fail('seq', `The log entry links to ${name}, but ${numbers}.`, ['seq']);
  if (skipped <= 0)
    return fail('chain', `The log entry does not link to ${name}, which comes before it.`, ['prev_hash'], ASK_FOR_LOG);
  // Between files, the receipts' own chains say whether any of them is missing.
  const isExcused = allowGaps || earlier.record.file !== record.file || damagedFiles.has(record.file);
  const advice = 'Ask for the whole log. If this is meant to be an excerpt, say so.';
  const message = `Log entries are missing after ${name}: ${numbers}.`;
  return isExcused ? note('seq', message, ['seq']) : fail('seq', message, ['seq'], advice);
}

/** Many installations call their session "proxy". A receipt under another key, with no change of key, is another's. */
function isOfAnotherLog(record: EvidenceRecord, earlier: LogStep): boolean {
  const before = earlier.v1 ?? earlier.v2;
  const { link, attempt } = record.summary ?? {};
  if (!before || !link || link.restartsCount || !isAuthentic(before) || !isAuthentic(record)) return false;
  return attempt?.heldBy !== before.summary?.attempt?.heldBy;
}

function checkAgainstReceipts(step: LogStep): Check | undefined {
  const { record, earlier } = step;
  const { kind, rootHash } = trailOf(record);
  const before = follows(step) ? earlier?.[kind === 'v2' ? 'v2' : 'v1'] : undefined;
  const [link, last] = [record.summary?.link, before?.summary?.link];
  if (!before || !last || !isAuthentic(before)) return undefined;
  if (rootHash !== undefined && ![last, ...(last.aliases ?? [])].some(({ hash }) => hash === rootHash))
    return fail(
      'chain',
      `Its root_hash is not the hash of ${nameOf(before, record)}, the last action receipt before it.`,
      ['detail', 'root_hash'],
      ASK_FOR_LOG,
    );
  // Only v1 defines a change of key, so a new key may start a v2 chain of its own.
  const mayRestart = kind === 'v2' && before.summary?.attempt?.heldBy !== record.summary?.attempt?.heldBy;
  if (link?.previous === null && isAuthentic(record) && !mayRestart)
    return fail(
      'chain',
      `It starts a chain, although ${nameOf(before, record)} comes before it in the same log.`,
      link.at,
      ASK_FOR_LOG,
    );
  return undefined;
}
