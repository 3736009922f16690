// Checks that relate a receipt to others, chains apart.
import { sha256Hex } from '../bytes';
import { getOrAdd, groupBy, uniqueBy } from '../collections';
import type { Disclosure, Receipt } from '../model/receipt';
import { cite } from '../text/visible';
import { fail, note, pass, unchecked, type Check } from '../model/verdict';
import { rivalsBy } from './agentChains';
import {
  canContradict,
  indexBy,
  isAuthentic,
  nameOf,
  signatureHolds,
  type Entry,
  type FileCheck,
  type Origin,
} from '../model/evidence';

export function markTwins(entries: readonly Entry[]): void {
  for (const copies of groupBy(entries, (entry) => entry.summary?.identity).values()) {
    if (copies.length > 1) markCopies(copies);
  }
}

function markCopies(copies: readonly Entry[]): void {
  const firsts = new Map<string, Entry>();
  for (const entry of copies) {
    const { summary, signer } = entry;
    // By the key that holds and not by the attempt, which differs between a pack's entry and the bare receipt.
    const name = `${summary?.attempt?.heldBy} ${signer?.standing ?? summary?.signing}`;
    const first = getOrAdd(firsts, name, () => entry);
    if (first === entry) continue;
    entry.copyOf = first;
    entry.checks.push(note('duplicate', `It is a copy of ${nameOf(first, entry)}.`));
  }
}

const FRESH_NONCE = pass('nonce', 'No other receipt here has its nonce.');

export function checkNonces(entries: readonly Entry[]): void {
  const nonced = entries.filter((entry) => entry.summary?.nonce !== undefined);
  const reused = new Map(rivalsBy(nonced, ({ summary }) => `${summary?.nonce}\n${summary?.issuer}`));
  for (const entry of nonced) {
    const rival = reused.get(entry);
    entry.checks.push(
      rival ? fail('nonce', `It shares its nonce with ${nameOf(rival, entry)}, so one may be a replay.`) : FRESH_NONCE,
    );
  }
}

/** Returns, for each authentic receipt with a binding, the envelope hash of the receipt that it binds. */
export function checkCounterparties(
  entries: readonly Entry[],
  reread: (entry: Entry) => Receipt | undefined,
): Map<Entry, string | undefined> {
  const bindings = new Map<Entry, string | undefined>();
  const binding = entries.filter((entry) => entry.summary?.counterparty);
  if (binding.length === 0) return bindings;
  const byHash = indexBy(entries, (entry) => entry.summary?.envelopeHash);
  const byId = indexBy(entries, (entry) => entry.summary?.signatureId);
  const respellings = new Map<Entry, string[]>();
  const hashesOf = (origin: Entry): string[] =>
    getOrAdd(respellings, origin, () => Array.from(reread(origin)?.anchors?.committed() ?? [], sha256Hex));
  const at = ['payload', 'counterparty_binding', 'envelope_hash'];
  for (const entry of binding) {
    const { hash = '', signatureId = '' } = entry.summary?.counterparty ?? {};
    const named = byId.get(signatureId);
    const origin = byHash.get(hash) ?? (named && hashesOf(named).includes(hash) ? named : undefined);
    if (origin && isAuthentic(entry)) bindings.set(entry, origin.summary?.envelopeHash);
    if (origin) entry.checks.push(pass('counterparty', `It binds ${nameOf(origin, entry)}.`));
    else if (!named) entry.checks.push(unchecked('counterparty', 'The receipt that it binds was not supplied.', at));
    else {
      const report = canContradict(named, entry) ? fail : unchecked;
      entry.checks.push(report('counterparty', `It names ${nameOf(named, entry)}, but binds different bytes.`, at));
    }
  }
  return bindings;
}

const MAX_FIELDS = 1024;

/** Gives each receipt the values that it is shown to commit to, and reports disclosures that fail. */
export function applyDisclosures(
  entries: readonly Entry[],
  supplied: readonly { disclosure: Disclosure; origin: Origin }[],
): FileCheck[] {
  if (supplied.length === 0) return [];
  const distinct = uniqueBy(supplied, ({ disclosure }) => `${disclosure.kind} ${disclosure.digest} ${disclosure.name}`);
  const byDigest = groupBy(distinct, ({ disclosure }) => `${disclosure.kind} ${disclosure.digest}`);
  const opened = new Set<string>();
  const known = new Set<string | undefined>();
  for (const entry of entries) {
    const { argumentsDigest, commitments = [], envelopeHash } = entry.summary ?? {};
    const fields: typeof distinct = [];
    for (const digest of commitments)
      fields.push(...(byDigest.get(`fields ${digest}`) ?? []).slice(0, MAX_FIELDS - fields.length));
    const found = [...(byDigest.get(`arguments ${argumentsDigest}`) ?? []), ...fields];
    if (found.length > 0) entry.disclosures = found.map(({ disclosure }) => disclosure);
    for (const digest of commitments) opened.add(digest);
    if (signatureHolds(entry)) for (const name of [envelopeHash, ...commitments]) known.add(name);
  }
  return supplied
    .filter(({ disclosure }) => disclosure.kind === 'fields')
    .map(({ disclosure, origin }) => ({ ...checkDisclosure(disclosure, opened, known), origin }));
}

/** `opened` holds every commitment here, and `known` every name for a receipt whose signature holds. */
function checkDisclosure(
  { name, digest, claims, isAmbiguous }: Disclosure,
  opened: ReadonlySet<string>,
  known: ReadonlySet<string | undefined>,
): Check {
  const field = `The disclosed ${cite(name)}`;
  if (opened.has(digest)) return pass('disclosure', `${field} is the value that the receipt commits to.`);
  if (claims === undefined || !known.has(claims)) {
    return note('disclosure', `${field} belongs to no receipt here, so it is not shown.`);
  }
  return isAmbiguous
    ? unchecked('disclosure', `${field} is in a record with no single canonical form, so it is not shown.`)
    : fail('disclosure', `${field} is not the value that the receipt commits to.`);
}
