// To try every form costs many times more than the usual ones, so it is done only for files that those did not explain.
import type { Summary } from '../model/evidence';
import { settles, type DigestKind, type WantedDigests } from '../responses/compare';
import { ranked } from '../responses/candidates';
import type { Source } from '../sources/source';
import type { FileDigests } from './digester';

export type DigestFiles = (sources: Source[], wanted?: WantedDigests) => Promise<FileDigests>;

/** Once every result digest is matched, a file can only be a call's arguments, and those are small. */
const LARGEST_ARGUMENTS = 1024 * 1024;

/** Adds what it finds to `digests`. `sources` are those among the hashed files that have no other role. */
export async function searchLeftovers(
  sources: readonly Source[],
  digests: FileDigests,
  receipts: readonly Summary[],
  digest: DigestFiles,
): Promise<void> {
  if (sources.length === 0) return;
  const wanted = new Map<string, DigestKind>();
  for (const { argumentsDigest } of receipts) if (argumentsDigest) wanted.set(argumentsDigest, 'arguments');
  for (const { resultDigest } of receipts) if (resultDigest) wanted.set(resultDigest, 'result');
  const met = new Set<string>();
  const leftovers = sources.filter((source) => {
    const found = digests.get(source);
    if (!Array.isArray(found)) return false;
    const settling = found.filter((candidate) => settles(candidate, wanted));
    for (const candidate of settling) met.add(candidate.digest);
    return settling.length === 0;
  });
  const lacksResult = receipts.some(({ resultDigest }) => resultDigest && !met.has(resultDigest));
  const searched = leftovers.filter(({ size }) => lacksResult || size <= LARGEST_ARGUMENTS);
  if (searched.length === 0) return;
  for (const [source, found] of await digest(searched, wanted)) {
    const usual = digests.get(source);
    if (Array.isArray(found) && Array.isArray(usual)) digests.set(source, ranked([...usual, ...found]));
  }
}
