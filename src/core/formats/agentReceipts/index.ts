// Agent Receipts, as Obsigna's daemon, proxy and SDKs write them.
import { membersOf, textsOf, type JsonObject } from '../../json/value';
import type { ReceiptFormat } from '../../model/receiptFormat';
import { checkChains } from './chainChecks';
import { isCheckpointBody, readCheckpoint } from './checkpoint';
import { AGENT_RECEIPTS_GLOSSARY } from './glossary';
import { tellInstallationsApart } from './installations';
import { checkKey, DID_MAP, followKeys } from './keys';
import { readCredential } from './read';

const isCredential = ({ type }: JsonObject): boolean =>
  textsOf(type).some((name) => name === 'AgentReceipt' || name === 'AIActionReceipt');

export const agentReceipts: ReceiptFormat = {
  id: 'agent-receipts',
  name: 'Agent Receipts',
  markers: ['credentialSubject', 'receipt_hash'],
  detect: (record) => (isCredential(record) || isCheckpointBody(membersOf(record.payload)) ? 'certain' : undefined),
  read: (record, document) => (isCredential(record) ? readCredential : readCheckpoint)(record, document),
  // The anchor log holds other events beside its checkpoints.
  isAside: (record) => 'anchored_at' in record && 'event_type' in record,
  keyFiles: DID_MAP,
  keySource: 'whoever runs the agent (signing.key.pub, and any earlier key beside it)',
  describeEmbeddedKey: ({ kid }) => ({ kid }),
  checkKey,
  followKeys,
  chains: { counter: 'sequence', tellApart: tellInstallationsApart },
  checkTogether: checkChains,
  glossary: AGENT_RECEIPTS_GLOSSARY,
  freeForm: ['parameters_disclosure'],
};
