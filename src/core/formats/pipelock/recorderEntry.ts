// One line of a recorder log: an unsigned wrapper with a hash of its own, around a receipt or something else.
import { sha256Hex } from '../../bytes';
import { isObject, membersOf, omit, textOf, type Json, type JsonObject } from '../../json/value';
import type { Receipt } from '../../model/receipt';
import { fail, unchecked, type Check } from '../../model/verdict';
import { cite } from '../../text/visible';
import { formatTime, parseTime } from '../../time';
import { readActionReceipt } from './actionReceipt';
import { readEvidenceReceipt } from './evidenceReceipt';
import { respellAsGo } from './goForm';
import { integerOf, stringOf, type Site } from './signing';
import { sourceOf, withoutLayout } from './sourceText';
import { readCheckpoint, readFraming } from './statements';
import { ASK_FOR_LOG, GENESIS, type Trail } from './trail';
import { inWrittenOrder } from './writtenOrder';

export const isActionReceipt = (value: Json | undefined): boolean =>
  isObject(value) && ['action_id', 'chain_prev_hash'].some((name) => name in membersOf(value.action_record));
export const isEvidenceReceipt = (value: Json | undefined): boolean =>
  isObject(value) && value.record_type === 'evidence_receipt_v2';

export function isRecorderEntry(record: JsonObject): boolean {
  const { detail } = record;
  if (detail === undefined) return false;
  return (
    ('v' in record && 'seq' in record && 'prev_hash' in record) || isActionReceipt(detail) || isEvidenceReceipt(detail)
  );
}

const DETAIL = ['detail'];
const UNSIGNED_TYPES: unknown[] = ['decision', 'checkpoint', 'transcript_root', 'capture', 'capture_drop'];

export function readRecorderEntry(entry: JsonObject, { document }: Site): Receipt {
  const session = stringOf(entry.session_id);
  const receipt = readDetail(entry, { document, base: DETAIL, session });
  const trail = receipt.facts.extra as Trail;
  const [seq, previous, hash] = [integerOf(entry.seq), stringOf(entry.prev_hash), stringOf(entry.hash)];
  const problem = checkHash(entry, document.text, receipt.written) ?? checkWrapper(entry, trail);
  trail.entry = { session, seq, previous, hash, problem };
  if (trail.kind === 'v1' || trail.kind === 'v2') receipt.facts.standsAloneAt = DETAIL;
  if (receipt.facts.signing !== 'framing') receipt.unsigned = { ...omit(entry, ['detail']), detail: receipt.unsigned };
  return receipt;
}

/** The entry's `type` is not signed, so what the detail is decides how it is read. */
function readDetail(entry: JsonObject, site: Site): Receipt & { written?: string } {
  const detail = membersOf(entry.detail);
  if (isActionReceipt(detail)) return readActionReceipt(detail, site);
  if (isEvidenceReceipt(detail)) return readEvidenceReceipt(detail, site);
  if (entry.type === 'checkpoint' && detail.signature) return readCheckpoint(entry, detail, site);
  const rootHash = entry.type === 'transcript_root' ? stringOf(detail.root_hash) : undefined;
  return readFraming(entry, site, `${textOf(entry.type) ?? 'log'} entry`, { kind: 'bookkeeping', rootHash });
}

const TYPES: Partial<Record<Trail['kind'], string>> = {
  v1: 'action_receipt',
  v2: 'evidence_receipt',
  checkpoint: 'checkpoint',
};

function checkWrapper({ type, seq, prev_hash }: JsonObject, { kind }: Trail): Check | undefined {
  if ((integerOf(seq) === 0) !== (prev_hash === GENESIS))
    return fail(
      'chain',
      `The first entry of a log has seq 0 and links to ${cite(GENESIS)}. This one has only one of the two.`,
      ['prev_hash'],
    );
  const isKnown = kind === 'bookkeeping' ? UNSIGNED_TYPES.includes(type) : type === TYPES[kind];
  return isKnown
    ? undefined
    : unchecked('format', `Its detail cannot be read as that of an entry of type ${cite(type)}.`, ['type']);
}

const COVERED = new Map<unknown, string[]>([
  [1, ['session_id', 'trace_id', 'type', 'transport', 'summary']],
  [2, ['session_id', 'trace_id', 'type', 'event_kind', 'transport', 'summary']],
  [3, ['session_id', 'chain_kind', 'writer_instance_id', 'trace_id', 'type', 'event_kind', 'transport', 'summary']],
]);

const CHANGED = fail(
  'chain',
  'The log entry does not have the hash that it states, so it was changed after it was written.',
  ['hash'],
  ASK_FOR_LOG,
);
const REORDERED = unchecked(
  'chain',
  'The log entry does not have the hash that it states. Its members have been reordered, which may be all that changed.',
  ['hash'],
  ASK_FOR_LOG,
);

/** The hash covers the time as Go writes it: in UTC, with no trailing zeros. Nine decimals are too many for a number. */
function inUtc(time: string): string {
  if (/T\d\d:\d\d:\d\d(\.\d*[1-9])?Z$/.test(time)) return time;
  const [fraction = ''] = /\.\d{1,9}/.exec(time) ?? [];
  const seconds = parseTime(time.replace(fraction, ''));
  return seconds === undefined ? time : formatTime(seconds).replace('Z', `${fraction.replace(/\.?0*$/, '')}Z`);
}

/** The hash covers the text of `detail`. If it holds over any spelling of these same values, none of them changed. */
function checkHash(entry: JsonObject, text: string, written: string | undefined): Check | undefined {
  const names = COVERED.get(integerOf(entry.v));
  if (!names)
    return unchecked('format', `It is in a log entry of version ${cite(entry.v)}, which cannot be checked here.`, [
      'v',
    ]);
  let head = `${integerOf(entry.v)}\0${integerOf(entry.seq)}\0${inUtc(stringOf(entry.ts))}\0`;
  for (const name of names) head += `${stringOf(entry[name])}\0`;
  const tail = `\0${stringOf(entry.raw_ref)}\0${stringOf(entry.prev_hash)}`;
  const holds = (detail: string): boolean => sha256Hex(head + detail + tail) === entry.hash;
  if (written && holds(written)) return undefined;
  const [source, detail] = [sourceOf(text, 'detail'), entry.detail ?? null];
  if (
    holds(source) ||
    holds(withoutLayout(source)) ||
    holds(respellAsGo(detail)) ||
    holds(respellAsGo(detail, inWrittenOrder))
  )
    return undefined;
  // Only the order of an action receipt's members is known for certain, and that of its `ext` is not.
  const isOrderKnown = written !== undefined && membersOf(detail).ext === undefined;
  return isOrderKnown || Object.keys(entry)[0] === 'v' ? CHANGED : REORDERED;
}
