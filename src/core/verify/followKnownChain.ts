// What became of one chain that an earlier report knew.
import type { KnownChain } from '../model/baseline';
import { nameOf, type FileCheck, type LinkedRecord } from '../model/evidence';
import { fail, missing, note, pass, unchecked, type Check } from '../model/verdict';
import { isAuthentic } from '../model/witnesses';
import { formatCount, plural, visible } from '../text/visible';
import { parseTime } from '../time';
import type { Chain } from './chains';
import { hashesOf, headsOf } from './knownChains';

export type Run = Chain['stretches'][number];

export interface Followed {
  known: KnownChain;
  /** `hole`: its receipts resume later. `short`: they stop before the head. `other`: they are another history. */
  fate: 'continued' | 'idle' | 'hole' | 'short' | 'other' | 'unproved';
  check: FileCheck;
}

/** The stretches that may be a known chain's, and those of them that surely are. Only the latter can contradict it. */
export interface Candidates {
  own: readonly Run[];
  sure: readonly Run[];
}

interface ChainTraces extends Candidates {
  /** The receipts that are its head, or link to it. */
  reaching: readonly LinkedRecord[];
  joined: ReadonlySet<LinkedRecord>;
  allowGaps: boolean;
}

const linkOf = ({ summary }: LinkedRecord) => summary.link;

export function followKnownChain(known: KnownChain, { own, sure, reaching, joined, allowGaps }: ChainTraces): Followed {
  const subject = `The chain of ${visible(known.name, 80)}`;
  const result = (fate: Followed['fate'], check: Check, origin?: LinkedRecord): Followed => ({
    known,
    fate,
    check: { ...check, origin },
  });
  const witness = reaching.find(isAuthentic);
  const isUnexplained = ({ first }: Run): boolean => !joined.has(first);
  const unexplained = own.filter(isUnexplained);
  const conflict = conflictByCounter(known, sure) ?? (!witness && conflictByPlace(known, sure.filter(isUnexplained)));
  if (conflict) {
    const message = `${subject} is not the history in the earlier report: ${nameOf(conflict.record)} ${conflict.because}.`;
    const advice = 'Ask the issuer why the chain differs from the one that it exported before.';
    return result('other', fail('baseline', message, undefined, advice), conflict.record);
  }
  if (witness) {
    const verb = headsOf(known).includes(linkOf(witness).previous ?? '') ? 'links to' : 'is';
    const message = `${subject} continues the earlier report: ${nameOf(witness)} ${verb} its head.`;
    return result('continued', pass('baseline', message), witness);
  }
  if (reaching[0]) {
    const message = `${subject} reaches the earlier report’s head only by ${nameOf(reaching[0])}, which is not verified.`;
    return result('unproved', unchecked('baseline', message), reaching[0]);
  }
  const end = unexplained.at(-1)?.last;
  if (!end) return result('idle', note('baseline', `${subject} is in the earlier report, and has no receipts here.`));

  const resumed = unexplained.find(({ first }) => isAfterHead(known, first))?.first;
  if (resumed) {
    const count = (linkOf(resumed).seq ?? NaN) - (known.lastSeq ?? NaN) - 1;
    const what = count > 0 ? `${plural(count, 'receipt')} ${count === 1 ? 'is' : 'are'}` : 'at least one receipt is';
    const message = `${subject} has a hole: ${what} missing between the earlier report’s head and ${nameOf(resumed)}.`;
    return result('hole', (allowGaps ? note : missing)('baseline', message), resumed);
  }
  const { seq } = linkOf(end);
  const message =
    seq !== undefined && known.lastSeq !== undefined && seq < known.lastSeq
      ? `${subject} stops at number ${formatCount(seq)}, short of the earlier report’s head at ${formatCount(known.lastSeq)}.`
      : `${subject} neither holds the earlier report’s head nor links to it. It ends at ${nameOf(end)}.`;
  return result('short', missing('baseline', message), end);
}

function isAfterHead({ lastSeq, lastTime }: KnownChain, { summary: { link, issuedAt } }: LinkedRecord): boolean {
  if (!link.previous) return false;
  if (lastSeq !== undefined && link.seq !== undefined) return link.seq > lastSeq;
  return (issuedAt ?? -Infinity) >= (parseTime(lastTime) ?? Infinity);
}

interface Conflict {
  record: LinkedRecord;
  because: string;
}

/** A number belongs to one receipt. */
function conflictByCounter(known: KnownChain, own: readonly Run[]): Conflict | undefined {
  const { firstSeq, firstHash, lastSeq } = known;
  if (lastSeq === undefined) return undefined;
  const heads = headsOf(known);
  const faultOf = (record: LinkedRecord): string | false => {
    const { seq, previous } = linkOf(record);
    if (seq === undefined) return false;
    const followsHead = heads.includes(previous ?? '');
    if (seq === lastSeq + 1) return !followsHead && 'has the number after its head, and does not link to it';
    if (followsHead) return 'links to its head, and does not have the next number';
    const expected = seq === lastSeq ? heads : seq === firstSeq && firstHash ? [firstHash] : undefined;
    const isOther = expected !== undefined && !hashesOf(record).some((hash) => expected.includes(hash));
    return isOther && `has number ${formatCount(seq)}, which another receipt had then`;
  };
  for (const record of own.flatMap(({ records }) => records)) {
    const because = isAuthentic(record) && faultOf(record);
    if (because) return { record, because };
  }
  return undefined;
}

/** Without the head, an unbroken run can be the same history only if it lies wholly before the head or after it. */
function conflictByPlace(known: KnownChain, runs: readonly Run[]): Conflict | undefined {
  const headTime = parseTime(known.lastTime) ?? NaN;
  const timeOf = ({ summary }: LinkedRecord) => summary.issuedAt ?? NaN;
  for (const { first, last, records } of runs) {
    // The links vouch for what lies between.
    if (!isAuthentic(first) || !isAuthentic(last)) continue;
    const isStart = linkOf(first).previous === null;
    const isKnownFirst = known.firstHash && hashesOf(first).includes(known.firstHash);
    if (isStart && ((known.fromStart && isKnownFirst === false) || timeOf(first) > headTime))
      return { record: first, because: 'starts the chain afresh' };
    if (linkOf(last).seq !== undefined) continue;
    const isAsLong = (isKnownFirst || (isStart && known.fromStart)) && records.length >= known.length;
    if (isAsLong || (timeOf(first) < headTime && timeOf(last) > headTime))
      return { record: last, because: 'ends an unbroken run that should hold its head, and does not' };
  }
  return undefined;
}
