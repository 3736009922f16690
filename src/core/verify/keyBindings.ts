import { isUuid, ownKid, sameId, type PublicKey } from '../keys/key';
import type { SignerClaim } from '../keys/keyring';
import { cite } from '../text/visible';
import { fail, note, pass, unchecked, type Check } from '../model/verdict';

/** Whether the key that signed belongs to whom the signed bytes name. One key directory serves many customers. */
export function checkBindings(claim: SignerClaim, key: PublicKey): Check[] {
  return [checkNamedKey(claim, key), checkIssuer(claim, key), checkAgent(claim, key)].filter(
    (check) => check !== undefined,
  );
}

function checkNamedKey({ thumbprint, fingerprint }: SignerClaim, key: PublicKey): Check | undefined {
  if (!thumbprint && !fingerprint) return undefined;
  if (thumbprint && key.algorithm !== 'ML-DSA-65') {
    return unchecked('key_thumbprint', 'Asqav defines key thumbprints for ML-DSA keys only.');
  }
  return key.thumbprint === thumbprint || key.fingerprint === fingerprint
    ? pass('key_thumbprint', 'The key is the one that the signed bytes name.')
    : fail('key_thumbprint', 'The signed bytes name another key than the one that signed (key_substituted).');
}

const OWN_ISSUER = pass('key_issuer', 'The key belongs to the issuer that the receipt names.');
const NO_OWNER = note(
  'key_issuer',
  'The key file does not say whose key it is, so the issuer named is the signer’s own claim.',
);

function checkIssuer(claim: SignerClaim, key: PublicKey): Check | undefined {
  const { issuer, issuerIsKid, organization, keyName, boundBy } = claim;
  if (!issuer && !organization && !keyName) return undefined;
  const owner = key.issuer ?? key.organization;
  const isOwner = (name: string | undefined): boolean => sameId(key.issuer, name) || sameId(key.organization, name);
  const differs = (report: typeof fail, name: string): Check =>
    report('key_issuer', `The key belongs to ${cite(owner ?? key.kid)}, but the receipt names ${cite(name)}.`);

  if (issuer && !(issuerIsKid && key.kid === issuer)) {
    if (key.issuer && !sameId(key.issuer, issuer)) return differs(fail, issuer);
    // A label cannot be compared with an organization's id, so it stands only beside the right one.
    if (owner && !isOwner(issuer)) {
      if (isUuid(issuer) && isUuid(owner)) return differs(fail, issuer);
      if (!organization) return differs(unchecked, issuer);
    }
  }
  if (organization && owner && !isOwner(organization)) {
    if (key.organization ?? isUuid(key.issuer)) return differs(fail, organization);
    if (boundBy === 'organization' || !issuer) return differs(unchecked, organization);
  }
  const isDescribed = owner !== undefined || (keyName !== undefined && ownKid(key) !== undefined);
  if (keyName && isDescribed && key.kid !== keyName && !isOwner(keyName)) return differs(unchecked, keyName);
  return isDescribed ? OWN_ISSUER : NO_OWNER;
}

function checkAgent({ agent, boundBy }: SignerClaim, key: PublicKey): Check | undefined {
  if (agent && key.agent === agent)
    return pass('key_agent', 'The key is published for the agent that the receipt names.');
  if (agent && key.agent) {
    return unchecked('key_agent', `The key is published for agent ${cite(key.agent)}, not for ${cite(agent)}.`);
  }
  return boundBy === 'agent' ? unchecked('key_agent', 'The key is not published for the signed agent.') : undefined;
}
