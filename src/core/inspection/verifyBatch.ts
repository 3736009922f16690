// Everything that can be learnt from the bytes of some records. It runs in a worker thread, or inline for small work.
import { checkAnchors } from '../anchors/anchors';
import type { TimeTrust } from '../anchors/model';
import { sha256Hex } from '../bytes';
import type { Attempt } from '../verify/attempt';
import { attemptBest, type Tried } from '../verify/severalSignatures';
import type { QuickCheck } from '../keys/signatures';
import { signatureHolds, type Part, type Reading, type Summary } from '../model/evidence';
import { containerNamed } from '../formats';
import type { Receipt } from '../model/receipt';
import type { JsonPath } from '../json/value';
import type { Keyring } from '../keys/keyring';
import type { Span } from '../sources/scan';
import { Reader, type Source } from '../sources/source';
import { glimpseOf } from '../text/glimpse';
import { note, type Check } from '../model/verdict';
import { parseRecord, type ParsedRecord } from '../intake/parseRecord';

export interface Context {
  keyring: Keyring;
  time: TimeTrust;
  /** Changes when `time` does. */
  timeId: string;
  now: number;
}

export interface Batch {
  source: Source;
  spans: Span[];
  /** Signatures that were checked before, and the hash of the bytes that they were checked over. */
  settled: ({ hash: string; attempt: Attempt } | undefined)[];
  /** Set for the records of a container, with the kind that claims it. */
  container?: { kind?: string };
  syntax?: Part['syntax'];
  needsCanonical: boolean;
  /** The quick library may be used, where the thread has it. */
  mayBeQuick: boolean;
}

export interface VerifiedBatch {
  readings: Reading[];
  /** The records in canonical form, between commas. Absent if any has none. */
  canonical?: Uint8Array;
  signaturesChecked: number;
}

/** Each step runs over the whole batch. Taking turns with ML-DSA for every receipt would keep the caches cold. */
export function verifyBatch(batch: Batch, context: Context, quick?: QuickCheck): VerifiedBatch {
  const records = parseAll(batch, context.now);
  const container = containerNamed(batch.container?.kind);
  const needsLeaves = container !== undefined && !container.readSeal;
  const written =
    batch.needsCanonical || needsLeaves
      ? records.map(({ document }) => document && container?.writeEntry(document))
      : [];
  let signaturesChecked = 0;
  const triedQuickly = new Set<Receipt['facts']>();
  const attempts = records.map(({ hash, content }, index) => {
    const [receipts, settled] = [content.kind === 'receipt' ? content.receipts : [], batch.settled[index]];
    return receipts.map(({ facts, signature, alternatives = [] }): Tried | undefined => {
      if (!signature) return undefined;
      if (receipts.length === 1 && settled?.hash === hash) return { signature, attempt: settled.attempt };
      signaturesChecked++;
      // A receipt with no link would have to be confirmed by itself, so nothing would be saved.
      const isQuick = quick && facts.link?.isChained && signature.claim.algorithm === 'ML-DSA-65';
      if (isQuick) triedQuickly.add(facts);
      return attemptBest([signature, ...alternatives], context.keyring, isQuick ? quick : undefined);
    });
  });
  const checkLists: Check[][] = [];
  const readings = records.map(({ hash, content }, index): Reading => {
    const text = needsLeaves ? written[index] : undefined;
    const leaf = text && sha256Hex(text);
    // A spread would make V8 build a hidden class for every record, and keep them until its next full collection.
    if (content.kind !== 'receipt') return Object.assign({ hash, leaf }, content);
    const tried = attempts[index] ?? [];
    const chosen = tried.length > 1 ? gravestOf(tried.map((found) => found?.attempt)) : 0;
    const summary = summarise(content.receipts[chosen] as Receipt, content.path, tried[chosen], context);
    if (triedQuickly.has(summary) && signatureHolds({ summary })) summary.isUnconfirmed = true;
    summary.checks = shared(summary.checks, checkLists);
    return { kind: 'receipt', hash, summary, leaf };
  });
  const isWhole = batch.needsCanonical && !written.includes(undefined);
  return { readings, signaturesChecked, canonical: isWhole ? Buffer.from(written.join(',')) : undefined };
}

function parseAll({ source, spans, container, syntax }: Batch, now: number): ParsedRecord[] {
  const reader = new Reader(source);
  try {
    return spans.map((span) => parseRecord(reader, span, { isContained: container !== undefined, syntax, now }));
  } finally {
    reader.close();
  }
}

/** Where formats read a record differently it never verifies, and a signature that fails under a key counts most. */
function gravestOf(attempts: readonly (Attempt | undefined)[]): number {
  const weights = attempts.map((attempt) =>
    !attempt ? 0 : attempt.heldBy ? 1 : attempt.isMalformed ? 0 : Math.min(1, attempt.failedUnder.length) * 2,
  );
  return weights.indexOf(Math.max(...weights));
}

const NO_SIGNATURE = note(
  'signature',
  'It is shaped like a receipt, but has no signature.',
  [],
  'Ask the issuer for the signed receipt.',
);

function summarise(receipt: Receipt, path: JsonPath, found: Tried | undefined, context: Context): Summary {
  const { facts, signature, blocker, anchors } = receipt;
  const tried = found?.attempt;
  const summary: Summary = Object.assign(
    facts,
    { checks: receipt.checks },
    glimpseOf(receipt.arguments, receipt.isRedacted),
  );
  if (path.length > 0) summary.path = path;
  if (blocker && !tried?.heldBy)
    return Object.assign(summary, { checks: [blocker], isProvisional: signature !== undefined });
  if (facts.signing === 'none' && Object.keys(receipt.signed).length > 0) summary.checks = [NO_SIGNATURE];
  if (!tried) return summary;
  if (found.others) Object.assign(summary, { checks: [...summary.checks, ...found.others], isProvisional: true });
  summary.attempt = tried;
  summary.signatureAt = found.signature.at;
  // Copies and anchors are of the bytes that were signed, so comparing them with other bytes would only repeat that.
  if (tried.overOtherBytes) summary.checks = summary.checks.filter(({ code }) => code !== 'outer_copies');
  else if (anchors) {
    const { checks, provenTime } = checkAnchors(anchors, context.time, context.now);
    summary.checks = summary.checks.concat(checks);
    if (provenTime) summary.provenTime = provenTime;
    if (Array.isArray(anchors.anchors) && anchors.anchors.length > 0) summary.anchoredUnder = context.timeId;
  }
  return summary;
}

/** Receipts with the same results share one list, which then crosses threads once. */
function shared(checks: Check[], lists: Check[][]): Check[] {
  const isSame = (list: Check[]): boolean =>
    list.length === checks.length && list.every((check, at) => isSameCheck(check, checks[at] as Check));
  const same = lists.find(isSame);
  if (!same) lists.push(checks);
  return same ?? checks;
}

function isSameCheck(a: Check, b: Check): boolean {
  if (a === b) return true;
  const [here, there] = [a.at, b.at];
  const isSamePlace =
    Array.isArray(here) && Array.isArray(there)
      ? here.length === there.length && here.every((step, at) => step === there[at])
      : here === there;
  return a.state === b.state && a.code === b.code && a.message === b.message && a.advice === b.advice && isSamePlace;
}
