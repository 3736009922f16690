// Compares each checkpoint with the chain that it is of.
import { getOrAdd } from '../../collections';
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import { fail, missing, note, pass, unchecked } from '../../model/verdict';
import { canContradict, indexBy, isAuthentic } from '../../model/witnesses';
import { cite, formatCount } from '../../text/visible';
import { keysShownBy, placeOf, sequenceOf } from './place';

type Chain = readonly EvidenceRecord[];

export function hashesOf({ summary }: EvidenceRecord): string[] {
  return summary?.link ? [summary.link, ...(summary.link.aliases ?? [])].map(({ hash }) => hash) : [];
}

/**
 * A checkpoint names no issuer, and many chains are called `default`. So it goes to the one with its receipt, or else
 * with its key. Those of a chain that is not here are listed under `undefined`.
 */
export function checkpointsByChain(
  own: readonly EvidenceRecord[],
  chains: readonly Chain[],
): Map<Chain | undefined, EvidenceRecord[]> {
  const checkpoints = own.filter((record) => placeOf(record).reached);
  const chainWith = new Map<string, Chain>();
  for (const chain of checkpoints.length > 0 ? chains : []) {
    for (const receipt of chain) {
      for (const mark of [...hashesOf(receipt), ...keysShownBy(receipt), ''])
        chainWith.set(`${mark} ${placeOf(receipt).chainId}`, chain);
    }
  }
  const found = new Map<Chain | undefined, EvidenceRecord[]>();
  for (const checkpoint of checkpoints) {
    const { chainId, reached } = placeOf(checkpoint);
    const marks = [reached?.hash, ...keysShownBy(checkpoint), ''];
    const chain = marks.map((mark) => chainWith.get(`${mark} ${chainId}`)).find(Boolean);
    getOrAdd(found, chain, () => []).push(checkpoint);
  }
  return found;
}

export function* checkAnchorLog(
  own: readonly EvidenceRecord[],
  chains: readonly Chain[],
  allowGaps: boolean,
): Generator<RecordCheck> {
  for (const [chain, checkpoints] of checkpointsByChain(own, chains)) {
    const authentic = checkpoints.filter(isAuthentic);
    yield* chain ? checkAgainst(authentic, chain) : reportAbsentChains(authentic, allowGaps);
  }
}

function describeReach(checkpoint: EvidenceRecord): string {
  const { chainId, reached } = placeOf(checkpoint);
  return `It shows that chain ${cite(chainId)} reached receipt ${formatCount(reached?.seq ?? 0)}`;
}

function* reportAbsentChains(checkpoints: readonly EvidenceRecord[], allowGaps: boolean): Generator<RecordCheck> {
  const reachOf = (checkpoint: EvidenceRecord): number => placeOf(checkpoint).reached?.seq ?? 0;
  const inOrder = checkpoints.toSorted((a, b) => reachOf(a) - reachOf(b));
  const advice = 'Ask for that chain, and open it with these. If this is meant to be an excerpt, say so.';
  for (const furthest of new Map(inOrder.map((checkpoint) => [placeOf(checkpoint).chainId, checkpoint])).values()) {
    const message = `${describeReach(furthest)}, but none of that chain is here.`;
    yield [furthest, allowGaps ? note('chain_end', message) : missing('chain_end', message, undefined, advice)];
  }
}

function* checkAgainst(checkpoints: readonly EvidenceRecord[], receipts: Chain): Generator<RecordCheck> {
  const keys = new Set(receipts.flatMap(keysShownBy));
  const bySeq = indexBy(receipts, (record) => String(sequenceOf(record)));
  const last = receipts.findLast(isAuthentic) ?? (receipts.at(-1) as EvidenceRecord);
  let furthest = 0;
  for (const checkpoint of checkpoints) {
    const { seq = 0, hash = '' } = placeOf(checkpoint).reached ?? {};
    const there = bySeq.get(String(seq));
    // Another installation can have a chain of the same name, under its own key.
    const isOwn = keysShownBy(checkpoint).some((key) => keys.has(key));
    const report = isOwn && canContradict(checkpoint, there ?? last) ? fail : unchecked;
    if (there && hashesOf(there).includes(hash))
      yield [checkpoint, pass('chain', `The chain has the receipt that it names, ${nameOf(there, checkpoint)}.`)];
    else if (there)
      yield [
        checkpoint,
        report('chain_end', `It names another receipt ${formatCount(seq)} than ${nameOf(there, checkpoint)}.`),
      ];
    else if (seq < sequenceOf(last)) yield [checkpoint, note('chain', 'The receipt that it names was not supplied.')];
    else {
      const message = `${describeReach(checkpoint)}, but here the chain ends at ${formatCount(sequenceOf(last))}.`;
      yield [checkpoint, report('chain_end', message)];
    }
    furthest = Math.max(furthest, seq);
  }
  if (furthest > 0 && furthest < sequenceOf(last))
    yield [last, note('chain_end', 'The chain goes on past its last checkpoint.')];
}
