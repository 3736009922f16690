// Pipelock's evidence: receipts of versions 1 and 2, the recorder logs around them, and audit packets.
import { decodeBase64 } from '../../bytes';
import { groupBy } from '../../collections';
import { isObject, type JsonObject } from '../../json/value';
import type { EvidenceRecord, RecordCheck } from '../../model/evidence';
import type { Receipt } from '../../model/receipt';
import type { Likelihood, ReceiptFormat, Reread, Surroundings } from '../../model/receiptFormat';
import { readActionReceipt } from './actionReceipt';
import { checkPackets, PACKET_SCHEMA, readPacket } from './auditPacket';
import { checkCloses, checkRotations, checkRunLinks } from './endings';
import { readEvidenceReceipt } from './evidenceReceipt';
import { PIPELOCK_GLOSSARY } from './glossary';
import { checkEndorsements, followKeys } from './handovers';
import { checkLastCheckpoints } from './lastCheckpoints';
import { pathsThrough, tellChainsApart } from './lineage';
import { isActionReceipt, isEvidenceReceipt, isRecorderEntry, readRecorderEntry } from './recorderEntry';
import { checkLog, checkUnsignedLogs, stepsThrough } from './recorderLog';
import { checkSessions } from './sessions';
import { FORMAT_ID, type Site } from './signing';
import { readStatement } from './statements';
import { trailOf, type Trail } from './trail';

const V3_TYPE = 'application/vnd.pipelock.receipt.v3+json';

export const pipelock: ReceiptFormat = {
  id: FORMAT_ID,
  name: 'Pipelock',
  markers: ['action_record', 'record_type', 'prev_hash', 'new_signer_key', 'predecessor_session', 'receipt_count'],
  detect,
  read: (record, document) => (readerOf(record) as Reader)(record, { document, base: [] }),
  nameUnsupported: ({ payloadType }) => (payloadType === V3_TYPE ? 'a Pipelock receipt of version 3' : undefined),
  keyFiles: { readText: (text) => decodeBase64(/^\s*pipelock-ed25519-public-v1\s+(\S+)\s*$/.exec(text)?.[1]) },
  keySource: 'whoever runs Pipelock (flight-recorder-signing.key.pub)',
  // Pipelock's keys have no owner or name that a receipt could contradict.
  describeEmbeddedKey: () => ({}),
  checkKey: () => [],
  followKeys,
  chains: { counter: 'chain_seq', startsWithEveryRun: true, tellApart: tellChainsApart },
  checkTogether,
  glossary: PIPELOCK_GLOSSARY,
  freeForm: ['ext', 'by_class'],
};

/** Only a v2 receipt's mark is signed. The others could be added to another format's receipt, to hide it. */
function detect(record: JsonObject): Likelihood {
  const reader = readerOf(record);
  if (!reader || reader === readEvidenceReceipt) return reader && 'certain';
  return 'payload' in record || isObject(record.signature) ? 'possible' : 'certain';
}

type Reader = (record: JsonObject, site: Site) => Receipt;

function readerOf(record: JsonObject): Reader | undefined {
  if (isActionReceipt(record)) return readActionReceipt;
  if (isEvidenceReceipt(record)) return readEvidenceReceipt;
  if (isRecorderEntry(record)) return readRecorderEntry;
  if ('new_signer_key' in record && 'prior_signer_key' in record)
    return (own, site) => readStatement('endorsement', own, site);
  if ('predecessor_session' in record && 'successor_session' in record)
    return (own, site) => readStatement('runLink', own, site);
  return record.schema_version === PACKET_SCHEMA ? readPacket : undefined;
}

function* checkTogether(own: readonly EvidenceRecord[], _: Reread, surroundings: Surroundings): Generator<RecordCheck> {
  const records = [...own, ...surroundings.framing];
  const kinds = groupBy(records, (record) => trailOf(record).kind);
  const ofKind = (kind: Trail['kind']): EvidenceRecord[] => kinds.get(kind) ?? [];
  const { nodes } = surroundings;
  const paths = pathsThrough(nodes);
  const steps = stepsThrough(records);
  for (const record of records) {
    const problem = trailOf(record).entry?.problem;
    if (problem) yield [record, problem];
  }
  yield* checkLog(steps, surroundings);
  yield* checkUnsignedLogs(own, surroundings.framing);
  for (const path of paths) {
    for (const [{ copies }, check] of checkSessions(path)) for (const copy of copies) yield [copy, check];
  }
  yield* checkRotations(paths, surroundings);
  yield* checkEndorsements(ofKind('endorsement'), ofKind('v1'));
  yield* checkCloses(paths, nodes, steps);
  yield* checkLastCheckpoints(steps, surroundings);
  yield* checkRunLinks(ofKind('runLink'), paths, surroundings);
  yield* checkPackets(ofKind('packet'), records, surroundings);
}
