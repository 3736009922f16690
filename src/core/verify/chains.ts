// The one chain walker. A format says which receipts share a chain, and this judges every chain alike.
import { nameOf, type EvidenceRecord, type FileCheck, type LinkedRecord, type RecordCheck } from '../model/evidence';
import type { ChainRules } from '../model/receiptFormat';
import { fail, note, pass, unchecked, type Check } from '../model/verdict';
import { indexBy, isAuthentic, isObscured, rivalsBy } from '../model/witnesses';
import { formatCount, visible } from '../text/visible';
import { byChain, dangles, linkRecords, stretchesOf, type ChainNode, type Stretch } from './chainLinks';
import { judgeStarts, type Hole, type HoleSetting } from './holes';

export interface Chain {
  format: string;
  name: string;
  length: number;
  first: LinkedRecord;
  last: LinkedRecord;
  /** Its first receipt links to one that is not here. */
  startsLate: boolean;
  /** The unbroken runs, oldest first. A hole, or a damaged receipt, lies between each two. */
  stretches: { first: LinkedRecord; last: LinkedRecord; records: LinkedRecord[] }[];
}

export interface ChainFindings {
  nodes: ChainNode[];
  chains: Chain[];
  holes: Hole[];
  recordChecks: RecordCheck[];
}

const LINK_HOLDS = pass('chain', 'It links to the receipt before it.');
const STARTS_CHAIN = pass('chain', 'It starts a chain.');
const COUNTER_FOLLOWS = pass('seq', 'Its number is one more than its predecessor’s.');

/** `own` are the records of one format. Each node's link names the chain that the format takes it to be in. */
export function linkChains(own: readonly EvidenceRecord[], rules: ChainRules): ChainNode[] {
  const nodes = linkRecords(own);
  for (const [index, members] of rules.tellApart?.(nodes).entries() ?? []) {
    const chain = { id: String(index), name: members[0]?.link.chain?.name ?? '' };
    for (const node of members) node.link = { ...node.link, chain };
  }
  return nodes;
}

export function walkChains(own: readonly EvidenceRecord[], rules: ChainRules, setting: HoleSetting): ChainFindings {
  const nodes = linkChains(own, rules);
  const found: ChainFindings = { nodes, chains: [], holes: [], recordChecks: [] };
  const report = ({ copies }: ChainNode, check: Check): void => {
    for (const copy of copies) found.recordChecks.push([copy, check]);
  };
  for (const node of nodes) for (const check of checkLink(node, rules)) report(node, check);
  for (const [node, check] of checkForks(nodes, rules)) report(node, check);
  for (const members of byChain(nodes)) {
    const chainOf = new Map<Stretch | undefined, Stretch[]>();
    const joined: Stretch[][] = [];
    for (const { stretch, continues, check, hole } of judgeStarts(stretchesOf(members), rules, setting)) {
      if (check) report(stretch.first, check);
      if (hole) found.holes.push(hole);
      const chain = chainOf.get(continues) ?? [];
      if (chain.push(stretch) === 1) joined.push(chain);
      chainOf.set(stretch, chain);
    }
    for (const chain of joined.map(describeChain)) if (chain.last.summary.link.isChained) found.chains.push(chain);
  }
  return found;
}

function checkLink({ link, record, predecessor, aliasCheck }: ChainNode, rules: ChainRules): Check[] {
  if (!predecessor) return link.previous === null && link.isChained ? [STARTS_CHAIN] : [];
  const holds = aliasCheck ? { ...aliasCheck, at: link.at } : LINK_HOLDS;
  const before = predecessor.link.seq;
  if (before === undefined || link.seq === undefined || link.restartsCount || !isAuthentic(record)) return [holds];
  if (link.seq === before + 1) return [holds, COUNTER_FOLLOWS];
  const message = `Its ${rules.counter} is ${formatCount(link.seq)}, but its predecessor’s is ${formatCount(before)}.`;
  const at = [...link.at.slice(0, -1), rules.counter ?? ''];
  return [holds, (predecessor.link.isClaimed ? unchecked : fail)('seq', message, at)];
}

