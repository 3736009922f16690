// Everything that can be learnt from one record's bytes. It runs in a worker thread, or inline for small work.
import { checkAnchors } from '../anchors/anchors';
import type { TimeTrust } from '../anchors/model';
import { decodeUtf8, sha256Hex } from '../bytes';
import { attemptId, attemptSignature, type Attempt } from '../checks/attempt';
import type { Part, Reading, Resemblance, Summary } from '../checks/evidence';
import { getOrAdd } from '../collections';
import { findAmbiguousValue, keepsItsDigits } from '../formats/ambiguity';
import { MERKLE_LEAF, type Container } from '../formats/container';
import { readPasted, readStream } from '../formats/cortex';
import type { Receipt } from '../formats/receipt';
import { readRecord } from '../formats/record';
import { ASQAV, writeJson } from '../json/canonical';
import { JsonError, parseJson, type JsonDocument } from '../json/parse';
import { membersOf, type JsonPath } from '../json/value';
import type { Keyring } from '../keys/keyring';
import { LIMITS } from '../limits';
import type { Span } from '../sources/scan';
import { Reader, type Source } from '../sources/source';
import { glimpseOf } from '../text/glimpse';
import { note, unchecked, type Check } from '../verdict';
import { resemblesReceipt } from './sniff';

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

const SCRATCH = Buffer.allocUnsafe(256 * 1024);

export function examine(batch: Batch, context: Context): Examined {
  const reader = new Reader(batch.source);
  const examiner = new Examiner(batch, context);
  try {
    const readings = batch.spans.map((span, index) => examiner.read(reader, span, index));
    const { canonical, signaturesChecked } = examiner;
    const isWhole = batch.needsCanonical && canonical.length === readings.length;
    return { readings, signaturesChecked, canonical: isWhole ? Buffer.from(canonical.join(',')) : undefined };
  } finally {
    reader.close();
  }
}

function unread(hash: string, resembles: Resemblance, check: Check): Reading {
  return { kind: 'unread', hash, check, resembles };
}

const TOO_LARGE = unchecked('limit', 'It is larger than the limit of 16 MiB for one receipt.');

class Examiner {
  readonly canonical: string[] = [];
  signaturesChecked = 0;
  // Equal values are sent once for the batch, and stay shared.
  private readonly attempts = new Map<string, Attempt>();
  private readonly checkLists = new Map<string, Check[]>();

  constructor(
    private readonly batch: Batch,
    private readonly context: Context,
  ) {}

  read(reader: Reader, span: Span, index: number): Reading {
    const size = span.end - span.start;
    if (size > LIMITS.receiptBytes) {
      const head = reader.read(span.start, span.start + SCRATCH.length, SCRATCH).toString('latin1');
      if (this.batch.container || resemblesReceipt(head)) return unread('', 'receipt', TOO_LARGE);
      if (size > LIMITS.documentBytes)
        return unread('', 'damaged', unchecked('limit', 'It is larger than the limit of 256 MiB for one JSON value.'));
    }
    const bytes = reader.read(span.start, span.end, SCRATCH);
    const hash = sha256Hex(bytes);
    const text = decodeUtf8(bytes);
    if (text === undefined) {
      return unread(
        hash,
        resemblanceOf(bytes.toString('latin1')),
        unchecked('json', span.damage === 'cut' ? CUT_SHORT : 'It is not UTF-8 text.'),
      );
    }
    if (this.batch.syntax === 'pasted') return { kind: 'activity', hash, facts: readPasted(text) };
    if (this.batch.syntax === 'stream') {
      const frames = readStream(text);
      return {
        kind: 'activity',
        hash,
        facts: frames.map(({ fact }) => fact),
        offsets: frames.map(({ offset }) => offset),
      };
    }
    try {
      const document = parseJson(text);
      const reading = this.readDocument(document, hash, index, size);
      this.keepCanonical(document, reading);
      return reading;
    } catch (error) {
      if (!(error instanceof JsonError)) throw error;
      const message = span.damage === 'cut' ? CUT_SHORT : `It is not valid JSON: ${error.message}.`;
      return unread(hash, resemblanceOf(text), unchecked('json', message, error.offset));
    }
  }

