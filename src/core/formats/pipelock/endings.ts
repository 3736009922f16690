// What shows where a chain ended: a close, a checkpoint after it, a run link, or a change of key.
import { getOrAdd, groupBy } from '../../collections';
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import type { Surroundings } from '../../model/receiptFormat';
import { fail, missing, note, pass, unchecked, type Check } from '../../model/verdict';
import { canContradict, isAuthentic } from '../../model/witnesses';
import { formatCount } from '../../text/visible';
import type { ChainNode } from '../../verify/chainLinks';
import { isPerRun, mayBeOneSession, RECENT_CHAINS, sessionNamedBy } from './lineage';
import type { LogStep } from './recorderLog';
import { ASK_FOR_REST, asTail, isSameTail, trailOf, within, type Tail } from './trail';

type Paths = readonly (readonly ChainNode[])[];

const CLOSED = pass('chain_end', 'It closes its run, and each run has a log of its own, so no receipt came after it.');
const MAY_GO_ON = note(
  'chain_end',
  'It closes its run. Nothing signed here shows that no later run went on in the same log.',
);

const onCopies = ({ copies }: ChainNode, check: Check): RecordCheck[] => copies.map((copy) => [copy, check]);
const lastOf = (path: readonly ChainNode[]): ChainNode => path.at(-1) as ChainNode;

/** Checkpoints recur, so a log that was cut just after one looks whole. Only one that follows the final close counts. */
export function* checkCloses(
  paths: Paths,
  nodes: readonly ChainNode[],
  steps: readonly LogStep[],
): Generator<RecordCheck> {
  const finals = new Set<EvidenceRecord | undefined>();
  for (const path of paths) {
    const last = lastOf(path);
    if (trailOf(last.record).control?.kind !== 'close' || !isAuthentic(last.record)) continue;
    const isFinal = isPerRun(sessionNamedBy(path).signed);
    if (isFinal) for (const copy of last.copies) finals.add(copy);
    yield* onCopies(last, isFinal ? CLOSED : MAY_GO_ON);
  }
  const ends = new Map(
    nodes.flatMap((node) =>
      node.successors.length > 0 ? [] : node.copies.map((copy) => [copy as EvidenceRecord, node]),
    ),
  );
  for (const { record, v1, v2 } of steps) {
    const end = v2 && trailOf(record).kind === 'checkpoint' && finals.has(v1) && ends.get(v2);
    if (!end || !canContradict(record, v2) || record.summary?.attempt?.heldBy !== v1?.summary?.attempt?.heldBy)
      continue;
    ends.delete(v2);
    yield* onCopies(
      end,
      pass('chain_end', `The checkpoint after the run’s close, ${nameOf(record, v2)}, shows that none came after it.`),
    );
  }
}

/** The ends of the paths of each session, under the name that was signed and under the one that is only stated. */
function endsBySession(paths: Paths): Map<string, ChainNode[]> {
  const ends = new Map<string, ChainNode[]>();
  for (const path of paths) {
    const { signed, stated = '' } = sessionNamedBy(path);
    const last = lastOf(path);
    for (const session of new Set([signed ?? stated, stated])) {
      // A name such as "proxy" is any installation's, so it singles out a log only together with the key.
      getOrAdd(ends, logNamed(session, trailOf(last.record).key), () => []).push(last);
    }
  }
  for (const list of ends.values()) list.sort((a, b) => (a.link.seq ?? 0) - (b.link.seq ?? 0));
  return ends;
}

const logNamed = (session: string, key = ''): string => (isPerRun(session) ? session : `${session} ${key}`);

export function* checkRunLinks(
  links: readonly EvidenceRecord[],
  paths: Paths,
  { allowGaps, damagedFiles }: Surroundings,
): Generator<RecordCheck> {
  if (links.length === 0) return;
  const ends = endsBySession(paths);
  const byHash = new Map(
    paths.flat().flatMap((node) => [node.link, ...(node.link.aliases ?? [])].map(({ hash }) => [hash, node] as const)),
  );
  const oldestEnds = oldestEndsByKey(paths);
  const pinned = new Set<ChainNode>();
  const sequels = new Map<ChainNode, ChainNode | null>();
  const sequelOf = (node: ChainNode) =>
    node.successors.find(({ record }) => canContradict(record, node.record)) ?? null;
  for (const link of links.filter(isAuthentic)) {
    const { tail, handover } = trailOf(link) as Required<ReturnType<typeof trailOf>>;
    const named = byHash.get(tail.hash);
    const goesOn = named && getOrAdd(sequels, named, () => sequelOf(named));
    const last = goesOn ?? named ?? ends.get(logNamed(handover.session, tail.key))?.at(-1);
    if (!last) yield [link, describeAbsentRun(link, oldestEnds.get(tail.key), allowGaps)];
    else if (last === named && isSameTail(tail, { ...asTail(named.record), hash: tail.hash })) {
      const name = nameOf(named.record, link);
      yield [link, pass('chain', `The run ends at the receipt that it names, ${name}.`)];
      if (canContradict(link, named.record) && pinned.size < pinned.add(named).size)
        yield* onCopies(
          named,
          pass('chain_end', `The next run’s link, ${nameOf(link, named.record)}, names it as the last.`),
        );
    } else {
      const isProved = canContradict(link, last.record) && (named !== undefined || !damagedFiles.has(last.record.file));
      const message = `It says that the run ended at chain_seq ${formatCount(tail.seq)}, but ${describeEnd(last, tail, link)}.`;
      yield [link, (isProved ? fail : unchecked)('chain_end', message, ['predecessor_tail_seq'])];
    }
  }
}

