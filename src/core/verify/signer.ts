import { formatNamed } from '../formats';
import { ownerOf, ownKid, withoutFragment, type PublicKey } from '../keys/key';
import type { Keyring, SignerClaim } from '../keys/keyring';
import { cite, visible } from '../text/visible';
import { fail, isProblem, note, pass, unchecked, verdictOf, type Check, type Verdict } from '../model/verdict';
import type { Attempt } from './attempt';
import { checkExpected } from './expectedSigners';

/** What an attempt amounts to, given whom the user trusts. */
export interface Signer {
  /** The best verdict that a receipt signed this way can have. */
  standing: Verdict;
  checks: Check[];
  /** The key that the signature holds under. */
  key?: PublicKey;
  isTrusted?: boolean;
  /** It is trusted only because a trusted key handed over to it. */
  isEndorsed?: boolean;
  /** Everything that is said about that key, by the files that decide its standing and by the rest. */
  records?: { deciding: PublicKey[]; others: PublicKey[] };
  /** Which key is needed, where none was found. */
  needs?: string;
  /** The fingerprint of the key that it failed under, where the signed bytes do not name that very key. */
  presumedKey?: string;
}

const TRUSTED = pass('key_trust', 'You trust the key.');
const CARRIED = note(
  'key_trust',
  'The key came with the evidence. Whoever made the file could have made the key too.',
  undefined,
  'Compare its thumbprint with the one that the issuer publishes, then trust it.',
);

export function judgeSigners(attempts: Iterable<Attempt>, keyring: Keyring): Map<Attempt, Signer> {
  const all = [...attempts];
  const proven = new Set(
    all.flatMap(({ claim, heldBy }) => (heldBy && (claim.kid ?? claim.chain) ? [useOf(claim, heldBy)] : [])),
  );
  return new Map(
    all.map((attempt) => [
      attempt,
      attempt.heldBy ? judgeHolder(attempt, attempt.heldBy, keyring) : judgeFailure(attempt, keyring, proven),
    ]),
  );
}

/** With the agent, since the agents of one organization share its `kid` and a key directory can be partial. */
function useOf({ kid, agent, chain }: SignerClaim, fingerprint: string): string {
  return JSON.stringify([kid, agent, chain, fingerprint]);
}

function recordsOf(fingerprint: string, { claim, embedded }: Attempt, keyring: Keyring) {
  const trusted = keyring.trusted.recordsOf(fingerprint);
  const listed = keyring.carried.recordsOf(fingerprint);
  if (trusted.length > 0) return { isTrusted: true, deciding: trusted, others: listed };
  if (listed.length > 0 || !embedded) return { isTrusted: keyring.trusts(fingerprint), deciding: listed, others: [] };
  // A key inside a receipt has no description but the receipt's own.
  const described = formatNamed(claim.format).describeEmbeddedKey(claim);
  const isTrusted = embedded.fingerprint === fingerprint && keyring.thumbprints.has(embedded.thumbprint);
  return { isTrusted, deciding: [{ ...embedded, ...described }], others: [] };
}

export function judgeHolder(attempt: Attempt, heldBy: string, keyring: Keyring): Signer {
  const { claim, embedded, overOtherBytes } = attempt;
  const { isTrusted, ...records } = recordsOf(heldBy, attempt, keyring);
  // A bare copy of a key must not excuse it from what its published entry says.
  const described = records.deciding.filter((key) => key.issuer ?? key.organization ?? key.agent);
  const options = (described.length > 0 ? described : records.deciding).map((key) => ({
    key,
    checks: [...checkNamedKey(claim, key), ...formatNamed(claim.format).checkKey(claim, key)],
  }));
  const best = options.find(({ checks }) => !checks.some(isProblem)) ?? options[0];
  const checks = [
    overOtherBytes ?? pass('signature', `The ${claim.algorithm} signature holds.`),
    (isTrusted ? undefined : checkImpostor(claim, records.deciding, keyring)) ??
      checkExpected(claim, records.deciding, keyring) ??
      (isTrusted ? TRUSTED : CARRIED),
    ...(best?.checks ?? []),
  ];
  if (embedded !== undefined && embedded?.fingerprint !== heldBy && !claim.fingerprint) {
    checks.push(fail('outer_copies', 'The public key beside the signature is not the one that signed.'));
  }
  const standing = verdictOf(checks, isTrusted ? 'verified' : 'self-consistent');
  return { standing, checks, key: best?.key, isTrusted, records };
}

