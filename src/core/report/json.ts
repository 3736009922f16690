import { checksOf, type Entry, type FileCheck } from '../model/evidence';
import type { Inspection } from '../inspection/inspector';
import { toPointer } from '../json/value';
import { responseResultOf } from '../responses/coverage';
import { HIDDEN } from '../text/visible';
import { unicodeEscape } from '../json/canonical';
import { formatTime } from '../time';
import { adviceFor, VERDICTS } from '../model/verdict';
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
export function verifyJson(inspection: Inspection, summary: Synopsis, extra: object = {}): Generator<string> {
  const { verdict, entries, checks, coverage } = inspection;
  const { tally } = coverage;
  const head = {
    ...extra,
    verdict,
    summary: summary.headline,
    counts: Object.fromEntries(
      VERDICTS.map((name) => [name, summary.counts.find(({ value }) => value === name)?.count ?? 0]),
    ),
    limits: summary.limits,
    checks: checks.map(checkJson),
    signers: summary.signers,
    chains: summary.chains,
    holes: inspection.holes.map(({ next, missing, check }) => ({
      before: next.id,
      missing: missing ?? null,
      message: check.message,
    })),
    files: inspection.roles.map(({ label, role }) => ({ file: label, role })),
    responses: tally && { matched: tally.matched, missing: tally.missing, unclaimed: coverage.unclaimed.length },
  };
  return withList(head, 'receipts', entries, (entry) => receiptJson(entry, inspection));
}

function receiptJson(entry: Entry, { coverage }: Inspection): object {
  const { verdict, summary, file, ordinal } = entry;
  return {
    id: entry.id,
    isCopy: entry.copyOf && true,
    verdict,
    file: file.source.name,
    record: ordinal + 1,
    tool: summary?.call.role === 'other' ? null : (summary?.call.title ?? null),
    claimedTime: timeJson(summary?.issuedAt),
    provenTime: timeJson(summary?.provenTime?.time),
    response: responseResultOf(entry, coverage),
    checks: checksOf(entry).map(checkJson),
  };
}

function checkJson(check: FileCheck): object {
  const { code, state, message, at, origin } = check;
  if (state === 'pass') return { code, state, message };
  return {
    code,
    state,
    message,
    advice: adviceFor(check),
    file: origin?.file.source.name,
    at: Array.isArray(at) ? toPointer(at) : undefined,
  };
}
