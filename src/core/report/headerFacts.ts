import { describeStanding, type Signer } from '../verify/signer';
import { getOrAdd, groupBy } from '../collections';
import type { Inspection } from '../inspection/inspector';
import { ownerOf } from '../keys/key';
import { formatCount, listOf, plural } from '../text/visible';
import { formatTime } from '../time';
import type { Fact, SignerSummary } from '../timeline/view';
import { isProblem } from '../model/verdict';
import { continuityFact } from './discontinuity';

export function signersOf({ entries, sealers }: Inspection): SignerSummary[] {
  const signers = new Map<string, SignerSummary>();
  const add = (signer: Signer, receipts: number): void => {
    const { key, isTrusted = false } = signer;
    if (!key) return;
    const { algorithm, thumbprint } = key;
    const standing = describeStanding(signer);
    const name = ownerOf(key) + (key.agent ? `, agent ${listOf([key.agent])}` : '');
    getOrAdd(signers, thumbprint, () => ({
      name,
      algorithm,
      thumbprint,
      trusted: isTrusted,
      standing,
      receipts: 0,
    })).receipts += receipts;
  };
  for (const [signer, signed] of groupBy(entries, (entry) => (entry.copyOf ? undefined : entry.signer)))
    add(signer, signed.length);
  for (const sealer of sealers) add(sealer, 0);
  return [...signers.values()];
}

export function factsOf(inspection: Inspection, signers: readonly SignerSummary[]): Fact[] {
  const { entries, activities, coverage } = inspection;
  const facts = [sealFact(inspection), signerFact(inspection, signers), continuityFact(inspection)].filter(
    (fact) => fact !== undefined,
  );
  let [from, to] = [Infinity, -Infinity];
  for (const time of [...entries.map(({ summary }) => summary?.issuedAt), ...activities.map(({ time }) => time)]) {
    if (time !== undefined) [from, to] = [Math.min(from, time), Math.max(to, time)];
  }
  const second = (time: number): string => formatTime(Math.floor(time / 1000) * 1000);
  if (from <= to)
    facts.push({
      label: 'Claimed time',
      text: [...new Set([second(from), second(to)])].join(' to '),
      tone: 'neutral',
      hasTimes: true,
    });
  const signed = entries.filter(({ summary, copyOf }) => summary?.signing === 'signed' && !copyOf);
  if (signed.length > 0) {
    const proved = signed.filter(({ summary }) => summary?.provenTime).length;
    facts.push({
      label: 'Proven time',
      text: `${formatCount(proved)} of ${plural(signed.length, 'receipt')}`,
      tone: 'neutral',
    });
  }
  if (coverage.tally) {
    const { matched, missing, partial = 0 } = coverage.tally;
    const { unclaimed } = coverage;
    const parts = [
      `${formatCount(matched)} matched`,
      partial && `${formatCount(partial)} partly matched`,
      missing > partial && `${formatCount(missing - partial)} missing or altered`,
      unclaimed.length && `${plural(unclaimed.length, 'file')} unclaimed`,
    ];
    facts.push({
      label: 'Responses',
      text: parts.filter(Boolean).join(', '),
      tone: missing > 0 ? 'warning' : 'neutral',
    });
  }
  return facts;
}

function sealFact({ containers, sealers, verdict }: Inspection): Fact | undefined {
  const sealed = containers.filter(({ seal }) => seal);
  const which = (state: string): string => {
    const labels = sealed.filter(({ seal }) => seal === state).map(({ file }) => file.label);
    return sealed.length > 1 ? ` in ${listOf(labels, 3)}` : '';
  };
  if (sealed.length === 0) return undefined;
  if (sealed.some(({ seal }) => seal === 'broken'))
    return { label: 'Seal', text: `Broken${which('broken')}`, tone: 'bad' };
  if (sealers.length < sealed.length)
    return { label: 'Seal', text: `Not checked${which('unchecked')}`, tone: 'warning' };
  if (sealers.some(({ checks }) => checks.some(isProblem)))
    return { label: 'Seal', text: 'Holds, but its key is in doubt', tone: 'warning' };
  if (sealers.some(({ isTrusted }) => !isTrusted))
    return { label: 'Seal', text: 'Holds, under an untrusted key', tone: 'warning' };
  return { label: 'Seal', text: 'Holds', tone: verdict === 'verified' ? 'good' : 'neutral' };
}

function signerFact({ entries, sealers }: Inspection, signers: readonly SignerSummary[]): Fact | undefined {
  if (signers.length === 0) return undefined;
  const used = [...new Set([...entries.map(({ signer }) => signer), ...sealers])];
  // A key can be known by several descriptions. It is named once, by the fullest.
  const keys = used
    .flatMap((signer) => signer?.key ?? [])
    .sort((a, b) => Number(Boolean(a.issuer)) - Number(Boolean(b.issuer)));
  const named = new Map(keys.map((key) => [key.fingerprint, key]));
  const owners = [...new Set([...named.values()].map(ownerOf))];
  const untrusted = signers.filter(({ trusted }) => !trusted).length;
  const trust =
    untrusted === 0
      ? 'trusted'
      : untrusted === signers.length
        ? 'not trusted'
        : `${formatCount(untrusted)} not trusted`;
  return {
    label: 'Signer',
    text: `${listOf(owners, 2)} (${plural(signers.length, 'key')}, ${trust})`,
    tone: untrusted > 0 ? 'warning' : 'neutral',
  };
}
