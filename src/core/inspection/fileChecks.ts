// What the files around the receipts mean for the verdict.
import { groupBy, uniqueBy } from '../collections';
import type { ClassifiedFile } from '../intake/classify';
import type { Collected } from '../intake/collectInputs';
import { linesIn, type SkippedText } from '../intake/listRecords';
import { EmptyInputError, InputError } from '../limits';
import type { FileCheck } from '../model/evidence';
import { missing, note, pass, unchecked, type Check } from '../model/verdict';
import { nonconformanceOf } from '../responses/conformance';
import type { Coverage } from '../responses/coverage';
import { wrappersOf } from '../sources/source';
import { startsAsDatabase } from '../sources/sqlite';
import { firstBytesOf } from '../sources/wrappings';
import { formatCount, listOf, plural, visible } from '../text/visible';
import type { FileMatches } from './matchFiles';

export function describeProblems(files: readonly ClassifiedFile[]): string[] {
  const readInPart = new Set(files.flatMap(({ source }) => wrappersOf(source)));
  return files.flatMap(({ source, label, problem }) =>
    problem ? `${label} cannot be read${readInPart.has(source) ? ' in full' : ''}: ${problem}.` : [],
  );
}

export function noteUnchecked(others: readonly ClassifiedFile[], skipped: readonly SkippedText[]): FileCheck[] {
  const [origin] = skipped;
  const checks: FileCheck[] = [];
  const labels = others.map(({ label }) => label);
  if (labels.length > 0)
    checks.push(note('file', `Not checked, since they hold no evidence and match no digest: ${listOf(labels, 20)}.`));
  if (origin) {
    const files = [...new Set(skipped.map(({ file }) => file.label))];
    checks.push({
      ...note('file', `Skipped ${plural(linesIn(skipped), 'line')} of other text in ${listOf(files)}.`),
      origin,
    });
  }
  return checks;
}

export function checkResponses(coverage: Coverage): Check[] {
  return [...checkTally(coverage), ...noteNonconformance(coverage)];
}

/** One note for each fix, since one producer usually wrote them all. */
function noteNonconformance({ results }: Coverage): Check[] {
  const byFix = groupBy(results, ([entry, { candidate }]) => nonconformanceOf(candidate, entry, 'result')?.fix);
  return [...byFix].map(([fix, found]) => {
    const [first, ...others] = uniqueBy(found, ([, { label }]) => label).map(([, binding]) => binding);
    const more = others.length > 0 ? ` The same fix applies to ${plural(others.length, 'other file')}.` : '';
    const message = `${first?.label} was hashed as ${first?.candidate.form}, which does not conform.`;
    return note('responses', `${message} For the producer: ${fix}${more}`);
  });
}

function checkTally({ tally }: Coverage): Check[] {
  if (!tally) return [];
  const { matched, missing: count, partial = 0 } = tally;
  if (count > 0) {
    const why =
      partial > 0
        ? `${formatCount(partial)} of those ${partial === 1 ? 'is' : 'are'} matched only in part.`
        : 'An altered response looks like a missing one.';
    const message = `${formatCount(count)} of ${plural(matched + count, 'signed result digest')} ${count === 1 ? 'has' : 'have'} no matching response. ${why}`;
    return [missing('responses', message)];
  }
  return matched > 0
    ? [pass('responses', 'Every signed result digest has a matching response.')]
    : [note('responses', 'No receipt here has a signed result digest, so no response is proved.')];
}

export function describeEmptiness(files: readonly ClassifiedFile[]): Check {
  const keyFile = files.find(({ role }) => role === 'keys');
  const advice = 'Open the receipts, and trust this file’s keys with “Trust Keys from a File…” or --keys.';
  if (keyFile) return unchecked('format', `${keyFile.label} is a key file. It holds no receipts.`, undefined, advice);
  const [only, ...others] = files;
  if (only && files.every(({ role }) => role === 'policy'))
    return unchecked(
      'format',
      `${only.label} is a policy. It holds no receipts.`,
      undefined,
      'Open the receipts that it decided.',
    );
  const isOtherJson = only?.role === 'other' && others.length === 0;
  return unchecked(
    'format',
    isOtherJson ? `${only.label} is JSON, but holds no receipts.` : 'There are no receipts here.',
  );
}

export function refuseIfUnreadable(roles: readonly ClassifiedFile[], failures: readonly string[]): void {
  if (!roles.every(({ role, problem, isJson }) => !isJson && (problem ?? role === 'other'))) return;
  // A database is evidence in a form that we know, so like any unsupported format it gets a verdict.
  if (roles.some(({ source }) => source.problem && startsAsDatabase(firstBytesOf(source)))) return;
  const named = roles
    .filter(({ isNamed, problem }) => isNamed && !problem)
    .map(({ label }) => `${label} cannot be read: it is not JSON.`);
  const reasons = [...failures, ...named];
  const isEmpty = reasons.length === roles.length && roles.every(({ source }) => source.size === 0 && !source.problem);
  if (reasons.length > 0) throw new (isEmpty ? EmptyInputError : InputError)(reasons.join('\n'));
}

export function describeUnreadResponses(
  { responses, responseFailures }: Collected,
  { digests, bound }: FileMatches,
): FileCheck[] {
  const unread = responses.flatMap(({ source, label }) => {
    const cause = (bound.has(source) ? undefined : source.problem) ?? digests.get(source);
    return typeof cause === 'string' ? `${label} cannot be read: ${visible(cause)}.` : [];
  });
  return [...responseFailures, ...unread].map((message) => note('responses', message));
}