const timeOf = ({ summary }: EvidenceRecord): number => summary?.issuedAt ?? Infinity;

/** For each key, the last receipt of the run that ended first. A run that only opened may be the link's own. */
function oldestEndsByKey(paths: Paths): Map<string | undefined, EvidenceRecord> {
  const ends = paths
    .map((path) => lastOf(path).record)
    .filter((record) => isAuthentic(record) && trailOf(record).control?.kind !== 'open');
  return new Map(ends.sort((a, b) => timeOf(b) - timeOf(a)).map((record) => [trailOf(record).key, record]));
}

/** As in any chain, only the oldest run may start from one that is absent. */
function describeAbsentRun(link: EvidenceRecord, oldest: EvidenceRecord | undefined, allowGaps: boolean): Check {
  const absent = 'The run whose end it names was not supplied';
  if (!oldest || timeOf(oldest) >= timeOf(link)) return note('chain', `${absent}.`);
  const message = `${absent}, though an earlier run under that key ends at ${nameOf(oldest, link)}.`;
  return allowGaps ? note('chain', message) : missing('chain', message, ['predecessor_session'], ASK_FOR_REST);
}

function describeEnd({ record, link }: ChainNode, tail: Tail, from: EvidenceRecord): string {
  const seq = link.seq ?? 0;
  if (seq < tail.seq && trailOf(record).key === tail.key) return `here it ends at ${formatCount(seq)}`;
  return seq === tail.seq
    ? `${nameOf(record, from)} is not the receipt that it names`
    : `the run also has ${nameOf(record, from)}`;
}

/** A change of key ends one chain and starts another, so the walker sees no hole between the two. */
export function* checkRotations(paths: Paths, { allowGaps, damagedFiles }: Surroundings): Generator<RecordCheck> {
  const logOf = (record: EvidenceRecord, key?: string): string => `${trailOf(record).entry?.session} ${key}`;
  const ends = groupBy(paths.map(lastOf), ({ record }) => logOf(record, trailOf(record).key));
  const rotations = paths.flatMap((path) =>
    path.filter(({ link }) => link.restartsCount).map((node) => ({ ...node, path })),
  );
  const endsByKey = groupBy(
    (rotations.length > 0 ? paths : []).map((path) => ({ end: lastOf(path), signed: sessionNamedBy(path).signed })),
    ({ end }) => trailOf(end.record).key,
  );
  // An entry's session is unsigned, so only signed sessions can keep a change of key apart from every earlier chain.
  const endUnder = ({ key, seq }: Tail, path: readonly ChainNode[]): ChainNode | undefined => {
    const own = sessionNamedBy(path).signed;
    const mayPrecede = ({ end, signed }: { end: ChainNode; signed?: string }): boolean =>
      (end.link.seq ?? 0) < seq && (signed === own || (!isPerRun(signed) && mayBeOneSession(own, signed)));
    return endsByKey.get(key)?.slice(-RECENT_CHAINS).findLast(mayPrecede)?.end;
  };
  for (const { record, predecessor, path } of rotations) {
    const { tail } = trailOf(record);
    if (!tail || !isAuthentic(record)) continue;
    if (predecessor && canContradict(record, predecessor.record))
      yield* onCopies(
        predecessor,
        pass('chain_end', `A new key takes over from it, at ${nameOf(record, predecessor.record)}.`),
      );
    const before = predecessor ? undefined : (ends.get(logOf(record, tail.key))?.at(-1) ?? endUnder(tail, path));
    const count = tail.seq - (before?.link.seq ?? Infinity);
    if (!before || before === lastOf(path) || count < 0 || damagedFiles.has(before.record.file)) continue;
    const [name, at] = [nameOf(before.record, record), within(record, 'action_record', 'key_transition')];
    const report = count > 0 && allowGaps ? note : count > 0 && before.record.file !== record.file ? missing : fail;
    const message =
      count > 0
        ? `Receipts are missing between ${name} and this change of key: the earlier key reached chain_seq ${formatCount(tail.seq)}.`
        : `Its link does not match ${name}, which has the key and the chain_seq that it names.`;
    yield [record, report('chain', message, at)];
  }
}
