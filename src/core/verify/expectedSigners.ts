// A key directory says who is who, and not whom the user expects.
import { getOrAdd } from '../collections';
import { groupByIssuer, issuerIdsOf, plainId, type Issuer } from '../keys/issuers';
import { ownerOf, type PublicKey } from '../keys/key';
import type { Keyring, SignerClaim, TrustedKeyFile } from '../keys/keyring';
import { note, unchecked, type Check } from '../model/verdict';
import { formatCount, listOf, plural } from '../text/visible';
import type { Judgement } from './judge';
import type { Signer } from './signer';

/** Where the user named issuers, no other will do. `records` are what is said of the key that signed. */
export function checkExpected(
  claim: SignerClaim,
  records: readonly PublicKey[],
  { issuers }: Keyring,
): Check | undefined {
  const [key] = records;
  if (!key || issuers.size === 0 || idsOfSigner(claim, records).some((id) => issuers.has(id))) return undefined;
  const message = `It is signed by ${ownerOf(key)}, which is not an issuer that you named: ${listOf([...issuers])}.`;
  return unchecked('key_trust', message, undefined, 'If you expect this issuer too, add it with --issuer.');
}

/** The receipt's word on its issuer counts only where no key file gives one. */
function idsOfSigner(claim: SignerClaim, records: readonly PublicKey[]): string[] {
  const listed = records.flatMap(issuerIdsOf);
  const isKeyName = listed.length === 0 || records.some(({ kid }) => kid === claim.keyName);
  const keyName = claim.keyName && isKeyName ? [plainId(claim.keyName)] : [];
  return [...(listed.length > 0 ? listed : issuerIdsOf(claim)), ...keyName];
}

/** Gives for any signer the objection that a trusted file lists other issuers too, while the user has named none. */
export function checkIssuerIsNamed(
  signers: readonly Signer[],
  keyring: Keyring,
): (signer: Signer) => Check | undefined {
  if (keyring.issuers.size > 0) return () => undefined;
  const used = fingerprintsOf(signers);
  const isIdle = ({ keys }: Issuer): boolean => !keys.some(({ fingerprint }) => used.has(fingerprint));
  const directory = keyring.files
    .map(({ label, keys }) => ({ label, issuers: groupByIssuer(keys) }))
    .find(({ issuers }) => issuers.length > 1 && issuers.some(isIdle));
  if (!directory) return () => undefined;
  const lists = `${directory.label} lists ${formatCount(directory.issuers.length)} issuers, and you named none`;
  const advice =
    'Name the issuer that you expect with --issuer ID. Take the id from the issuer, not from the evidence.';
  const checkOf = (key: PublicKey): Check =>
    unchecked('key_trust', `It is signed by ${ownerOf(key)}, but ${lists}.`, undefined, advice);
  const checks = new Map<PublicKey, Check>();
  return ({ key }) => key && getOrAdd(checks, key, () => checkOf(key));
}

/** Tells what the user trusted to no effect, which is often why a key is missing. */
export function noteIdleTrust({ entries, sealers }: Judgement, keyring: Keyring): Check[] {
  if (keyring.files.length + keyring.thumbprints.size === 0) return [];
  const signers = [...new Set(entries.flatMap(({ signer }) => signer ?? [])), ...sealers];
  if (signers.length === 0) return [];
  const used = fingerprintsOf(signers);
  const idleFiles = keyring.files.filter(({ keys }) => !keys.some(({ fingerprint }) => used.has(fingerprint)));
  const thumbprintNotes = [...keyring.thumbprints].flatMap((thumbprint) => {
    const file = keyring.files.find(({ keys }) => keys.some((key) => key.thumbprint === thumbprint));
    if (file) return `The key with thumbprint ${thumbprint} was already trusted, through ${file.label}.`;
    const hasSigned = signers.some(({ key }) => key?.thumbprint === thumbprint);
    return hasSigned ? [] : `No key with thumbprint ${thumbprint} signed anything here.`;
  });
  const messages = idleFiles.map(({ label }) => `No key in ${label} was found to have signed anything here.`);
  return [...messages, ...thumbprintNotes].map((message) => note('key_files', message));
}

export function notePartialDirectories(files: readonly Partial<TrustedKeyFile>[]): Check[] {
  return files.flatMap(({ label, keys }) => {
    if (!keys?.some(({ isFromOnePage }) => isFromOnePage)) return [];
    const message = `${label} is one page of a longer key directory. It holds ${plural(keys.length, 'key')}, and says nothing of the rest.`;
    return note('key_files', message, undefined, 'Save the other pages too, and trust each.');
  });
}

function fingerprintsOf(signers: readonly Signer[]): Set<string | undefined> {
  return new Set(signers.map(({ key, presumedKey }) => key?.fingerprint ?? presumedKey));
}
