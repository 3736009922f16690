// What Agent Receipts asks of a chain, beyond its links and numbers.
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import { fail, note, pass, unchecked } from '../../model/verdict';
import { canContradict, indexBy, isAuthentic, rivalsBy } from '../../model/witnesses';
import { cite, formatCount } from '../../text/visible';
import { chainsIn, placeOf, sequenceOf } from './place';

const CLOSES = pass('chain_end', 'It is terminal: it closes its chain, so none was cut from the end.');

export function* checkChains(own: readonly EvidenceRecord[]): Generator<RecordCheck> {
  const chains = chainsIn(own);
  if (chains.length > 1) yield* checkIssuers(own);
  for (const { receipts, checkpoints } of chains) {
    yield* checkEnd(receipts);
    yield* checkAgainst(checkpoints, receipts);
    for (const [record, rival] of rivalsBy(receipts, (record) => placeOf(record).retryKey)) {
      yield [record, note('duplicate', `It has the idempotency key of ${nameOf(rival, record)}, so one is a retry.`)];
    }
  }
  yield* noteParents(own);
}

function* checkIssuers(own: readonly EvidenceRecord[]): Generator<RecordCheck> {
  const byHash = indexBy(own, ({ summary }) => summary?.link?.hash);
  for (const record of own) {
    const link = record.summary?.link;
    const before = byHash.get(link?.previous ?? '');
    if (before && before.summary?.link?.chain?.id !== link?.chain?.id)
      yield [
        record,
        fail('chain', `It links to ${nameOf(before, record)}, which is of another chain or issuer.`, link?.at),
      ];
  }
}

function* checkEnd(receipts: readonly EvidenceRecord[]): Generator<RecordCheck> {
  const terminals = receipts.filter((record) => placeOf(record).isTerminal && isAuthentic(record));
  const end = terminals.find(({ signer }) => signer?.isTrusted) ?? terminals[0];
  if (!end) return;
  for (const record of terminals) yield [record, CLOSES];
  for (const record of receipts.filter((record) => sequenceOf(record) > sequenceOf(end))) {
    const report = canContradict(end, record) ? fail : unchecked;
    yield [record, report('chain_end', `It comes after ${nameOf(end, record)}, which closed the chain.`)];
  }
}

function* checkAgainst(
  checkpoints: readonly EvidenceRecord[],
  receipts: readonly EvidenceRecord[],
): Generator<RecordCheck> {
  if (checkpoints.length === 0) return;
  const keys = new Set(receipts.flatMap(({ signer }) => signer?.key?.fingerprint ?? []));
  const bySeq = indexBy(receipts, (record) => String(sequenceOf(record)));
  const last = receipts.findLast(isAuthentic) ?? (receipts.at(-1) as EvidenceRecord);
  const newKey = placeOf(last).newKey;
  const isOwn = ({ signer }: EvidenceRecord): boolean =>
    keys.has(signer?.key?.fingerprint ?? '') || Buffer.from(signer?.key?.bytes ?? []).toString('hex') === newKey;
  let furthest = 0;
  for (const checkpoint of checkpoints.filter(isAuthentic)) {
    const { seq = 0, hash } = placeOf(checkpoint).reached ?? {};
    const there = bySeq.get(String(seq));
    const hashes = [there?.summary?.link, ...(there?.summary?.link?.aliases ?? [])].map((link) => link?.hash);
    // Another installation can have a chain of the same name, under its own key.
    const report = isOwn(checkpoint) && canContradict(checkpoint, there ?? last) ? fail : unchecked;
    if (there && hashes.includes(hash))
      yield [checkpoint, pass('chain', `The chain has the receipt that it names, ${nameOf(there, checkpoint)}.`)];
    else if (there)
      yield [
        checkpoint,
        report('chain_end', `It names another receipt ${formatCount(seq)} than ${nameOf(there, checkpoint)}.`),
      ];
    else if (seq < sequenceOf(last)) yield [checkpoint, note('chain', 'The receipt that it names was not supplied.')];
    else {
      const message = `It shows that chain ${cite(placeOf(last).chainId)} reached receipt ${formatCount(seq)}, but here the chain ends at ${formatCount(sequenceOf(last))}.`;
      yield [checkpoint, report('chain_end', message)];
    }
    furthest = Math.max(furthest, seq);
  }
  if (furthest > 0 && furthest < sequenceOf(last))
    yield [last, note('chain_end', 'The chain goes on past its last checkpoint.')];
}

/** A sub-agent names its parent by id and not by hash, so neither answer proves much. */
function* noteParents(own: readonly EvidenceRecord[]): Generator<RecordCheck> {
  const delegated = own.filter((record) => placeOf(record).parent);
  const byId = indexBy(delegated.length > 0 ? own : [], ({ summary }) => summary?.receiptId);
  for (const record of delegated) {
    const { parent: named, principal } = placeOf(record);
    const parent = byId.get(named?.receiptId ?? '');
    const fits =
      parent &&
      parent.summary?.issuer === named?.issuer &&
      placeOf(parent).chainId === named?.chainId &&
      placeOf(parent).principal === principal;
    const found = parent
      ? `${nameOf(parent, record)}, which ${fits ? 'has the' : 'does not have the'} issuer, chain and principal that it gives`
      : 'a receipt that was not supplied';
    yield [
      record,
      note('delegation', `It is a sub-agent’s, and names as its parent ${found}.`, ['credentialSubject', 'delegation']),
    ];
  }
}
