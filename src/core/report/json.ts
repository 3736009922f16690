import { checksOf, type Entry, type EvidenceFile, type FileCheck } from '../model/evidence';
import type { Inspection } from '../inspection/inspector';
import { toPointer } from '../json/value';
import { responseResultOf } from '../responses/coverage';
import { HIDDEN } from '../text/visible';
import { unicodeEscape } from '../json/canonical';
import { formatTime } from '../time';
import { adviceFor, VERDICTS } from '../model/verdict';
import { buildItems, type Item } from '../timeline/items';
import { auditJson, callsOfReceipts } from './auditJson';
import type { Synopsis } from './summary';

/** Hidden characters are escaped, so that printing it cannot restyle a terminal. It parses to the same values. */
export function safeJson(value: unknown): string {
  return JSON.stringify(value).replace(/[^ -~‘-”]+/g, (run) =>
    run.replace(HIDDEN, (character) => character.split('').map(unicodeEscape).join('')),
  );
}

/** One JSON object with a long list as its last member. It comes in pieces, since it can pass the longest string. */
export function* withList<Item>(
  head: object,
  name: string,
  items: Iterable<Item>,
  toJson: (item: Item) => unknown,
): Generator<string> {
  yield safeJson({ ...head, [name]: [] }).slice(0, -2);
  let separator = '\n';
  for (const item of items) {
    yield separator + safeJson(toJson(item));
    separator = ',\n';
  }
  yield '\n]}\n';
}

export function timeJson(time: number | undefined): string | null {
  return time === undefined ? null : formatTime(time);
}

/** docs/command-line.md describes these members. */
export function verifyJson(
  inspection: Inspection,
  summary: Synopsis,
  items: readonly Item[] = buildItems(inspection),
  report?: object,
): Generator<string> {
  // A report is passed on, so it says nothing of where the files lie on this machine.
  const nameOf: FileNamer = report ? ({ label }) => label : ({ source }) => source.name;
  const callOf = callsOfReceipts(items);
  const { verdict, entries, checks, coverage } = inspection;
  const { tally } = coverage;
  const head = {
    ...report,
    verdict,
    summary: summary.headline,
    counts: Object.fromEntries(
      VERDICTS.map((name) => [name, summary.counts.find(({ value }) => value === name)?.count ?? 0]),
    ),
    limits: summary.limits,
    checks: checks.map((check) => checkJson(check, nameOf)),
    signers: summary.signers,
    ...auditJson(inspection, items, summary.chains),
    holes: inspection.holes.map(({ next, missing, check }) => ({
      before: next.id,
      missing: missing ?? null,
      message: check.message,
    })),
    files: inspection.roles.map(({ label, role }) => ({ file: label, role })),
    responses: tally && { matched: tally.matched, missing: tally.missing, unclaimed: coverage.unclaimed.length },
  };
  return withList(head, 'receipts', entries, (entry) => ({
    ...callOf(entry),
    ...receiptJson(entry, inspection, nameOf),
  }));
}

type FileNamer = (file: EvidenceFile) => string;

function receiptJson(entry: Entry, { coverage }: Inspection, nameOf: FileNamer): object {
  const { verdict, summary, file, ordinal } = entry;
  return {
    isCopy: entry.copyOf && true,
    verdict,
    file: nameOf(file),
    record: ordinal + 1,
    tool: summary?.call.role === 'other' ? null : (summary?.call.title ?? null),
    claimedTime: timeJson(summary?.issuedAt),
    provenTime: timeJson(summary?.provenTime?.time),
    response: responseResultOf(entry, coverage),
    checks: checksOf(entry).map((check) => checkJson(check, nameOf)),
  };
}

function checkJson(check: FileCheck, nameOf: FileNamer): object {
  const { code, state, message, at, origin } = check;
  if (state === 'pass') return { code, state, message };
  return {
    code,
    state,
    message,
    advice: adviceFor(check),
    file: origin && nameOf(origin.file),
    at: Array.isArray(at) ? toPointer(at) : undefined,
  };
}
