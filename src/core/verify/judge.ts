import { groupBy } from '../collections';
import { namesInRevocations, type Container } from '../formats/container';
import type { Disclosure, Receipt } from '../model/receipt';
import type { Keyring } from '../keys/keyring';
import type { Pace } from '../pace';
import { note, unchecked, verdictOf, worse, type Check, type Verdict } from '../model/verdict';
import { checkAgentChains } from './agentChains';
import { checkHeads, isLinked, type Chain } from './chain';
import type { Entry, EvidenceFile, FileCheck, Origin, Part } from '../model/evidence';
import { checkKeyStatus } from './keyStatus';
import { checkLineChains } from './lineChains';
import { checkMerkleBundle } from './merkle';
import { checkPack, type PackContext } from './pack';
import { applyDisclosures, checkCounterparties, checkNonces, markTwins } from './relations';
import { judgeSigners, type Signer } from './signer';

export interface Case {
  files: readonly EvidenceFile[];
  /** In file order, with their checks and verdicts still to be filled in. */
  entries: Entry[];
  disclosures: { disclosure: Disclosure; origin: Origin }[];
  keyring: Keyring;
  heads: readonly string[];
  reread(entry: Entry): Receipt | undefined;
}

export interface Judgement {
  checks: FileCheck[];
  chains: Chain[];
  /** The signers of the packs whose seals hold. */
  sealers: Signer[];
}

/** Runs every check that needs more than one receipt's bytes, and gives each entry its verdict. */
export async function judge(
  { files, entries, disclosures, keyring, heads, reread }: Case,
  pace: Pace,
): Promise<Judgement> {
  const containers = files.flatMap((file) => file.parts.flatMap((part) => part.container ?? []));
  const revoked = new Set(containers.flatMap(({ members }) => namesInRevocations(members)));
  const signers = judgeSigners(new Set(entries.flatMap((entry) => entry.summary?.attempt ?? [])), keyring);
  for (const entry of entries) {
    const { attempt, issuedAt, provenTime } = entry.summary ?? {};
    entry.signer = attempt && signers.get(attempt);
    const proven = provenTime && provenTime.time + (provenTime.margin ?? 0);
    if (entry.signer) entry.checks.push(...checkKeyStatus(entry.signer, { claimed: issuedAt, proven }, revoked));
  }
  await pace.rest();
  markTwins(entries);
  const linked = groupBy(entries.filter(isLinked), (entry) => entry.summary.link.order);
  const chains = checkLineChains(linked.get('line') ?? [], entries);
  await pace.rest();
  const allChains = checkAgentChains(linked.get('agent') ?? [], entries).concat(chains);
  await pace.rest();
  checkNonces(entries);
  const context = { keyring, revoked, bindings: checkCounterparties(entries, reread) };
  const byPart = groupBy(entries, (entry) => entry.part);
  const checks = applyDisclosures(entries, disclosures).concat(checkHeads(heads, entries, allChains));
  const sealers: Signer[] = [];
  for (const file of files) {
    for (const part of file.parts) {
      const { checks: found, sealer } = checkPart(file, part, byPart.get(part) ?? [], context);
      for (const check of found) checks.push(check);
      if (sealer) sealers.push(sealer);
    }
  }
  await pace.rest();
  for (const entry of entries) entry.verdict = verdictOfEntry(entry);
  return { checks, chains: allChains, sealers };
}

function checkPart(
  file: EvidenceFile,
  part: Part,
  entries: Entry[],
  context: PackContext,
): { checks: FileCheck[]; sealer?: Signer } {
  const { container, damagedAt, wrapper } = part;
  const origin = { file, start: wrapper?.before.start ?? 0, end: wrapper ? wrapper.after.end + 1 : 0 };
  const { checks, sealer } = container ? checkContainer(part, container, entries, context) : { checks: [] };
  const found = container?.problem ? [container.problem, ...checks] : checks;
  const placed: FileCheck[] = found.map((check) => ({ ...check, origin }));
  if (damagedAt !== undefined) {
    placed.unshift({ ...damageIn(file, damagedAt), origin: { file, start: damagedAt, end: damagedAt } });
  }
  return { checks: placed, sealer };
}

function checkContainer(
  part: Part,
  container: Container,
  entries: Entry[],
  context: PackContext,
): { checks: Check[]; sealer?: Signer } {
  if (container.kind === 'pack') return checkPack(part, container, entries, context);
  if (container.kind === 'merkle') return { checks: checkMerkleBundle(part, container) };
  return { checks: container.problem ? [] : [UNSEALED] };
}

const UNSEALED = note('seal', 'Nobody signed the list as a whole, so it does not show that no receipt was left out.');

function damageIn({ label, source }: EvidenceFile, at: number): Check {
  return unchecked(
    'json',
    at >= source.size ? `${label} is cut short.` : `${label} is not valid JSON around its receipts.`,
  );
}

function verdictOfEntry({ summary, signer, checks }: Entry): Verdict {
  if (summary && summary.signing !== 'signed') {
    const telling = [...checks, ...summary.checks].filter(({ code }) => code === 'json' || code === 'chain');
    return verdictOf(telling, 'unsigned');
  }
  return worse(verdictOf(checks, signer?.standing ?? 'unverifiable'), verdictOf(summary?.checks ?? [], 'verified'));
}
