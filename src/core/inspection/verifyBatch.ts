// Everything that can be learnt from the bytes of some records. It runs in a worker thread, or inline for small work.
import { checkAnchors } from '../anchors/anchors';
import type { TimeTrust } from '../anchors/model';
import { sha256Hex } from '../bytes';
import { attemptSignature, type Attempt } from '../verify/attempt';
import type { Part, Reading, Summary } from '../model/evidence';
import { findAmbiguousValue, keepsItsDigits, type NumberRule } from '../formats/common/ambiguity';
import { MERKLE_LEAF, type Container } from '../formats/container';
import type { Receipt } from '../model/receipt';
import { ASQAV, writeJson, type Dialect } from '../json/canonical';
import type { JsonDocument } from '../json/parse';
import type { JsonPath } from '../json/value';
import type { Keyring } from '../keys/keyring';
import type { Span } from '../sources/scan';
import { Reader, type Source } from '../sources/source';
import { glimpseOf } from '../text/glimpse';
import { note, type Check } from '../model/verdict';
import { recognise, type Recognised } from '../intake/parseRecord';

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
  container?: Container['kind'];
  syntax?: Part['syntax'];
  needsCanonical: boolean;
}

export interface Examined {
  readings: Reading[];
  /** The records in canonical form, between commas. Absent if any has none. */
  canonical?: Uint8Array;
  signaturesChecked: number;
}

/** Each step runs over the whole batch. Taking turns with ML-DSA for every receipt would keep the caches cold. */
export function examine(batch: Batch, context: Context): Examined {
  const records = recogniseAll(batch, context.now);
  const canonical = batch.needsCanonical ? records.map(({ document }) => canonicalOf(document, ASQAV)) : [undefined];
  let signaturesChecked = 0;
  const attempts = records.map(({ found }, index) => {
    const [signature, settled] = [found.kind === 'receipt' && found.receipt.signature, batch.settled[index]];
    if (!signature) return undefined;
    if (settled?.hash === found.hash) return settled.attempt;
    signaturesChecked++;
    return attemptSignature(signature, context.keyring);
  });
  const checkLists: Check[][] = [];
  const readings = records.map(({ found, document }, index): Reading => {
    const leaf = batch.container === 'merkle' ? canonicalOf(document, MERKLE_LEAF) : undefined;
    if (found.kind !== 'receipt') return leaf ? { ...found, merkleLeaf: sha256Hex(leaf) } : found;
    const summary = summarise(found.receipt, found.path, attempts[index], context);
    summary.checks = shared(summary.checks, checkLists);
    return { kind: 'receipt', hash: found.hash, summary, merkleLeaf: leaf && sha256Hex(leaf) };
  });
  return {
    readings,
    signaturesChecked,
    canonical: canonical.includes(undefined) ? undefined : Buffer.from(canonical.join(',')),
  };
}

function recogniseAll({ source, spans, container, syntax }: Batch, now: number): Recognised[] {
  const reader = new Reader(source);
  try {
    return spans.map((span) => recognise(reader, span, { isContained: container !== undefined, syntax, now }));
  } finally {
    reader.close();
  }
}

/** Python keeps every digit of an integer. */
const asPythonReads: NumberRule = (number) => (number.isInteger ? undefined : keepsItsDigits(number));

function canonicalOf(document: JsonDocument | undefined, dialect: Dialect): string | undefined {
  if (!document || document.hasDuplicates || findAmbiguousValue(document, document.value, [], asPythonReads))
    return undefined;
  return writeJson(document.value, dialect, document.hasEscapes);
}

const NO_SIGNATURE = note(
  'signature',
  'It is shaped like a receipt, but has no signature.',
  [],
  'Ask the issuer for the signed receipt.',
);

function summarise(receipt: Receipt, path: JsonPath, tried: Attempt | undefined, context: Context): Summary {
  const { facts, signature, blocker, anchors } = receipt;
  const summary: Summary = Object.assign(
    facts,
    { checks: receipt.checks },
    glimpseOf(receipt.arguments, receipt.isRedacted),
  );
  if (path.length > 0) summary.path = path;
  if (blocker && !tried?.heldBy)
    return Object.assign(summary, { checks: [blocker], isExcused: signature !== undefined });
  if (facts.signing === 'none') summary.checks = [NO_SIGNATURE];
  if (!tried) return summary;
  summary.attempt = tried;
  summary.signatureAt = signature?.at;
  // A faulty writer's copies and anchors are of its own bytes, so they differ from ours for no fault of the file.
  if (tried.faultyWriter) summary.checks = summary.checks.filter(({ code }) => code !== 'outer_copies');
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
