import { checksOf, hasDigest, nameOf, signatureHolds, type Entry } from '../model/evidence';
import type { Receipt } from '../model/receipt';
import type { Inspection } from '../inspection/inspector';
import { rereadReceipt } from '../intake/reread';
import type { JsonObject } from '../json/value';
import { ownerOf } from '../keys/key';
import { markJson, type Field, type IsRedacted } from '../text/marked';
import { capitalised } from '../text/visible';
import { formatTime } from '../time';
import { adviceFor, type Check, type Verdict } from '../model/verdict';
import { describeStanding } from '../verify/signer';
import { findingsOf, placeOf, TONES } from './findings';
import type { Item } from './items';
import { activityPassages, receiptPassages } from './passages';
import { policyDetailOf } from './policyDetail';
import { firstProblem, rowOf } from './rows';
import type { Detail, Fact, ReceiptDetail } from './view';

const MEANINGS: Record<Verdict, string> = {
  verified: 'Every check holds under a key that you trust.',
  'self-consistent': 'Every check holds, but only under a key that came with the evidence.',
  incomplete: 'Every check holds, but something is missing.',
  unsigned: 'Nothing in it is signed.',
  unverifiable: 'A needed check could not run.',
  invalid: 'A check failed.',
};

/** Reads the item's receipts again, so that only their summaries need be kept. */
export function detailOf(
  item: Item,
  { coverage, policies }: Pick<Inspection, 'coverage'> & Partial<Inspection>,
): Detail {
  if (item.check) return chainDetail(item, item.check);
  const read = item.entries.map((entry) => ({ entry, receipt: rereadReceipt(entry) }));
  const told = item.activity?.explain();
  const stories = read.flatMap(({ entry, receipt }) => {
    const basis =
      signatureHolds(entry) && !entry.summary?.call.isInferred ? ('signed' as const) : ('inferred' as const);
    const story = receipt?.explain(entry.disclosures);
    return story ? [{ ...story, entry, stages: story.stages.map((stage) => ({ ...stage, basis })) }] : [];
  });
  const all = told ? [told, ...stories] : stories;
  const policy = policies && policyDetailOf(item, policies);
  const origin = item.activity?.origin ?? item.entries[0];
  return {
    row: rowOf(item),
    answer: answerOf(item, (stories.find(({ entry }) => entry === item.settledBy) ?? all[0])?.answer),
    policy,
    stages: all.flatMap(({ stages }) => stages),
    advice: [...new Set([policy?.advice ?? [], ...all.map(({ advice }) => advice)].flat())],
    snippets: told?.snippets,
    passages: [
      ...activityPassages(item),
      ...read.flatMap(({ entry, receipt }) => (receipt ? receiptPassages(entry, receipt, coverage) : [])),
      ...all.flatMap(({ passages }) => passages ?? []),
    ],
    receipts: read.map(({ entry, receipt }) => receiptDetail(entry, receipt)),
    hasDigest: item.entries.some(hasDigest),
    place: origin && placeOf(origin),
  };
}

/** It lies between calls, so it shows only the check that found it. */
function chainDetail(item: Item, found: Check): Detail {
  const [entry] = item.entries;
  const advice = adviceFor(found);
  const isAboutEntry = entry && item.kind === 'break' && found.code !== 'chain_start';
  return {
    row: rowOf(item),
    answer: isAboutEntry ? `${capitalised(nameOf(entry))}: ${found.message}` : found.message,
    stages: [],
    advice: advice ? [advice] : [],
    passages: [],
    receipts: [],
    hasDigest: false,
    place: entry && placeOf(entry, found.at),
  };
}

function answerOf({ entries, outcome, activity }: Item, story: string | undefined): string {
  const problem = entries.map(firstProblem).find((check) => check?.state === 'fail');
  if (problem) return `Do not rely on this call’s receipt. ${problem.message}`;
  if (!story) return (entries[0] && firstProblem(entries[0])?.message) ?? CHANGED;
  const sequel = outcome === 'ran' && !activity && entries.length > 1 ? ' A second receipt records that it ran.' : '';
  const isClaim = !activity && !entries.every(signatureHolds);
  return story + sequel + (isClaim ? ' No signature that holds backs this.' : '');
}

const CHANGED = 'The file has changed since it was checked, so its contents are not shown.';

function receiptDetail(entry: Entry, receipt: Receipt | undefined): ReceiptDetail {
  const { summary, verdict } = entry;
  const fieldsOf = (members: JsonObject | undefined, isRedacted?: IsRedacted): Field[] =>
    members && Object.keys(members).length > 0 ? markJson(members, isRedacted) : [];
  const isChanged = summary !== undefined && !receipt;
  return {
    title: capitalised(nameOf(entry)),
    role: summary?.call.role === 'other' || !summary ? 'record' : summary.call.role,
    verdict: isChanged ? undefined : verdict,
    summary: isChanged ? CHANGED : (firstProblem(entry)?.message ?? MEANINGS[verdict]),
    facts: factsOf(entry),
    checks: findingsOf(checksOf(entry), entry),
    signatureHolds: signatureHolds(entry),
    signed: fieldsOf(receipt?.signed, receipt?.isRedacted),
    unsigned: fieldsOf(receipt?.unsigned),
    place: placeOf(entry),
  };
}

function factsOf({ signer, summary }: Entry): Fact[] {
  const facts: Fact[] = [];
  if (signer?.key) {
    const standing = describeStanding(signer);
    facts.push({
      label: 'Signer',
      text: `${ownerOf(signer.key)} (${standing})`,
      tone: TONES[signer.standing] === 'good' ? 'neutral' : TONES[signer.standing],
    });
    facts.push({ label: 'Thumbprint', text: signer.key.thumbprint, tone: 'neutral' });
  }
  if (summary?.issuedAt !== undefined)
    facts.push({ label: 'Claimed time', text: formatTime(summary.issuedAt), tone: 'neutral', hasTimes: true });
  if (summary?.signing === 'signed') {
    const proof = summary.provenTime;
    const text = proof ? `No later than ${formatTime(proof.time)}, proved by ${proof.by}` : 'Not proved';
    facts.push({ label: 'Proven time', text, tone: 'neutral', hasTimes: true });
  }
  return facts;
}
