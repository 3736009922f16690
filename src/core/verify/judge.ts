import { getOrAdd, groupBy } from '../collections';
import { formatNamed } from '../formats';
import type { Keyring } from '../keys/keyring';
import {
  nameOf,
  type Entry,
  type EvidenceFile,
  type EvidenceRecord,
  type FileCheck,
  type Origin,
} from '../model/evidence';
import type { Baseline } from '../model/baseline';
import type { Disclosure } from '../model/receipt';
import type { Reread } from '../model/receiptFormat';
import { note, type Check } from '../model/verdict';
import type { Pace } from '../pace';
import { checkHeads, walkChains, type Chain } from './chains';
import { judgeContainers, revokedNamesIn, type JudgedContainer } from './judgeContainers';
import { matchDisclosures } from './disclosures';
import { toEntries } from './entries';
import { checkIssuerIsNamed } from './expectedSigners';
import { followKeys } from './followKeys';
import { checkByFormat, setFramingApart } from './formatChecks';
import { mayBeAnyReceipt, type Hole } from './holes';
import { keyStatusOf, type Times } from './keyStatus';
import { headsOf } from './knownChains';
import { allowForRotation } from './rotation';
import { judgeSigners, type Signer } from './signer';

export interface Case {
  files: readonly EvidenceFile[];
  /** In file order. */
  records: readonly EvidenceRecord[];
  disclosures: { disclosure: Disclosure; origin: Origin }[];
  keyring: Keyring;
  heads: readonly string[];
  baseline?: Baseline;
  allowGaps: boolean;
  reread: Reread;
}

export interface Judgement {
  /** In file order. */
  entries: Entry[];
  checks: FileCheck[];
  chains: (Chain & { isEndProved: boolean })[];
  holes: Hole<Entry>[];
  containers: JudgedContainer[];
  /** The signers of the containers whose seals hold. */
  sealers: Signer[];
}

/** Runs every check that needs more than one receipt's bytes, and gives each record its verdict. */
export async function judge(evidence: Case, pace: Pace): Promise<Judgement> {
  const { files, keyring, allowGaps, reread } = evidence;
  const { receipts, framing } = setFramingApart(evidence.records);
  const revoked = revokedNamesIn(files);
  const attempts = new Set(receipts.map(({ summary }) => summary?.attempt));
  const signers = judgeSigners(
    [...attempts].filter((attempt) => attempt !== undefined),
    keyring,
  );
  const unnamed = checkIssuerIsNamed([...signers.values()], keyring);
  const statuses = new Map<Signer, (times: Times) => Check[]>();
  const withSigner = (record: EvidenceRecord, signer: Signer): EvidenceRecord => {
    const status = getOrAdd(statuses, signer, () => keyStatusOf(signer, revoked))(timesOf(record));
    const objection = unnamed(signer);
    return { ...record, signer, checks: objection ? [...status, objection] : status };
  };
  const signed = receipts.map((record) => {
    const signer = record.summary?.attempt && signers.get(record.summary.attempt);
    return signer ? withSigner(record, signer) : record;
  });
  const records = allowForRotation(followKeys(signed, { keyring, reread, withSigner }));
  await pace.rest();
  const damagedFiles = new Set(records.filter(mayBeAnyReceipt).map(({ file }) => file));
  const knownHeads = new Set(evidence.baseline?.chains.flatMap(headsOf));
  const formats = [...groupBy(records, ({ summary }) => summary?.format)].map(([id, own]) => ({
    ...formatNamed(id),
    own,
  }));
  const walks = formats.map(({ own, chains }) =>
    walkChains(own, chains, { all: records, damagedFiles, allowGaps, knownHeads }),
  );
  await pace.rest();
  const chains = walks.flatMap((walk) => walk.chains);
  const containers = judgeContainers(files, records, { keyring, revoked, reread });
  const starts = findSuspectStarts(chains, containers, damagedFiles);
  const { disclosed, checks: disclosureChecks } = matchDisclosures(records, evidence.disclosures);
  const { ofReceipts, ofWhole } = checkByFormat(records, reread, {
    nodes: walks.flatMap(({ nodes }) => nodes),
    framing,
    damagedFiles,
    allowGaps,
  });
  const recordChecks = [...[...walks, ...containers].map((found) => found.recordChecks ?? []), ofReceipts, starts];
  await pace.rest();
  const entries = toEntries(records, recordChecks, disclosed);
  const holes = walks
    .flatMap((walk) => walk.holes)
    .map((hole) => ({ ...hole, next: entries[hole.next.position] as Entry }));
  const checks = [
    ...containers.flatMap((container) => container.checks),
    ...[...starts, ...ofWhole].map(([record, check]) => placedAt(record, check)),
    ...holes.filter(({ check }) => check.state === 'missing').map(({ next, check }) => placedAt(next, check)),
    ...checkHeads(evidence.heads, entries, chains),
    ...disclosureChecks,
  ];
  const ended = chains.map((chain) => ({ ...chain, isEndProved: provesEnd(entries[chain.last.position] as Entry) }));
  return {
    entries,
    checks,
    chains: ended,
    holes,
    containers,
    sealers: containers.flatMap(({ sealer }) => sealer ?? []),
  };
}

function timesOf({ summary }: EvidenceRecord): Times {
  const proof = summary?.provenTime;
  return { claimed: summary?.issuedAt, proven: proof && proof.time + (proof.margin ?? 0) };
}

/** A format proves an end by a check that passes on the chain's last receipt, if nothing is wrong with that one. */
function provesEnd({ checks, verdict }: Entry): boolean {
  return (
    (verdict === 'verified' || verdict === 'self-consistent') &&
    checks.some(({ code, state }) => code === 'chain_end' && state === 'pass')
  );
}

/** A chain may start before a pack's window. But if the seal is broken and no receipt explains that, look there. */
function findSuspectStarts(
  chains: readonly Chain[],
  containers: readonly JudgedContainer[],
  damagedFiles: ReadonlySet<EvidenceFile>,
): [EvidenceRecord, Check][] {
  const broken = new Set(
    containers.flatMap(({ seal, file, part }) => (seal === 'broken' && !damagedFiles.has(file) ? part : [])),
  );
  return chains
    .filter(({ first }) => first.summary.link.previous && broken.has(first.part))
    .map(({ first, name }) => {
      const message = `The chain of ${name} now starts at ${nameOf(first)}, whose predecessor is not here. With the seal broken, nothing shows that it always started there.`;
      return [first, note('chain_start', message, first.summary.link.at)];
    });
}

function placedAt(origin: EvidenceRecord, check: Check): FileCheck {
  const at = Array.isArray(check.at) ? [...(origin.summary?.path ?? []), ...check.at] : check.at;
  return { ...check, at, origin };
}
