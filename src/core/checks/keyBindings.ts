import { isUuid, ownKid, sameId, type PublicKey } from '../keys/key';
import type { SignerClaim } from '../keys/keyring';
import { cite } from '../text/visible';
import { fail, note, pass, unchecked, type Check } from '../verdict';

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

function checkIssuer({ issuer, organization, keyName, boundBy }: SignerClaim, key: PublicKey): Check | undefined {
  const owner = key.issuer ?? key.organization;
  const isOwn = (name: string): boolean => [key.issuer, key.organization, key.kid].some((own) => sameId(own, name));
  const differs = (name: string): string =>
    `The key belongs to ${cite(owner ?? key.kid)}, but the receipt names ${cite(name)}.`;
  if (issuer && key.issuer && !sameId(key.issuer, issuer) && key.kid !== issuer)
    return fail('key_issuer', differs(issuer));
  if (organization && owner && !isOwn(organization)) {
    // A key whose issuer is a mere label cannot be compared with an organization's id.
    if (key.organization ?? isUuid(key.issuer)) return fail('key_issuer', differs(organization));
    if (boundBy === 'organization') return unchecked('key_issuer', differs(organization));
  }
  if (keyName && ownKid(key) && !isOwn(keyName)) return unchecked('key_issuer', differs(keyName));
  if (!issuer && !organization && !keyName) return undefined;
  if (owner ?? (keyName && ownKid(key)))
    return pass('key_issuer', 'The key belongs to the issuer that the receipt names.');
  return note(
    'key_issuer',
    'The key file does not say whose key it is, so the issuer named is the signer’s own claim.',
  );
}

function checkAgent({ agent, boundBy }: SignerClaim, key: PublicKey): Check | undefined {
  if (agent && key.agent === agent)
    return pass('key_agent', 'The key is published for the agent that the receipt names.');
  if (agent && key.agent) {
    return unchecked('key_agent', `The key is published for agent ${cite(key.agent)}, not for ${cite(agent)}.`);
  }
  return boundBy === 'agent' ? unchecked('key_agent', 'The key is not published for the signed agent.') : undefined;
}
