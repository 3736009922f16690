// Decides which of the gathered files are responses.
import { signatureHolds, type EvidenceFile, type Reading, type Summary } from '../model/evidence';
import type { Keyring } from '../keys/keyring';
import type { Candidate } from '../responses/candidates';
import type { Digested } from '../responses/coverage';
import { pathOf, type Source } from '../sources/source';
import { visible } from '../text/visible';
import type { Gathered } from '../intake/collectInputs';
import { labelOf } from '../intake/inputs';
import { readingsOf, type Role } from '../intake/classify';

type Digest = (sources: Source[]) => Promise<Map<Source, Candidate[] | string>>;

export interface Responses {
  digested: Digested[];
  /** Whether a folder or archive held anything that is not accounted for as something else. */
  areSupplied: boolean;
  /** Files that a signed digest shows to be responses, whatever they look like. */
  bound: Set<Source>;
  /** The rest of a folder or archive whose receipts have signed result digests. */
  setAside: Source[];
  failures: string[];
}

/** A receipt, and the file that it is in. */
interface Filed {
  source: Source;
  summary: Summary;
}

/** Hashing every large pack beside another as a response would double the work. */
const LARGEST_SIGNED_RESPONSE = 1024 * 1024;

export async function findResponses(
  gathered: Gathered,
  roles: ReadonlyMap<EvidenceFile, Role>,
  keyring: Keyring,
  digest: Digest,
): Promise<Responses> {
  const { files, keyFiles, reports } = gathered;
  const failures = gathered.responseFailures.map(({ message }) => message);
  const filesIn = (role: Role): EvidenceFile[] => files.filter((file) => roles.get(file) === role);
  const unreadable = gathered.failures.flatMap(({ member }) => member ?? []);
  const isAmongOthers = ({ isMember, source }: EvidenceFile): boolean =>
    isMember || gathered.namedMembers.has(pathOf(source));
  const certain = new Set([...gathered.responses, ...sourcesOf(filesIn('other').filter(isAmongOthers))]);
  if (certain.size === 0 && files.length + keyFiles.length + unreadable.length + reports.length < 2) {
    return { digested: [], areSupplied: false, bound: new Set(), setAside: [], failures };
  }

  const receipts = files.flatMap((file) => summariesOf(file).map((summary) => ({ source: file.source, summary })));
  const signed = receipts.filter(signatureHolds);
  const binders = signed.filter(({ summary }) => summary.resultDigest);
  const hasBinders = binders.length > 0;
  const companions = filesIn('companion');
  const { strays, setAside } = hasBinders
    ? sortTheRest(gathered, companions, receipts, keyring)
    : { strays: [], setAside: [] };
  for (const source of strays) certain.add(source);
  const signedFiles = new Set(sourcesOf(signed));
  const mayBeResponse = ({ source }: EvidenceFile): boolean =>
    source.size <= LARGEST_SIGNED_RESPONSE || !signedFiles.has(source);
  const lookalikes = hasBinders
    ? [...sourcesOf(files.filter(mayBeResponse)), ...unreadable, ...sourcesOf(keyFiles), ...reports]
    : [];
  const sources = [...new Set([...certain, ...sourcesOf(filesIn('other')), ...lookalikes])];
  const hasDigests = receipts.some(({ summary }) => summary.resultDigest ?? summary.argumentsDigest);
  const found = await digest(hasDigests ? sources : []);
  const digested = sources.map((source): Digested => {
    const candidates = found.get(source) ?? [];
    if (typeof candidates === 'string') failures.push(`${labelOf(source)} cannot be read: ${visible(candidates)}.`);
    return { source, candidates: Array.isArray(candidates) ? candidates : [], isResponse: certain.has(source) };
  });

  // A run export stays in the timeline even if a receipt binds it.
  const staying = new Set(sourcesOf(companions));
  const bindable = digested.filter(({ source }) => !staying.has(source));
  const bound = findBound(bindable, binders, receipts, keyring);
  const named = new Set(gathered.named);
  const areSupplied = certain.size > 0 || [...bound].some((source) => !named.has(source));
  return { digested, areSupplied, bound, setAside, failures };
}

function sourcesOf(files: readonly { source: Source }[]): Source[] {
  return files.map(({ source }) => source);
}

/**
 * An altered response can look like anything. A checksum reads as a key, and any object with a `result_digest` as a
 * signing request, so such files count as responses unless they play a part in the evidence.
 */
function sortTheRest(
  { files, keyFiles, reports }: Gathered,
  companions: readonly EvidenceFile[],
  receipts: readonly Filed[],
  keyring: Keyring,
) {
  const used = new Set<string | undefined>(receipts.map(({ summary }) => summary.attempt?.heldBy));
  for (const { container } of files.flatMap(({ parts }) => parts)) {
    for (const { fingerprint } of container?.keys ?? []) used.add(fingerprint);
  }
  const rest = [...keyFiles, ...companions].filter(({ isMember }) => isMember);
  const playsPart = (file: (typeof rest)[number]): boolean =>
    'keys' in file
      ? file.keys.some(({ fingerprint }) => used.has(fingerprint) || keyring.trusts(fingerprint))
      : readingsOf(file).some(isOfRunOrLog);
  return {
    strays: sourcesOf(rest.filter((file) => !playsPart(file))),
    setAside: [...sourcesOf(rest.filter(playsPart)), ...reports],
  };
}

/** Of the unsigned records that tell of one call, only the lines of a log have a time. */
function isOfRunOrLog(reading: Reading): boolean {
  return reading.kind === 'receipt' ? reading.summary.issuedAt !== undefined : reading.kind !== 'unread';
}

/** The files that match, as a whole, a result digest whose signature holds. */
function findBound(
  digested: readonly Digested[],
  binders: readonly Filed[],
  receipts: readonly Filed[],
  keyring: Keyring,
): Set<Source> {
  if (digested.length === 0) return new Set();
  const isTrusted = (fingerprint = ''): boolean => keyring.trusts(fingerprint);
  // Anyone can sign under a key of their own, and must not thereby take a trusted signer's file out of the evidence.
  const guarded = new Set(
    sourcesOf(
      receipts.filter(({ summary: { attempt } }) => [attempt?.heldBy, ...(attempt?.failedUnder ?? [])].some(isTrusted)),
    ),
  );
  const boundBy = (vouching: readonly Filed[]): Set<Source> => {
    const digestsOf = (some: readonly Filed[]) => new Set(some.map(({ summary }) => summary.resultDigest));
    const all = digestsOf(vouching);
    const trusted = digestsOf(vouching.filter(({ summary }) => isTrusted(summary.attempt?.heldBy)));
    const isBound = ({ source, candidates }: Digested): boolean =>
      candidates.some(({ result, digest }) => result === 'match' && (guarded.has(source) ? trusted : all).has(digest));
    return new Set(sourcesOf(digested.filter(isBound)));
  };
  const boundByAny = boundBy(binders);
  // A receipt that is itself only a response vouches for nothing.
  return boundBy(binders.filter(({ source }) => !boundByAny.has(source)));
}

function summariesOf(file: EvidenceFile): Summary[] {
  return readingsOf(file).flatMap((reading) => (reading.kind === 'receipt' ? reading.summary : []));
}