function checkNamedKey({ thumbprint, fingerprint }: SignerClaim, key: PublicKey): Check[] {
  if (!thumbprint && !fingerprint) return [];
  return key.thumbprint === thumbprint || key.fingerprint === fingerprint
    ? [pass('key_thumbprint', 'The key is the one that the receipt names.')]
    : [fail('key_thumbprint', 'The receipt names another key than the one that signed (key_substituted).')];
}

function checkImpostor(claim: SignerClaim, records: readonly PublicKey[], keyring: Keyring): Check | undefined {
  const kid = records.map((key) => key.kid ?? claim.kid).find((name) => keyring.trustedByKid(name));
  return kid
    ? fail('key_trust', `The key calls itself ${cite(kid)}, but the key that you trust by that name is another.`)
    : undefined;
}

/** The key that should have held, among those that did not. */
function findOwnKey(attempt: Attempt, keyring: Keyring, proven: ReadonlySet<string>): PublicKey | undefined {
  const { claim, failedUnder } = attempt;
  const { algorithm, thumbprint, fingerprint, agent, kid } = claim;
  const tried = failedUnder.flatMap((failed) => recordsOf(failed, attempt, keyring).deciding);
  if (thumbprint) return tried.find((key) => key.thumbprint === thumbprint);
  if (fingerprint) return tried.find((key) => key.fingerprint === fingerprint);

  // Carried keys are asked only where the trusted ones are silent, so that adding some cannot excuse a forgery.
  const countOf = (kind: 'agent' | 'kid', name: string | undefined): number =>
    keyring.trusted.count(algorithm, kind, name) || keyring.carried.count(algorithm, kind, name);
  const namesOneKey = countOf('kid', kid) <= 1;
  const named = tried.find(
    (key) => namesOneKey && kid !== undefined && [ownKid(key), withoutFragment(ownKid(key))].includes(kid),
  );
  if (named) return named;
  const agents = tried.filter((key) => agent !== undefined && key.agent === agent);
  const hasUntriedKeys = new Set(agents.map((key) => key.fingerprint)).size < countOf('agent', agent);
  if (hasUntriedKeys) return undefined;
  return agents[0] ?? tried.find((key) => proven.has(useOf(claim, key.fingerprint)));
}

function judgeFailure(attempt: Attempt, keyring: Keyring, proven: ReadonlySet<string>): Signer {
  const { claim, isMalformed } = attempt;
  const own = findOwnKey(attempt, keyring, proven);
  if (own && isMalformed) {
    return {
      standing: 'invalid',
      checks: [fail('signature', `The signature is not a well-formed ${claim.algorithm} signature.`)],
    };
  }
  if (own) {
    const isNamed = claim.thumbprint !== undefined || claim.fingerprint !== undefined;
    const cause = isNamed
      ? 'the receipt was changed after it was signed'
      : 'either the receipt was changed after it was signed, or another key of that name signed it';
    const check = fail('signature', `The signature does not hold under the key of ${ownerOf(own)}: ${cause}.`);
    return { standing: 'invalid', checks: [check], presumedKey: isNamed ? undefined : own.fingerprint };
  }
  return withoutKey(attempt);
}

/** None of the keys that were tried is known to be the signer's. */
export function withoutKey({ claim, isMalformed }: Attempt): Signer {
  const needs = describeKey(claim);
  const advice = `Get it from ${formatNamed(claim.format).keySource}, and trust it.`;
  const check = isMalformed
    ? unchecked('signature', `The signature is not a well-formed ${claim.algorithm} signature.`)
    : unchecked('signature', `The key is missing: ${needs}.`, undefined, advice);
  return { standing: 'unverifiable', checks: [check], needs: isMalformed ? undefined : needs };
}

function describeKey({ algorithm, agent, issuer, organization, kid, thumbprint }: SignerClaim): string {
  const owner = issuer ?? organization;
  const parts = [
    agent && `of agent ${cite(agent)}`,
    owner && `issued by ${cite(owner)}`,
    thumbprint ? `with thumbprint ${visible(thumbprint)}` : kid && kid !== owner && `with kid ${cite(kid)}`,
  ];
  return [`the ${algorithm} key`, ...parts.filter(Boolean)].join(' ');
}

export function describeStanding({ isTrusted, isEndorsed }: Signer): string {
  return isEndorsed
    ? 'handed over to by a key that you trust'
    : isTrusted
      ? 'trusted by you'
      : 'came with the evidence';
}
