// What it means that a stretch of a chain starts from a receipt that is not here.
import { nameOf, type EvidenceFile, type EvidenceRecord, type LinkedRecord } from '../model/evidence';
import type { ChainRules } from '../model/receiptFormat';
import { fail, missing, note, pass, unchecked, type Check } from '../model/verdict';
import { canContradict, isAuthentic, isObscured } from '../model/witnesses';
import { formatCount, plural } from '../text/visible';
import { dangles, type Stretch } from './chainLinks';

/** Receipts that are provably missing between others that are here. */
export interface Hole<Next = EvidenceRecord> {
  before?: EvidenceRecord;
  next: Next;
  /** How many, where a counter tells. */
  missing?: number;
  check: Check;
}

export interface HoleSetting {
  /** The records of every format, by position. */
  all: readonly EvidenceRecord[];
  /** The files that hold a record which may be any receipt. */
  damagedFiles: ReadonlySet<EvidenceFile>;
  /** The user called the evidence an excerpt. */
  allowGaps: boolean;
  /** The heads in an earlier report. */
  knownHeads: ReadonlySet<string>;
}

interface Start {
  stretch: Stretch;
  /** The earlier stretch of the same chain. */
  continues?: Stretch;
  /** For its first receipt. */
  check?: Check;
  hole?: Hole;
}

/** A record that is unreadable or altered may be the very receipt that seems to be missing. */
export function mayBeAnyReceipt(record: EvidenceRecord): boolean {
  return record.signer?.standing === 'invalid' || (isObscured(record) && !record.summary?.link?.isClaimed);
}

/** `stretches` are those of one chain, oldest first. Only the strictly oldest may start from an absent receipt. */
export function* judgeStarts(stretches: readonly Stretch[], rules: ChainRules, setting: HoleSetting): Generator<Start> {
  const hasId = stretches[0]?.first.link.chain !== undefined;
  // Without chain ids, receipts are known to share a log only where they share a key.
  const logOf = ({ file, summary }: LinkedRecord): string => `${file.index} ${hasId || summary.attempt?.heldBy}`;
  const earlierIn = new Map<string, Stretch[]>();
  const hasStart = hasId && stretches.some(({ first }) => first.link.previous === null && isAuthentic(first.record));
  for (const [index, stretch] of stretches.entries()) {
    const { first, from } = stretch;
    const isOldest = index === 0 && !hasStart && from < (stretches[1]?.from ?? Infinity);
    const inLog = first.copies.flatMap((copy) => earlierIn.get(logOf(copy))?.slice(-RECENT) ?? []);
    if (!dangles(first) || first.record.signer?.standing === 'invalid') yield { stretch };
    else if (setting.knownHeads.has(first.link.previous ?? '') && (isOldest || (!hasId && inLog.length === 0)))
      yield { stretch, check: pass('chain', 'It links to a head in the earlier report.') };
    else if (isOldest) {
      const message = 'Its predecessor was not supplied, so the chain is checked from here on.';
      yield { stretch, check: note('chain', message, first.link.at) };
    } else {
      const before = (hasId ? undefined : inLog.findLast(({ to }) => to <= from)) ?? stretches[index - 1];
      yield { stretch, continues: before, ...judgeGap(stretch, before, inLog, rules, setting) };
    }
    if (stretches.length === 1) return;
    const logs = new Set(stretch.nodes.flatMap(({ copies }) => copies.map(logOf)));
    for (const log of logs) if (!earlierIn.get(log)?.push(stretch)) earlierIn.set(log, [stretch]);
  }
}

/** How many of a log's stretches are searched for the one before a hole, since several writers can share a log. */
const RECENT = 16;

/** `inLog` are earlier stretches that have a receipt in the same file. */
function judgeGap(
  { first, from }: Stretch,
  earlier: Stretch | undefined,
  inLog: readonly Stretch[],
  { counter, logsAreWhole }: ChainRules,
  { all, damagedFiles, allowGaps }: HoleSetting,
): Pick<Start, 'check' | 'hole'> {
  const { record: next, link } = first;
  const before = earlier?.last.record;
  const [lower, upper] = [before?.summary.link.seq, link.seq];
  const count = lower !== undefined && upper !== undefined && upper > lower ? upper - lower - 1 : undefined;
  const damaged = findAltered(earlier) ?? findUnreadableBetween(before, next, count ?? 1, all);
  if (damaged) {
    const state = damaged.summary
      ? damaged.signer?.standing === 'invalid'
        ? 'is invalid'
        : 'cannot be hashed'
      : 'cannot be read';
    return {
      check: note('chain', `Its link leads to no receipt here, and ${nameOf(damaged, next)} ${state}.`, link.at),
    };
  }
  const isReliable = before !== undefined && canContradict(before, next);
  if (before && count === 0) {
    const message = `Its link does not match ${nameOf(before, next)}, which has the ${counter} before it.`;
    return { check: (isReliable ? fail : unchecked)('chain', message, link.at) };
  }
  const what = count ? `${plural(count, 'receipt')} ${count === 1 ? 'is' : 'are'}` : 'At least one receipt is';
  const where = before ? `between ${nameOf(before)} and ${nameOf(next, before)}` : `before ${nameOf(next)}`;
  const numbers = count ? `: ${counter} goes from ${formatCount(lower ?? 0)} to ${formatCount(upper ?? 0)}` : '';
  const isCutLog =
    logsAreWhole && next.part.layout === 'sequence' && inLog.some((other) => other === earlier && other.to <= from);
  const mayBeHere = damagedFiles.has(next.file) || earlier?.last.successors.some(({ record }) => !isAuthentic(record));
  const isProved = isReliable && !mayBeHere && (count !== undefined || isCutLog);
  const report = allowGaps ? note : inLog.length === 0 ? missing : isProved ? fail : unchecked;
  const at = count ? [...link.at.slice(0, -1), counter ?? ''] : link.at;
  const advice = allowGaps
    ? undefined
    : 'Ask for the missing receipts, and open them with these. If this is meant to be an excerpt, say so.';
  const check = report(count ? 'seq' : 'chain', `${what} missing ${where}${numbers}.`, at, advice);
  return { check: report === missing ? undefined : check, hole: { before, next, missing: count, check } };
}

/** An altered receipt has another hash, so the link to it is lost. It may also have been moved to another chain. */
function findAltered(earlier: Stretch | undefined): EvidenceRecord | undefined {
  const ends = earlier ? [earlier.last, ...earlier.last.successors] : [];
  return ends.map(({ record }) => record).find(mayBeAnyReceipt);
}

const chainOf = ({ summary }: EvidenceRecord): string | undefined => summary?.link?.chain?.id;

/** An unreadable record has no link, so only its place can show that it is the one that is missing. */
function findUnreadableBetween(
  before: EvidenceRecord | undefined,
  next: EvidenceRecord,
  count: number,
  all: readonly EvidenceRecord[],
): EvidenceRecord | undefined {
  const step = before && before.position > next.position ? 1 : -1;
  const run: EvidenceRecord[] = [];
  // A log can interleave several chains, whose receipts are passed over.
  let passed = 0;
  for (let at = next.position + step; run.length < count; at += step) {
    const record = all[at];
    if (record && isObscured(record) && mayBeAnyReceipt(record)) run.push(record);
    else if (!record || chainOf(record) === chainOf(next) || ++passed > RECENT) return undefined;
  }
  return run[0];
}
