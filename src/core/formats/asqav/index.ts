// Asqav's receipts, audit packs and client bundles.
import { anyDigest } from '../../bytes';
import type { JsonDocument } from '../../json/parse';
import { membersOf, textOf, type JsonObject } from '../../json/value';
import type { PublicKey } from '../../keys/key';
import type { SignerClaim } from '../../keys/keyring';
import type { Receipt } from '../../model/receipt';
import type { ReceiptFormat } from '../../model/receiptFormat';
import { unchecked, type Check } from '../../model/verdict';
import { checkAgent, checkIssuer } from '../common/keyBindings';
import { unsignedRecord } from '../common/unsigned';
import { explain, readCall } from './call';
import { checkCounterparties } from './counterparty';
import { detect, embeddedIn, nameUnsupported } from './detect';
import { ASQAV_GLOSSARY } from './glossary';
import { merkleBundle } from './merkleBundle';
import { checkNonces } from './nonces';
import { auditPack } from './pack';
import { readAsqav } from './read';

export const asqav: ReceiptFormat = {
  id: 'asqav',
  name: 'Asqav',
  markers: `payload message_b64 server_timestamp result_digest action_type signed_envelope asqav.receipt bundle_digest
    receipt_count chain_integrity`.split(/\s+/),
  detect,
  read: readAsqav,
  embeddedIn,
  readUnsigned: readSigningRequest,
  nameUnsupported,
  containers: [auditPack, merkleBundle],
  keyFiles: {
    listIn: ({ jwks }) => membersOf(jwks).keys,
    isOnePage: ({ next_offset, total }, listed) => next_offset != null || (typeof total === 'number' && total > listed),
    // Its directory gives every key a status, so one without has lost it.
    needsStatus: (entry) => (entry.issuer_id ?? entry.org_id) != null && (entry.public_key ?? entry.pub) != null,
  },
  keySource: 'https://api.asqav.com/.well-known/jwks.json',
  describeEmbeddedKey: ({ kid, agent, issuer, organization }) => ({ kid, agent, issuer, organization }),
  checkKey,
  chains: { counter: 'seq' },
  *checkTogether(own, reread) {
    yield* checkNonces(own);
    yield* checkCounterparties(own, reread);
  },
  glossary: ASQAV_GLOSSARY,
  freeForm: ['context', 'metadata'],
};

function checkKey(claim: SignerClaim, key: PublicKey): Check[] {
  // A flat receipt is tied to its signer by the organization alone, and a bare message by the agent alone.
  const checks = checkIssuer(claim.kind === 'flat' ? { organization: claim.organization } : claim, key);
  const agent = checkAgent(claim, key);
  const isUnbound = claim.kind === 'message' && agent.length === 0;
  return checks.concat(isUnbound ? unchecked('key_agent', 'The key is not published for the signed agent.') : agent);
}

function readSigningRequest(record: JsonObject, document: JsonDocument): Receipt | undefined {
  const unsignedResultDigest = anyDigest(record.result_digest ?? membersOf(record.execution_evidence).result_digest);
  const isRequest =
    textOf(record.action_type) && ('context' in record || 'hash' in record || 'compliance_mode' in record);
  if (!unsignedResultDigest && !isRequest) return undefined;
  const call = readCall(record);
  const facts = { format: 'asqav', signing: 'companion' as const, call, unsignedResultDigest };
  return unsignedRecord({ record, document, what: 'a signing request' }, facts, () => explain(call, record));
}
