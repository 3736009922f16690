// ACTA receipts, as protect-mcp writes them.
import { bareDigest } from '../../bytes';
import { isObject, membersOf, textOf, type JsonObject } from '../../json/value';
import type { Likelihood, ReceiptFormat } from '../../model/receiptFormat';
import { checkAgent, checkIssuer } from '../common/keyBindings';
import { readDisclosures } from './disclosures';
import { ACTA_GLOSSARY } from './glossary';
import { protectMcpPolicies } from './policies/protectMcpPolicies';
import { COMMITTED, readActa } from './read';
import { readUnsignedLine } from './unsigned';

export const acta: ReceiptFormat = {
  id: 'acta',
  name: 'ACTA',
  markers: [
    'payload',
    'request_id',
    'reason_code',
    'decision',
    'committed_fields_root',
    'disclosures',
    'hook_event_name',
  ],
  detect,
  read: readActa,
  readUnsigned: readUnsignedLine,
  readDisclosures,
  policies: protectMcpPolicies,
  keyFiles: {
    keyMembers: ['publicKey', 'publicKeyHex'],
    listIn: ({ verification }) => membersOf(verification).signing_keys,
  },
  keySource: 'whoever runs the gateway (gateway-signer.json or jwks.json)',
  // A gateway's key signs for all the agents behind it.
  describeEmbeddedKey: ({ kid, issuer, organization }) => ({ kid, issuer, organization }),
  // A receipt's issuer is usually a `kid`, while a key file's issuer is a name for people.
  checkKey: (claim, key) => [
    ...checkIssuer(
      claim.issuer === key.kid ? { ...claim, issuer: undefined, keyName: claim.keyName ?? key.kid } : claim,
      key,
    ),
    ...checkAgent(claim, key),
  ],
  chains: { mayRace: true, logsAreWhole: true },
  glossary: ACTA_GLOSSARY,
  freeForm: ['payload_preview'],
};

function detect(record: JsonObject): Likelihood {
  const { payload, signature } = record;
  if (!isObject(payload)) {
    if (record.type === COMMITTED || ('committed_fields_root' in record && !('disclosures' in record)))
      return 'certain';
    return textOf(membersOf(signature).sig) ? 'possible' : undefined;
  }
  // A v2 signature covers these three members, so adding them to another receipt only breaks it.
  const isV2 = 'v' in record && 'algorithm' in record && 'kid' in record && !isObject(signature);
  if (isV2 || textOf(payload.spec)?.startsWith('draft-farley') || bareDigest(payload.public_key)) return 'certain';
  const hasOwnMember =
    'issuer_id' in payload || 'previousReceiptHash' in payload || textOf(payload.type)?.startsWith('protectmcp:');
  return hasOwnMember || 'alg' in membersOf(signature) ? 'possible' : undefined;
}
