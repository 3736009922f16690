// Every installation has the same issuer and chain name until it is given others, so only keys tell their chains apart.
import { groupBy } from '../../collections';
import { isLinked, signatureHolds, type EvidenceRecord } from '../../model/evidence';
import type { ChainNode } from '../../verify/chainLinks';
import { keysShownBy, sequenceOf } from './place';

/** Every installation has this name unless it is given another, so it names no key. */
export const DEFAULT_ISSUER = 'did:agent-receipts-daemon:local';

/** How many chains are searched for one that a lineage could continue. */
const RECENT_CHAINS = 16;

/** The receipts of each chain, in order. */
export function chainsIn(own: readonly EvidenceRecord[]): EvidenceRecord[][] {
  return [...groupBy(own, ({ summary }) => summary?.link?.chain?.id).values()]
    .flatMap((namesakes) =>
      namesakes[0]?.summary?.issuer === DEFAULT_ISSUER ? splitByInstallation(namesakes) : [namesakes],
    )
    .map((receipts) => receipts.sort(bySequence));
}

export function tellInstallationsApart(nodes: readonly ChainNode[]): ChainNode[][] {
  const nodeOf = new Map<EvidenceRecord, ChainNode>(nodes.map((node) => [node.record, node]));
  return chainsIn([...nodeOf.keys()]).map((receipts) => receipts.map((record) => nodeOf.get(record) as ChainNode));
}

const bySequence = (a: EvidenceRecord, b: EvidenceRecord): number => sequenceOf(a) - sequenceOf(b);

/** Lineages are apart only where their numbers overlap. Otherwise, removing a rotation would leave two whole chains. */
function splitByInstallation(namesakes: EvidenceRecord[]): EvidenceRecord[][] {
  if (new Set(namesakes.map(({ summary }) => summary?.attempt?.heldBy)).size === 1) return [namesakes];
  const chains: EvidenceRecord[][] = [];
  const endOf = (chain: EvidenceRecord[]): number => sequenceOf(chain.at(-1) as EvidenceRecord);
  for (const lineage of lineagesIn(namesakes.sort(bySequence))) {
    const from = sequenceOf(lineage[0] as EvidenceRecord);
    const earlier = chains.slice(-RECENT_CHAINS).filter((chain) => endOf(chain) < from);
    const continued = earlier.sort((a, b) => endOf(a) - endOf(b)).at(-1);
    if (continued) for (const record of lineage) continued.push(record);
    else chains.push(lineage);
  }
  return chains;
}

/** Receipts that a link, a key or a rotation joins. */
function lineagesIn(receipts: readonly EvidenceRecord[]): EvidenceRecord[][] {
  const parents = new Map<string, string>();
  const rootOf = (name: string): string => {
    let root = name;
    for (let parent; (parent = parents.get(root)); root = parent) parents.set(root, parents.get(parent) ?? parent);
    return root;
  };
  const linked = receipts.filter(isLinked);
  for (const record of linked) {
    const { hash, previous } = record.summary.link;
    for (const name of [previous, ...(signatureHolds(record) ? keysShownBy(record) : [])]) {
      if (name && rootOf(name) !== rootOf(hash)) parents.set(rootOf(hash), rootOf(name));
    }
  }
  return [...groupBy(linked, ({ summary }) => rootOf(summary.link.hash)).values()];
}
