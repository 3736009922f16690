import type { EvidenceFile, Summary } from '../checks/evidence';
import type { Candidate } from '../responses/candidates';
import type { Coverage, Digested } from '../responses/coverage';
import type { Source } from '../sources/source';
import { formatCount, listOf, plural, visible } from '../text/visible';
import { note, pass, type Check } from '../verdict';
import type { Gathered } from './gather';
import { labelOf } from './inputs';
import { readingsOf, type Role } from './sorting';

type Digest = (sources: Source[], wanted: Set<string>) => Promise<Map<Source, Candidate[] | string>>;

export interface Responses {
  digested: Digested[];
  /** Whether a folder or archive held anything that can only be a response. */
  areSupplied: boolean;
  /** Files that a signed digest shows to be responses, whatever they look like. */
  boundFiles: EvidenceFile[];
  failures: string[];
}

/** A larger file of receipts is evidence. Hashing every pack beside another as a response would double the work. */
const LARGEST_LOOKALIKE = 1024 * 1024;

export async function findResponses(
  gathered: Gathered,
  roles: ReadonlyMap<EvidenceFile, Role>,
  digest: Digest,
): Promise<Responses> {
  const { files, keyFiles } = gathered;
  const others = files.filter((file) => roles.get(file) === 'other');
  const certain = new Set([
    ...gathered.responses,
    ...others.filter((file) => file.isMember).map((file) => file.source),
  ]);
  const responses: Responses = {
    digested: [],
    areSupplied: certain.size > 0,
    boundFiles: [],
    failures: gathered.responseFailures,
  };
  if (certain.size === 0 && files.length + keyFiles.length < 2) return responses;

  const wanted = new Set<string>();
  const binders = new Map<string, EvidenceFile>();
  for (const file of files) {
    for (const { resultDigest, argumentsDigest, attempt } of summariesOf(file)) {
      if (argumentsDigest) wanted.add(argumentsDigest);
      if (resultDigest) wanted.add(resultDigest);
      if (resultDigest && attempt?.heldBy && !attempt.faultyWriter) binders.set(resultDigest, file);
    }
  }
  const lookalikes =
    binders.size === 0
      ? []
      : files.filter((file) => roles.get(file) !== 'other' && file.source.size <= LARGEST_LOOKALIKE);
  const possible = [...others, ...lookalikes];
  const sources = [
    ...new Set([...certain, ...possible.map((file) => file.source), ...(binders.size > 0 ? keyFiles : [])]),
  ];
  const found = await digest(sources, wanted);
  const candidatesOf = (source: Source): Candidate[] => {
    const candidates = found.get(source);
    return Array.isArray(candidates) ? candidates : [];
  };
  for (const [source, candidates] of found) {
    if (typeof candidates === 'string')
      responses.failures.push(`${labelOf(source)} cannot be read: ${visible(candidates)}.`);
    responses.digested.push({ source, candidates: candidatesOf(source), isResponse: certain.has(source) });
  }
  const binderOf = ({ source }: EvidenceFile): EvidenceFile | undefined =>
    candidatesOf(source)
      .map(({ result, digest }) => result === 'match' && binders.get(digest))
      .find((file) => file !== false && file !== undefined);
  const bound = new Set(possible.filter((file) => roles.get(file) !== 'companion' && binderOf(file)));
  // A receipt that is itself only a response vouches for nothing.
  responses.boundFiles = [...bound].filter((file) => !bound.has(binderOf(file) as EvidenceFile));
  responses.areSupplied ||= responses.boundFiles.some((file) => file.isMember);
  return responses;
}

function summariesOf(file: EvidenceFile): Summary[] {
  return readingsOf(file).flatMap((reading) => (reading.kind === 'receipt' ? reading.summary : []));
}

/** Notes only: a missing response says nothing against its receipt. It is the exit code and the header that show it. */
export function checkCoverage({ tally }: Coverage, failures: readonly string[]): Check[] {
  const checks = failures.map((message) => note('responses', message));
  if (!tally) return checks;
  const { matched, missing, unclaimed } = tally;
  if (missing > 0) {
    const message = `${formatCount(missing)} of ${plural(matched + missing, 'signed result digest')} ${missing === 1 ? 'has' : 'have'} no matching response. An altered response looks like a missing one.`;
    checks.push(note('responses', message, undefined, 'Ask for the missing responses as the tool returned them.'));
  } else if (matched > 0) checks.push(pass('responses', 'Every signed result digest has a matching response.'));
  else checks.push(note('responses', 'No receipt here has a signed result digest, so no response is proved.'));
  if (unclaimed.length > 0) {
    checks.push(
      note(
        'responses',
        `No receipt binds ${plural(unclaimed.length, 'file')}: ${listOf(unclaimed.map(({ name }) => name.split(/[\\/]/).at(-1) ?? ''))}.`,
      ),
    );
  }
  return checks;
}
