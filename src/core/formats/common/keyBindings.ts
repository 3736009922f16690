// Whether a key belongs to whom a receipt names. One key directory can serve many issuers.
import { isUuid, ownKid, sameId, type PublicKey } from '../../keys/key';
import type { SignerClaim } from '../../keys/keyring';
import { fail, note, pass, unchecked, type Check } from '../../model/verdict';
import { cite } from '../../text/visible';

const OWN_ISSUER = pass('key_issuer', 'The key belongs to the issuer that the receipt names.');
const NO_OWNER = note(
  'key_issuer',
  'The key file does not say whose key it is, so the issuer named is the signer’s own claim.',
);

export function checkIssuer({ issuer, organization, keyName }: Partial<SignerClaim>, key: PublicKey): Check[] {
  if (!issuer && !organization && !keyName) return [];
  const owner = key.issuer ?? key.organization;
  const isOwner = (name: string): boolean => sameId(key.issuer, name) || sameId(key.organization, name);
  const differs = (report: typeof fail, name: string): Check[] => [
    report('key_issuer', `The key belongs to ${cite(owner ?? key.kid)}, but the receipt names ${cite(name)}.`),
  ];
  if (issuer && key.issuer && !sameId(key.issuer, issuer)) return differs(fail, issuer);
  // A label cannot be compared with an organization's id, so it stands only beside the right one.
  if (issuer && owner && !isOwner(issuer)) {
    if (isUuid(issuer) && isUuid(owner)) return differs(fail, issuer);
    if (!organization) return differs(unchecked, issuer);
  }
  if (organization && owner && !isOwner(organization)) {
    if (key.organization ?? isUuid(key.issuer)) return differs(fail, organization);
    if (!issuer && !keyName) return differs(unchecked, organization);
  }
  const isDescribed = owner !== undefined || (keyName !== undefined && ownKid(key) !== undefined);
  if (keyName && isDescribed && key.kid !== keyName && !isOwner(keyName)) return differs(unchecked, keyName);
  return [isDescribed ? OWN_ISSUER : NO_OWNER];
}

export function checkAgent({ agent }: SignerClaim, key: PublicKey): Check[] {
  if (!agent || !key.agent) return [];
  return key.agent === agent
    ? [pass('key_agent', 'The key is published for the agent that the receipt names.')]
    : [unchecked('key_agent', `The key is published for agent ${cite(key.agent)}, not for ${cite(agent)}.`)];
}