function* checkForks(nodes: readonly ChainNode[], rules: ChainRules): Generator<[ChainNode, Check]> {
  function* rivals(among: readonly ChainNode[], keyOf: (node: ChainNode) => unknown) {
    const nodeOf = new Map(among.map((node) => [node.record, node]));
    for (const [record, rival] of rivalsBy([...nodeOf.keys()], (record) => keyOf(nodeOf.get(record) as ChainNode))) {
      yield { node: nodeOf.get(record) as ChainNode, at: record.summary.link.at, rival, name: nameOf(rival, record) };
    }
  }
  const branching = nodes.filter(({ predecessor }) => predecessor?.successors.length !== 1);
  for (const { node, at, name } of rivals(
    branching,
    ({ link, predecessor }) => predecessor ?? link.previous ?? undefined,
  )) {
    const message = `The chain forks: ${name} has the same predecessor.`;
    const advice = 'Ask the issuer whether two writers appended to this chain at once.';
    yield [node, rules.mayRace ? unchecked('chain', message, at, advice) : fail('chain', message, at)];
  }
  // With one start and no branch, the checks of each link already show any number that is used twice.
  for (const chain of byChain(branching).filter((chain) => chain.length > 1 && chain[0]?.link.chain)) {
    const starts = chain.filter(({ link }) => link.previous === null);
    for (const { node, at, rival, name } of rivals(starts, () => 'start')) {
      const isSealedTogether = rival.part === node.record.part && rival.part.sealed !== undefined;
      yield [node, (isSealedTogether ? fail : unchecked)('chain', `This chain also starts at ${name}.`, at)];
    }
  }
  if (new Set(branching.map(({ link }) => link.chain?.id)).size === branching.length) return;
  for (const chain of byChain(nodes.filter(({ link }) => link.seq !== undefined))) {
    for (const { node, at, name } of rivals(chain, ({ link }) => link.seq)) {
      const message = `It has the same ${rules.counter} as ${name}, which is a different receipt.`;
      yield [node, fail('seq', message, [...at.slice(0, -1), rules.counter ?? ''])];
    }
  }
}

function describeChain(joined: readonly Stretch[]): Chain {
  const stretches = joined.map(({ first, last, nodes }) => ({
    first: first.record,
    last: last.record,
    records: nodes.map(({ record }) => record),
  }));
  const [first, last] = [stretches[0]?.first, stretches.at(-1)?.last] as [LinkedRecord, LinkedRecord];
  return {
    format: first.summary.format,
    name: visible(first.summary.link.chain?.name ?? last.file.label, 80),
    length: joined.reduce((sum, { nodes }) => sum + nodes.length, 0),
    first,
    last,
    startsLate: joined[0] !== undefined && dangles(joined[0].first),
    stretches,
  };
}

/** Nothing inside a chain reveals a removed tail. Only a head that was kept elsewhere does. */
export function checkHeads(
  heads: readonly string[],
  records: readonly EvidenceRecord[],
  chains: readonly Chain[],
): FileCheck[] {
  if (heads.length === 0) return [];
  const lasts = new Set(chains.map(({ last }) => last.summary.identity));
  const byHash = indexBy(records, ({ summary }) => summary?.link?.hash);
  const byAlias = indexBy(
    records,
    ({ summary }) =>
      summary?.link?.aliases?.find(({ check, hash }) => check.state === 'note' && heads.includes(hash))?.hash,
  );
  const mayBeHidden = records.some((record) => isObscured(record) && !record.summary?.link?.isClaimed);
  return heads.map((head) => {
    const origin = byHash.get(head) ?? byAlias.get(head);
    if (!origin) {
      return mayBeHidden
        ? unchecked('expected_head', `No receipt has the expected head ${head}, but some here cannot be hashed.`)
        : fail(
            'expected_head',
            `No receipt has the expected head ${head}: either the chain was cut short or replaced, or that is not its head.`,
          );
    }
    return lasts.has(origin.summary?.identity ?? '')
      ? { ...pass('expected_head', `The chain ends at the expected head, ${nameOf(origin)}.`), origin }
      : { ...note('expected_head', `The expected head is ${nameOf(origin)}, and the chain goes on after it.`), origin };
  });
}
