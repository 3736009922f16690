// What a report records for the next one to be compared with.
import type { Cast, KnownChain } from '../model/baseline';
import type { EvidenceRecord, LinkedRecord } from '../model/evidence';
import { isAuthentic } from '../model/witnesses';
import { formatTime } from '../time';
import type { Chain } from './chains';

export const thumbprintOf = ({ signer }: EvidenceRecord): string | undefined => signer?.key?.thumbprint;

/** Every hash by which another receipt may rightly link to this one. */
export function hashesOf({ summary: { link } }: LinkedRecord): string[] {
  return [link.hash, ...(link.aliases ?? []).flatMap(({ hash, check }) => (check.state === 'note' ? hash : []))];
}

export const headsOf = ({ head, headAliases = [] }: KnownChain): string[] => [head, ...headAliases];

/** A receipt that nothing links to or from. Some writers link none, and then there is nothing to continue. */
export function isLone({ length, fromStart, lastSeq, chainId }: KnownChain): boolean {
  return length === 1 && fromStart && lastSeq === undefined && chainId === undefined;
}

/** What a report adds to the summary of a chain. */
export function knownChainOf({ format, first, last, stretches }: Chain): Partial<KnownChain> {
  const { link, issuedAt } = last.summary;
  const [, ...aliases] = hashesOf(last);
  return {
    format,
    chainId: link.chain?.id,
    keys: distinct(stretches.flatMap(({ records }) => records.map(thumbprintOf))),
    firstHash: first.summary.link.hash,
    headAliases: aliases.length > 0 ? aliases : undefined,
    lastTime: issuedAt === undefined ? undefined : formatTime(issuedAt),
  };
}

export function castOf(records: readonly EvidenceRecord[], sealingKeys: readonly (string | undefined)[] = []): Cast {
  const calls = records.filter(isAuthentic).map(({ summary }) => summary?.call);
  return {
    agents: distinct(calls.map((call) => call?.agent)),
    keys: distinct([...records.map(thumbprintOf), ...sealingKeys]),
    policies: distinct(calls.map((call) => call?.policyDigest)),
  };
}

function distinct(values: readonly (string | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined).sort();
}
