// Finds the files that a signed digest binds, whatever they look like.
import { groupBy } from '../collections';
import type { ClassifiedFile } from '../intake/classify';
import type { Keyring } from '../keys/keyring';
import { signatureHolds, type EvidenceFile, type InputFile, type Summary } from '../model/evidence';
import type { Candidate } from '../responses/candidates';
import { asSaved, wrappersOf, type Source } from '../sources/source';
import type { FileDigests } from './digester';
import { searchLeftovers, type DigestFiles } from './leftovers';

/** A receipt, and the file that it is in. */
interface Filed {
  source: Source;
  summary: Summary;
}

export interface FileMatches {
  digests: FileDigests;
  /** Archives and other wrappers are among these too: a tool may have returned one. */
  bound: Set<Source>;
}

/** Hashing every large pack beside another as a response would double the work. */
const LARGEST_SIGNED_RESPONSE = 1024 * 1024;

export async function matchFiles(
  { files, responses }: { files: readonly (ClassifiedFile & Partial<EvidenceFile>)[]; responses: readonly InputFile[] },
  keyring: Keyring,
  digest: DigestFiles,
): Promise<FileMatches> {
  const receipts = files.length + responses.length > 1 ? files.flatMap(receiptsIn) : [];
  const binders = receipts.filter((filed) => signatureHolds(filed) && digestsOf(filed).length > 0);
  const hasResultDigests = binders.some(({ summary }) => summary.resultDigest);
  const signedFiles = new Set(sourcesOf(receipts.filter(signatureHolds)));
  const mayMatch = ({ role, source }: ClassifiedFile): boolean =>
    role === 'other' ||
    role === 'suspect' ||
    (hasResultDigests && (source.size <= LARGEST_SIGNED_RESPONSE || !signedFiles.has(source)));
  const claiming = new Set(receipts.flatMap((filed) => (digestsOf(filed).length > 0 ? filed.source : [])));
  const wanted =
    claiming.size > 0
      ? [...sourcesOf([...responses, ...files.filter(mayMatch)]), ...wrappersToTry([...responses, ...files], claiming)]
      : [];
  const digests = await digest([...new Set(wanted)]);
  const roleless = sourcesOf([...responses, ...files.filter(({ role }) => role === 'other' || role === 'suspect')]);
  await searchLeftovers(
    roleless,
    digests,
    receipts.map(({ summary }) => summary),
    digest,
  );
  // A run export stays in the timeline even if a receipt binds it.
  const traces = new Set(files.flatMap(({ role, source }) => (role === 'trace' ? [source, asSaved(source)] : [])));
  const bindable = [...digests.keys()].filter((source) => !traces.has(source));
  if (bindable.length === 0) return { digests, bound: new Set() };

  // Anyone can sign under a key of their own, and must not thereby take a trusted signer's file out of the evidence.
  const isTrusted = (fingerprint = ''): boolean => keyring.trusts(fingerprint);
  const namesTrustedKey = ({ summary: { attempt } }: Filed): boolean =>
    [attempt?.heldBy, ...(attempt?.failedUnder ?? [])].some(isTrusted);
  const guarded = new Set([...new Set(sourcesOf(receipts.filter(namesTrustedKey)))].flatMap(withWrappers));
  const boundBy = (vouching: readonly Filed[]): Set<Source> => {
    const all = new Set(vouching.flatMap(digestsOf));
    const trusted = new Set(vouching.filter(({ summary }) => isTrusted(summary.attempt?.heldBy)).flatMap(digestsOf));
    const isBound = (source: Source): boolean =>
      candidatesIn(digests, source).some(
        ({ result, digest }) => result === 'match' && (guarded.has(source) ? trusted : all).has(digest),
      );
    return new Set(bindable.filter(isBound));
  };
  const boundByAny = boundBy(binders);
  // A receipt that is itself only a response vouches for nothing.
  return { digests, bound: boundBy(binders.filter(({ source }) => !outermostBound(source, boundByAny))) };
}

/** The file itself or what it was in, if a signed digest binds that. Nothing in a response is evidence. */
export function outermostBound(source: Source, bound: ReadonlySet<Source>): Source | undefined {
  return withWrappers(source).findLast((each) => bound.has(each));
}

/** No file holds its own digest, so an archive that holds every receipt with a digest need not be hashed. */
function wrappersToTry(files: readonly InputFile[], claiming: ReadonlySet<Source>): Source[] {
  const inside = groupBy([...claiming].flatMap(wrappersOf), (wrapper) => wrapper);
  return sourcesOf(files)
    .flatMap(wrappersOf)
    .filter((wrapper) => inside.get(wrapper)?.length !== claiming.size);
}

function withWrappers(source: Source): Source[] {
  return [source, ...wrappersOf(source)];
}

function sourcesOf(files: readonly { source: Source }[]): Source[] {
  return files.map(({ source }) => source);
}

export function candidatesIn(digests: FileDigests, source: Source): Candidate[] {
  const found = digests.get(source);
  return Array.isArray(found) ? found : [];
}

function digestsOf({ summary: { resultDigest, argumentsDigest } }: Filed): string[] {
  return [resultDigest, argumentsDigest].filter((digest) => digest !== undefined);
}

function receiptsIn({ source, parts = [] }: InputFile & Partial<EvidenceFile>): Filed[] {
  return parts.flatMap(({ readings }) =>
    readings.flatMap((reading) => (reading?.kind === 'receipt' ? { source, summary: reading.summary } : [])),
  );
}
