// Checks that relate a receipt to others, chains apart.
import { sha256Hex } from '../bytes';
import { getOrAdd, groupBy } from '../collections';
import type { Opening, Receipt } from '../formats/receipt';
import { cite } from '../text/visible';
import { fail, note, pass, unchecked } from '../verdict';
import { rivalsBy } from './agentChains';
import {
  canContradict,
  isAuthentic,
  nameOf,
  signatureHolds,
  type Entry,
  type FileCheck,
  type Origin,
} from './evidence';

export function markTwins(entries: readonly Entry[]): void {
  const firsts = new Map<string, Entry>();
  for (const entry of entries) {
    const first = entry.summary && getOrAdd(firsts, entry.summary.identity, () => entry);
    if (!first || first === entry || first.signer !== entry.signer) continue;
    entry.twin = first;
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

/** Returns each receipt that a binding refers to, with the receipts that bind it. */
export function checkCounterparties(
  entries: readonly Entry[],
  reread: (entry: Entry) => Receipt | undefined,
): Map<Entry, Entry[]> {
  const origins = new Map<Entry, Entry[]>();
  const binding = entries.filter((entry) => entry.summary?.counterparty);
  if (binding.length === 0) return origins;
  const byHash = groupBy(entries, (entry) => entry.summary?.envelopeHash);
  const byId = groupBy(entries, (entry) => entry.summary?.signatureId);
  const respellings = new Map<Entry, string[]>();
  const hashesOf = (origin: Entry): string[] =>
    getOrAdd(respellings, origin, () => Array.from(reread(origin)?.anchors?.committed() ?? [], sha256Hex));
  const at = ['payload', 'counterparty_binding', 'envelope_hash'];
  for (const entry of binding) {
    const { hash = '', signatureId = '' } = entry.summary?.counterparty ?? {};
    const named = byId.get(signatureId)?.[0];
    const found = byHash.get(hash) ?? (named && hashesOf(named).includes(hash) ? [named] : []);
    if (isAuthentic(entry)) for (const origin of found.slice(0, 8)) getOrAdd(origins, origin, () => []).push(entry);
    if (found[0]) entry.checks.push(pass('counterparty', `It binds ${nameOf(found[0], entry)}.`));
    else if (!named) entry.checks.push(unchecked('counterparty', 'The receipt that it binds was not supplied.', at));
    else {
      const report = canContradict(named, entry) ? fail : unchecked;
      entry.checks.push(report('counterparty', `It names ${nameOf(named, entry)}, but binds different bytes.`, at));
    }
  }
  return origins;
}

/** Gives each receipt the values that it is shown to commit to, and reports disclosures that fail. */
export function applyOpenings(
  entries: readonly Entry[],
  supplied: readonly { opening: Opening; origin: Origin }[],
): FileCheck[] {
  if (supplied.length === 0) return [];
  const byDigest = groupBy(supplied, ({ opening }) => `${opening.kind} ${opening.digest}`);
  const opened = new Set<string>();
  const known = new Set<string | undefined>();
  for (const entry of entries) {
    const { argumentsDigest, commitments = [], envelopeHash } = entry.summary ?? {};
    const fields = commitments.flatMap((digest) => byDigest.get(`fields ${digest}`) ?? []);
    const found = [...(byDigest.get(`arguments ${argumentsDigest}`)?.slice(0, 1) ?? []), ...fields];
    if (found.length > 0) entry.openings = found.map(({ opening }) => opening);
    for (const digest of commitments) opened.add(digest);
    if (signatureHolds(entry)) for (const name of [envelopeHash, ...commitments]) known.add(name);
  }
  return supplied
    .filter(({ opening }) => opening.kind === 'fields')
    .map(({ opening: { name, digest, claims }, origin }): FileCheck => {
      const field = `The disclosed ${cite(name)}`;
      if (opened.has(digest))
        return { ...pass('disclosure', `${field} is the value that the receipt commits to.`), origin };
      return claims !== undefined && known.has(claims)
        ? { ...fail('disclosure', `${field} is not the value that the receipt commits to.`), origin }
        : { ...note('disclosure', `${field} belongs to no receipt here, so it is not shown.`), origin };
    });
}
