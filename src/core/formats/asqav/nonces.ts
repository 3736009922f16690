import { groupBy } from '../../collections';
import { nameOf, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import { fail, note, pass } from '../../model/verdict';
import { canContradict, rivalsBy } from '../../model/witnesses';
import { extraOf } from './extra';

const FRESH_NONCE = pass('nonce', 'No other receipt here has its nonce.');

const timeOf = ({ summary }: EvidenceRecord): number => summary?.issuedAt ?? 0;

/** Callers choose nonces. Asqav refuses one only to the agent that used it, and only until that receipt expires. */
export function* checkNonces(records: readonly EvidenceRecord[]): Generator<RecordCheck> {
  const nonced = records.filter((record) => extraOf(record).nonce !== undefined);
  const reused = new Map(rivalsBy(nonced, (record) => `${extraOf(record).nonce}\n${record.summary?.issuer}`));
  const replays = new Map(findReplays([...reused.keys()]));
  for (const record of nonced) {
    const [replayed, sharing] = [replays.get(record), reused.get(record)];
    if (replayed)
      yield [record, fail('nonce', `It reuses the nonce of ${nameOf(replayed, record)}, which was still live.`)];
    else if (sharing) yield [record, note('nonce', `It shares its nonce with ${nameOf(sharing, record)}.`)];
    else yield [record, FRESH_NONCE];
  }
}

function* findReplays(records: EvidenceRecord[]): Generator<[EvidenceRecord, EvidenceRecord]> {
  const useOf = (record: EvidenceRecord): string =>
    JSON.stringify([extraOf(record).nonce, record.summary?.issuer, record.summary?.call.agent]);
  for (const uses of groupBy(records, useOf).values()) {
    let live: EvidenceRecord | undefined;
    for (const record of uses.sort((a, b) => timeOf(a) - timeOf(b))) {
      const isLive = live && timeOf(record) < (extraOf(live).expiresAt ?? Infinity);
      if (!live || !isLive || !canContradict(live, record)) live = record;
      else if (live.summary?.identity !== record.summary?.identity) yield [record, live];
    }
  }
}
