// A signature that fails under the key that seems to be the signer's may only mean that the key was replaced.
import { groupBy } from '../collections';
import { formatNamed } from '../formats';
import { signatureHolds, type EvidenceRecord } from '../model/evidence';
import { fail, unchecked } from '../model/verdict';
import { byChain, orderIn, type ChainNode } from './chainLinks';
import { linkChains } from './chains';
import { withoutKey, type Signer } from './signer';

const EARLIER_KEY = unchecked(
  'signature',
  'Its signature does not hold under the signer’s present key, but a verified receipt links back to these very bytes.',
  undefined,
  'Ask the issuer for the key that it used before, and trust that too.',
);
const CHANGED = fail(
  'signature',
  'The signature does not hold under the key that signed the receipts around it: it was changed after signing.',
);

/** Returns the records, with a new judgement for those whose place in a chain says which cause it was. */
export function allowForRotation(records: readonly EvidenceRecord[]): readonly EvidenceRecord[] {
  if (!records.some(({ signer }) => signer?.presumedKey)) return records;
  const revised = new Map<EvidenceRecord, Signer>();
  for (const [id, own] of groupBy(records, ({ summary }) => summary?.format)) {
    const nodes = linkChains(own, formatNamed(id).chains);
    const vouched = hashesBehindVerified(nodes);
    for (const chain of byChain(nodes)) {
      const orderOf = orderIn(chain);
      const uses = new Map<string | undefined, { from: number; to: number }>();
      for (const node of chain.filter(({ record }) => signatureHolds(record))) {
        const [key, at] = [node.record.summary.attempt?.heldBy, orderOf(node)];
        const { from = at, to = at } = uses.get(key) ?? {};
        uses.set(key, { from: Math.min(from, at), to: Math.max(to, at) });
      }
      for (const node of chain.filter(({ record }) => !signatureHolds(record))) {
        for (const copy of node.copies.filter(({ signer }) => signer?.presumedKey)) {
          const { from = Infinity, to = -Infinity } = uses.get(copy.signer?.presumedKey) ?? {};
          const at = orderOf(node);
          const { attempt } = copy.summary;
          // The key was presumed from the chain's name alone, and the chain that it signed is a namesake.
          if (attempt?.claim.chain && !attempt.claim.kid && from === Infinity) revised.set(copy, withoutKey(attempt));
          else if (from < at && at < to) revised.set(copy, { standing: 'invalid', checks: [CHANGED] });
          else if (from >= at && vouched.has(copy.summary.link.hash))
            revised.set(copy, { standing: 'unverifiable', checks: [EARLIER_KEY], needs: 'the signer’s earlier key' });
        }
      }
    }
  }
  return records.map((record) => (revised.has(record) ? { ...record, signer: revised.get(record) } : record));
}

function hashesBehindVerified(nodes: readonly ChainNode[]): Set<string> {
  const hashes = new Set<string>();
  for (const start of nodes.filter(({ record }) => record.signer?.standing === 'verified')) {
    for (let node: ChainNode | undefined = start; node && !node.link.isClaimed; node = node.predecessor) {
      if (!node.link.previous || hashes.has(node.link.previous)) break;
      hashes.add(node.link.previous);
    }
  }
  return hashes;
}
