import { signatureHolds, type EvidenceFile, type Summary } from '../checks/evidence';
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
  bound: Set<Source>;
  failures: string[];
}

/** Hashing every large pack beside another as a response would double the work. */
const LARGEST_SIGNED_RESPONSE = 1024 * 1024;

export async function findResponses(
  gathered: Gathered,
  roles: ReadonlyMap<EvidenceFile, Role>,
  digest: Digest,
): Promise<Responses> {
  const { files, keyFiles } = gathered;
  const failures = gathered.responseFailures.map(({ message }) => message);
  const others = files.filter((file) => roles.get(file) === 'other');
  const unreadable = gathered.failures.flatMap(({ member }) => member ?? []);
  const certain = new Set([
    ...gathered.responses,
    ...others.filter((file) => file.isMember).map((file) => file.source),
  ]);
  if (certain.size === 0 && files.length + keyFiles.length + unreadable.length < 2) {
    return { digested: [], areSupplied: false, bound: new Set(), failures };
  }

  const { wanted, binders } = digestsIn(files);
  const mayBeResponse = (file: EvidenceFile): boolean =>
    file.source.size <= LARGEST_SIGNED_RESPONSE || !summariesOf(file).some(isSigned);
  const lookalikes =
    binders.size === 0 ? [] : [...files.filter(mayBeResponse).map(({ source }) => source), ...unreadable, ...keyFiles];
  const found = await digest([...new Set([...certain, ...others.map(({ source }) => source), ...lookalikes])], wanted);
  const digested = [...found].map(([source, candidates]): Digested => {
    if (typeof candidates === 'string') failures.push(`${labelOf(source)} cannot be read: ${visible(candidates)}.`);
    return { source, candidates: Array.isArray(candidates) ? candidates : [], isResponse: certain.has(source) };
  });

  // A run export stays in the timeline even if a receipt binds it.
  const companions = new Set(files.filter((file) => roles.get(file) === 'companion').map(({ source }) => source));
  const binderOf = new Map<Source, Source>();
  for (const { source, candidates } of digested) {
    const binder = candidates
      .map(({ result, digest }) => (result === 'match' ? binders.get(digest) : undefined))
      .find(Boolean);
    if (binder && !companions.has(source)) binderOf.set(source, binder);
  }
  // A receipt that is itself only a response vouches for nothing.
  const bound = new Set([...binderOf].filter(([, binder]) => !binderOf.has(binder)).map(([source]) => source));
  const named = new Set(gathered.named);
  return {
    digested,
    areSupplied: certain.size > 0 || [...bound].some((source) => !named.has(source)),
    bound,
    failures,
  };
}

/** `binders` gives the file of each result digest whose signature holds. */
function digestsIn(files: readonly EvidenceFile[]): { wanted: Set<string>; binders: Map<string, Source> } {
  const [wanted, binders] = [new Set<string>(), new Map<string, Source>()];
  for (const file of files) {
    for (const summary of summariesOf(file)) {
      const { resultDigest, argumentsDigest } = summary;
      if (argumentsDigest) wanted.add(argumentsDigest);
      if (resultDigest) wanted.add(resultDigest);
      if (resultDigest && isSigned(summary)) binders.set(resultDigest, file.source);
    }
  }
  return { wanted, binders };
}

function isSigned(summary: Summary): boolean {
  return signatureHolds({ summary });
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
      note('responses', `No receipt binds ${plural(unclaimed.length, 'file')}: ${listOf(unclaimed.map(labelOf))}.`),
    );
  }
  return checks;
}
