// Which key has to sign what, and where an endorsement passes trust on. A key_transition alone passes on none.
import { groupBy } from '../../collections';
import { nameOf, signatureHolds, type EvidenceRecord, type RecordCheck } from '../../model/evidence';
import type { ExpectedKey, SignedWith } from '../../model/receiptFormat';
import { note, pass } from '../../model/verdict';
import { indexBy, isAuthentic } from '../../model/witnesses';
import type { ChainNode } from '../../verify/chainLinks';
import { pathsThrough } from './lineage';
import { stepsThrough, type LogStep } from './recorderLog';
import { trailOf, type Trail } from './trail';

/** For one change of key. Each is weighed for every receipt that claims that change. */
const MOST_ENDORSEMENTS = 16;

const boundaryOf = ({ tail, handover, key }: Trail): string | undefined =>
  tail && `${tail.key} ${tail.seq} ${tail.hash} ${handover?.key ?? key}`;

export function followKeys(
  own: readonly EvidenceRecord[],
  signedWith: SignedWith,
  followLinks: () => ChainNode[],
): void {
  const judged = new Map<EvidenceRecord, EvidenceRecord>();
  const latest = (record: EvidenceRecord): EvidenceRecord => judged.get(record) ?? record;
  const follow: Following['follow'] = (record, expected) => void judged.set(record, signedWith(record, expected));
  /** Gives a record the standing that the witness's key has, if that key signed it. */
  const likeWitness = (record: EvidenceRecord, witness: EvidenceRecord | undefined, isOptional = true): void => {
    const key = witness && latest(witness).signer?.key;
    if (key) follow(record, { key, witness, isEndorsed: true, isOptional });
  };
  const kinds = groupBy(own, (record) => trailOf(record).kind);
  const endorsements = kinds.get('endorsement') ?? [];
  if (endorsements.length > 0) followEndorsements(followLinks(), endorsements, { follow, likeWitness });
  if (endorsements.length === 0 && !kinds.has('checkpoint')) return;

  const steps = stepsThrough(own);
  const witnesses = new Map<LogStep | undefined, EvidenceRecord | undefined>();
  const nextReceipts = receiptsAfter(steps);
  for (const step of steps) {
    const { record } = step;
    const [witness, { kind }] = [witnesses.get(step.earlier), trailOf(record)];
    if (kind === 'v2' && endorsements.length > 0) likeWitness(record, witness);
    if (kind === 'checkpoint') {
      likeWitness(record, witness);
      // A restart under a new key can write a checkpoint before its first receipt.
      if (!signatureHolds(latest(record))) likeWitness(record, nextReceipts.get(step));
      if (!signatureHolds(latest(record))) likeWitness(record, witness, false);
    }
    witnesses.set(step, kind !== 'checkpoint' && isAuthentic(record) ? record : witness);
  }
  const links = endorsements.length > 0 ? (kinds.get('runLink') ?? []) : [];
  const byHash = indexBy(links.length > 0 ? own : [], ({ summary }) => summary?.link?.hash);
  for (const link of links) likeWitness(link, byHash.get(trailOf(link).tail?.hash ?? ''));
}

function receiptsAfter(steps: readonly LogStep[]): Map<LogStep | undefined, EvidenceRecord | undefined> {
  const next = new Map<LogStep | undefined, EvidenceRecord | undefined>();
  for (const step of steps.toReversed())
    next.set(step.earlier, trailOf(step.record).kind === 'checkpoint' ? next.get(step) : step.record);
  return next;
}

interface Following {
  follow(record: EvidenceRecord, expected: ExpectedKey): void;
  likeWitness(record: EvidenceRecord, witness: EvidenceRecord | undefined): void;
}

/** Trust goes forward from an endorsed change of key: along the links, and past a hole within one signed run. */
function followEndorsements(
  nodes: readonly ChainNode[],
  endorsements: EvidenceRecord[],
  { follow, likeWitness }: Following,
): void {
  const byBoundary = groupBy(endorsements, (record) => boundaryOf(trailOf(record)));
  const byRun = new Map<string | undefined, EvidenceRecord>();
  const paths = pathsThrough(nodes).sort(([a], [b]) => (a?.link.seq ?? 0) - (b?.link.seq ?? 0));
  for (const path of paths) {
    let session: string | undefined;
    let witness = byRun.get(path[0] && trailOf(path[0].record).run);
    for (const { record, copies } of path) {
      const trail = trailOf(record);
      session = trail.control?.session ?? session;
      const key = record.signer?.key;
      if (trail.tail) {
        const fitting = (byBoundary.get(boundaryOf(trail) ?? '') ?? [])
          .slice(0, MOST_ENDORSEMENTS)
          .filter((endorsement) => session === undefined || trailOf(endorsement).handover?.session === session);
        for (const endorsement of fitting) likeWitness(endorsement, witness);
        const endorsement = fitting.find(isAuthentic);
        // The endorsement names the key by the receipt's signer_key, which has to be the key that signed.
        const isNamed = key && Buffer.from(key.bytes).toString('hex') === trail.key;
        witness = endorsement && isNamed ? record : undefined;
        if (endorsement && isNamed)
          for (const copy of copies) follow(copy, { key, witness: endorsement, isEndorsed: true, isOptional: true });
      } else for (const copy of copies) likeWitness(copy, witness);
      if (witness && trail.run) byRun.set(trail.run, witness);
    }
  }
}

export function* checkEndorsements(
  endorsements: readonly EvidenceRecord[],
  receipts: readonly EvidenceRecord[],
): Generator<RecordCheck> {
  const rotations = indexBy(endorsements.length > 0 ? receipts : [], (record) => boundaryOf(trailOf(record)));
  for (const endorsement of endorsements.filter(isAuthentic)) {
    const rotation = rotations.get(boundaryOf(trailOf(endorsement)) ?? '');
    const [signed, named] = [rotation && trailOf(rotation).control?.session, trailOf(endorsement).handover?.session];
    yield rotation && (signed === undefined || signed === named)
      ? [endorsement, pass('rotation', `It names the change of key at ${nameOf(rotation, endorsement)}.`)]
      : [endorsement, note('rotation', 'No change of key here is the one that it names, so it passes on no trust.')];
  }
}
