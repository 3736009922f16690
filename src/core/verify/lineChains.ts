import { groupBy } from '../collections';
import { fail, isProblem, note, unchecked, type Check } from '../model/verdict';
import { rivalsBy } from './agentChains';
import {
  byLinkHash,
  followsAltered,
  isLinked,
  LINK_HOLDS,
  STARTS_CHAIN,
  startsEarlier,
  type Chain,
  type Linked,
} from './chain';
import { isAuthentic, nameOf, type Entry } from '../model/evidence';

/** Chains in which each receipt links to the line before it. */
export function checkLineChains(linked: readonly Linked[], all: readonly Entry[]): Chain[] {
  if (linked.length === 0) return [];
  const byHash = new Map(linked.map((entry) => [entry.summary.link.hash, entry]));
  const predecessors = new Map<string, string>();
  // By file, so that a stray list between two lines cannot give a log a fresh start.
  for (const inFile of groupBy(all, (entry) => entry.file).values()) {
    const lines = inFile.filter(({ summary }) => !summary || summary.link?.order === 'line');
    const start = startOfFile(lines.filter(isLinked));
    const seen = new Set<string>();
    const followed = new Set<string>();
    let before: Entry | undefined;
    let beforeRepeats: Entry | undefined;
    for (const entry of lines) {
      // Overlapping exports repeat lines, and the next new line may follow on from either side of the overlap.
      const isRepeat = isLinked(entry) && seen.has(entry.summary.identity);
      if (isLinked(entry) && !isRepeat) {
        const { previous, hash } = entry.summary.link;
        const goesOnFromRepeat =
          previous && before?.summary?.link?.hash === previous && !followed.has(identityAt(previous, byHash));
        const line = goesOnFromRepeat ? before : beforeRepeats;
        const check =
          entry.part.layout === 'sequence'
            ? checkInLog(entry, line, start, byHash)
            : checkInBundle(entry, line, start, byHash);
        if (check) entry.checks.push(check);
        if (previous) predecessors.set(hash, byHash.has(previous) ? previous : (line?.summary?.link?.hash ?? ''));
        if (previous) followed.add(identityAt(previous, byHash));
        seen.add(entry.summary.identity);
      }
      before = entry;
      if (!isRepeat) beforeRepeats = entry;
    }
  }
  checkForks(linked, byHash);
  return summarise(byHash, predecessors);
}

type ByHash = ReadonlyMap<string, Linked>;

/** Copies of a receipt with other unsigned members have other hashes, and are still one receipt. */
function identityAt(hash: string, byHash: ByHash): string {
  return byHash.get(hash)?.summary.identity ?? hash;
}

function checkInLog(
  entry: Linked,
  before: Entry | undefined,
  start: Linked | undefined,
  byHash: ByHash,
): Check | undefined {
  const { previous, at, isChained } = entry.summary.link;
  if (!previous) return previous === null && isChained ? STARTS_CHAIN : undefined;
  if (!before) return byHash.has(previous) ? LINK_HOLDS : checkFirstLine(entry, start);
  const link = before.summary?.link;
  if (link?.hash === previous) return LINK_HOLDS;
  if (link?.payloadHash === previous && link.allowsPayloadLink) return payloadLink(entry);
  if (before.signer?.standing === 'invalid') return followsAltered(entry, before);
  const isProved = isAuthentic(entry) && (isAuthentic(before) || before.summary?.signing === 'companion');
  const cause =
    link?.payloadHash === previous
      ? 'covers only the payload of the line before, not its signature'
      : byHash.has(previous)
        ? `is to ${nameOf(byHash.get(previous) as Linked, entry)}, not to the line before: lines were moved or added`
        : 'does not match the line before: a line was removed or changed';
  return (isProved ? fail : unchecked)('chain', `Its link ${cause}.`, at);
}

/** Moving the lines after a gap to the front would pass the gap off as the start of the log. */
function checkFirstLine(entry: Linked, start: Linked | undefined): Check {
  if (!start || start.summary.identity === entry.summary.identity) return startsEarlier(entry);
  const message = `Its predecessor is not here, though ${nameOf(start, entry)} is no newer: lines may have been moved to hide a gap.`;
  return unchecked('chain', message, entry.summary.link.at, 'Ask for the whole log, in its own order.');
}

/** Outside a log's order nothing disproves either branch, and two writers may have raced. */
function checkForks(linked: readonly Linked[], byHash: ByHash): void {
  const hasLinkProblem = ({ checks }: Entry): boolean =>
    checks.some((check) => check.code === 'chain' && isProblem(check));
  const following = linked.filter((entry) => entry.summary.link.previous && !entry.copyOf && !hasLinkProblem(entry));
  for (const [entry, rival] of rivalsBy(following, ({ summary }) =>
    identityAt(summary.link.previous as string, byHash),
  )) {
    const message = `It has the same predecessor as ${nameOf(rival, entry)}, so the chain forks.`;
    entry.checks.push(unchecked('chain', message, entry.summary.link.at, 'Ask for the receipt log itself.'));
  }
}

/** Only the earliest receipt may point outside a file, wherever in it that receipt stands. */
function startOfFile(lines: readonly Linked[]): Linked | undefined {
  const timeOf = ({ summary }: Linked): number => summary.issuedAt ?? 0;
  const isOpen = ({ summary }: Linked): number => Number(summary.link.previous !== null);
  const present = new Set(lines.map(({ summary }) => summary.link.hash));
  return lines
    .filter(({ summary: { link } }) => link.isChained && !present.has(link.previous ?? ''))
    .sort((a, b) => timeOf(a) - timeOf(b) || isOpen(a) - isOpen(b) || byLinkHash(a, b))[0];
}

/** An exporter drops unsigned lines, and may sort the rest. */
function checkInBundle(
  entry: Linked,
  before: Entry | undefined,
  start: Linked | undefined,
  byHash: ByHash,
): Check | undefined {
  const { previous, at } = entry.summary.link;
  if (!previous) return checkInLog(entry, undefined, start, byHash);
  if (byHash.has(previous)) return LINK_HOLDS;
  const link = before?.summary?.link;
  if (link?.payloadHash === previous && link.allowsPayloadLink) return payloadLink(entry);
  if (entry === start) return startsEarlier(entry);
  if (before?.signer?.standing === 'invalid') return followsAltered(entry, before);
  return unchecked(
    'chain',
    'Its predecessor is not here. An export drops unsigned lines, which opens such gaps.',
    at,
    'Ask for the receipt log itself.',
  );
}

function payloadLink({ summary }: Linked): Check {
  return note('chain', 'It links to its predecessor’s payload alone, as early drafts allowed.', summary.link.at);
}

function summarise(byHash: ByHash, predecessors: ReadonlyMap<string, string>): Chain[] {
  const followed = new Set([...predecessors.values()].map((hash) => identityAt(hash, byHash)));
  const counted = new Set<string>();
  const chains: Chain[] = [];
  for (const last of byHash.values()) {
    if (followed.has(last.summary.identity) || !last.summary.link.isChained) continue;
    followed.add(last.summary.identity);
    const chain = { name: last.file.label, length: 0, first: last, last };
    for (let entry: Linked | undefined = last; entry && !counted.has(entry.summary.link.hash);) {
      counted.add(entry.summary.link.hash);
      [chain.first, chain.length] = [entry, chain.length + 1];
      entry = byHash.get(predecessors.get(entry.summary.link.hash) ?? '');
    }
    chains.push(chain);
  }
  return chains;
}
