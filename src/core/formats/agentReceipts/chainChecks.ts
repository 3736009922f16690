// What Agent Receipts asks of a chain, beyond its links and numbers.
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import type { Reread, Surroundings } from '../../model/receiptFormat';
import { fail, note, pass, unchecked } from '../../model/verdict';
import { canContradict, indexBy, isAuthentic, rivalsBy } from '../../model/witnesses';
import { checkAnchorLog } from './anchorLog';
import { chainsIn } from './installations';
import { placeOf, sequenceOf } from './place';

const CLOSES = pass('chain_end', 'It is terminal: it closes its chain, so none was cut from the end.');

export function* checkChains(
  own: readonly EvidenceRecord[],
  _: Reread,
  { allowGaps }: Surroundings,
): Generator<RecordCheck> {
  const chains = chainsIn(own);
  if (chains.length > 1) yield* checkIssuers(own);
  for (const receipts of chains) {
    yield* checkEnd(receipts);
    for (const [record, rival] of rivalsBy(receipts, (record) => placeOf(record).retryKey)) {
      yield [record, note('duplicate', `It has the idempotency key of ${nameOf(rival, record)}, so one is a retry.`)];
    }
  }
  yield* checkAnchorLog(own, chains, allowGaps);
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