  private readDocument(document: JsonDocument, hash: string, index: number, size: number): Reading {
    const content = readRecord(document, this.context.now);
    if (content.kind === 'receipt') {
      if (size > LIMITS.receiptBytes) return unread(hash, 'receipt', TOO_LARGE);
      const settled = this.batch.settled[index];
      const summary = this.summarise(
        content.receipt,
        content.path,
        settled?.hash === hash ? settled.attempt : undefined,
      );
      return { kind: 'receipt', hash, summary };
    }
    if (content.kind === 'foreign') {
      return unread(hash, 'receipt', unchecked('format', `It is ${content.name}, a format that is not supported.`));
    }
    if (content.kind !== 'unknown' && !this.batch.container) return { ...content, hash };
    const name = content.kind === 'unknown' ? content.name : undefined;
    if (name)
      return unread(
        hash,
        'suspect',
        unchecked('format', `It is ${name}, not a receipt.`, undefined, 'Read the error in it, and export again.'),
      );
    if (['signature', 'signatures', 'sig', 'proof'].some((member) => member in membersOf(document.value))) {
      return unread(hash, 'suspect', unchecked('format', 'It seems to be signed, in a format that is not supported.'));
    }
    // A repeated name can hide the very member that makes it a receipt.
    const hidesReceipt = document.hasDuplicates && resemblesReceipt(document.text);
    return unread(
      hash,
      hidesReceipt ? 'receipt' : 'json',
      unchecked('format', 'It is JSON, but not a receipt or an export that can be read here.'),
    );
  }

  private keepCanonical(document: JsonDocument, reading: Reading): void {
    const { container, needsCanonical } = this.batch;
    if (!needsCanonical && container !== 'merkle') return;
    if (
      document.hasDuplicates ||
      findAmbiguousValue(document, document.value, [], (n) => (n.isInteger ? undefined : keepsItsDigits(n)))
    )
      return;
    if (needsCanonical) this.canonical.push(writeJson(document.value, ASQAV, document.hasEscapes));
    else reading.merkleLeaf = sha256Hex(writeJson(document.value, MERKLE_LEAF));
  }

  private summarise(receipt: Receipt, path: JsonPath, settled: Attempt | undefined): Summary {
    const { facts, signature, excuse, anchors } = receipt;
    const { keyring, time, timeId, now } = this.context;
    if (signature && !settled) this.signaturesChecked++;
    const tried = signature && (settled ?? attemptSignature(signature, keyring));
    const isExcused = excuse !== undefined && tried?.heldBy === undefined;
    const attempt = tried && !isExcused ? getOrAdd(this.attempts, attemptId(tried), () => tried) : undefined;
    // A faulty writer's hashes and copies are of its own bytes, so they would differ from ours for no fault of the file.
    const own = attempt?.faultyWriter ? receipt.checks.filter(({ code }) => code !== 'outer_copies') : receipt.checks;
    const proof =
      anchors && attempt && !attempt.faultyWriter
        ? checkAnchors({ ...anchors, issuedAt: facts.issuedAt }, time, now)
        : undefined;
    const checks = isExcused
      ? [excuse]
      : facts.signing === 'none'
        ? [NO_SIGNATURE]
        : [...own, ...(proof?.checks ?? [])];
    return {
      ...facts,
      ...glimpseOf(receipt.arguments, receipt.isRedacted),
      attempt,
      isExcused: (isExcused && signature !== undefined) || undefined,
      checks: getOrAdd(this.checkLists, JSON.stringify(checks), () => checks),
      path: path.length > 0 ? path : undefined,
      signatureAt: signature?.at,
      anchoredUnder: Array.isArray(anchors?.anchors) && anchors.anchors.length > 0 ? timeId : undefined,
      provenTime: proof?.provenTime,
    };
  }
}

const CUT_SHORT = 'It is cut short: the file ends in the middle of it. A log that is being written looks like this.';
const NO_SIGNATURE = note(
  'signature',
  'It is shaped like a receipt, but has no signature.',
  [],
  'Ask the issuer for the signed receipt.',
);

function resemblanceOf(text: string): Resemblance {
  return resemblesReceipt(text) ? 'receipt' : /^[{[]\s*("|\{|$)/.test(text) ? 'damaged' : 'text';
}
