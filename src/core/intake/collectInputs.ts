import { resolve } from 'node:path';
import type { EvidenceFile, FileCheck, Part } from '../model/evidence';
import { uniqueBy } from '../collections';
import type { PublicKey } from '../keys/key';
import { InputError, LIMITS } from '../limits';
import type { Pace } from '../pace';
import { scanSections } from '../sources/scan';
import { causeOf, pathOf, textSource, type Source } from '../sources/source';
import { formatCount } from '../text/visible';
import { note } from '../model/verdict';
import { keysBeside, keysOf, SAVE_AS_UTF8 } from './carriedKeys';
import { labelOf, type Input, type Opened, type Opener } from './inputs';
import { hold, toPart, type Held } from './containers';
import { headOf, isOwnReport, isStream, isUtf16, mayHoldEvidence, packagingOf } from './quickTests';

export interface Request {
  inputs: Input[];
  responses?: Input[];
  /** A result or error string to explain. */
  pasted?: string;
  /** Expected chain heads. */
  heads?: string[];
}

export interface Failure {
  /** Why it could not be read, as a sentence. */
  message: string;
  /** For a file among others, which may yet prove to be a response. */
  member?: Source;
}

export interface Gathered {
  files: EvidenceFile[];
  /** Files that were supplied as responses, or that lie among the evidence and are nothing else. */
  responses: Source[];
  keyFiles: { source: Source; keys: PublicKey[]; isMember: boolean }[];
  /** This tool's own reports, found among the evidence. */
  reports: Source[];
  carried: PublicKey[];
  /** The files that the user named, archives included. */
  named: Source[];
  /** The paths of named files that also lie in a named folder. */
  namedMembers: Set<string | undefined>;
  checks: FileCheck[];
  /** The folders that were listed. */
  folders: string[];
  failures: Failure[];
  responseFailures: Failure[];
}

export interface Surroundings {
  opener: Opener;
  /** The files of the last inspection, by name. */
  earlier: ReadonlyMap<string, EvidenceFile>;
  pace: Pace;
  signal?: AbortSignal;
  /** Called with the size of each file that is about to be scanned. */
  onScan(bytes: number): void;
}

/** Finds the records in every input, and the keys that come with them. Nothing is checked yet. */
export async function gather(request: Request, surroundings: Surroundings): Promise<Gathered> {
  const namedPaths = new Set(request.inputs.flatMap((input) => ('path' in input ? resolve(input.path) : [])));
  const gatherer = new Gatherer(surroundings, namedPaths);
  const distinct = (inputs: Input[]): Input[] =>
    uniqueBy(inputs, (input) => ('path' in input ? resolve(input.path) : input));
  for (const input of distinct(request.inputs)) await gatherer.addInput(input);
  for (const input of distinct(request.responses ?? [])) await gatherer.addResponses(input);
  if (request.pasted !== undefined) gatherer.addWhole(textSource('Selected text', request.pasted), 'pasted', false);
  const { found } = gatherer;
  const paths = request.inputs.flatMap((input) => ('path' in input ? [] : (input.beside ?? [])));
  found.carried = found.carried.concat(keysBeside([...paths, ...gatherer.paths]));
  found.responses = uniqueBy(found.responses, (source) => pathOf(source) ?? source);
  return found;
}

class Gatherer {
  readonly found: Gathered = {
    files: [],
    responses: [],
    keyFiles: [],
    reports: [],
    carried: [],
    named: [],
    namedMembers: new Set(),
    folders: [],
    checks: [],
    failures: [],
    responseFailures: [],
  };
  /** The named files whose neighbours may be key files. */
  readonly paths: string[] = [];
  private readonly seen = new Set<string | Source>();
  private readonly held: Held = { bytes: 0, values: 0 };
  private records = 0;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly namedPaths: ReadonlySet<string | undefined>,
  ) {}

  async addInput(input: Input): Promise<void> {
    const { pace } = this.surroundings;
    await this.attempt(input, this.found.failures, async () => {
      const { source, members } = await this.open(input);
      if (source) this.found.named.push(source);
      if (source && 'path' in input) this.paths.push(input.path);
      if (source && !members) await this.addFile(source, false);
      for (const member of members ?? []) {
        // More is asked of a named file, so one that also lies in a named folder is read in its own turn.
        if (this.namedPaths.has(pathOf(member))) this.found.namedMembers.add(pathOf(member));
        else await this.attempt(member, this.found.failures, () => this.addFile(member, true));
        if (pace.due) await pace.rest();
      }
    });
  }

  async addResponses(input: Input): Promise<void> {
    await this.attempt(input, this.found.responseFailures, async () => {
      const { source, members } = await this.open(input);
      for (const response of members ?? (source ? [source] : [])) this.found.responses.push(response);
    });
  }

  addWhole(source: Source, syntax: Part['syntax'], isMember: boolean): void {
    const part: Part = { layout: 'sequence', syntax, spans: [{ start: 0, end: source.size }], readings: [undefined] };
    this.add(source, isMember, [part]);
  }

  private async open(input: Input): Promise<Opened> {
    const { opener, pace, signal } = this.surroundings;
    const opened = await opener.open(input, pace, signal);
    this.found.checks.push(...opened.checks);
    for (const folder of opened.folders ?? []) this.found.folders.push(folder);
    return opened;
  }

  private async attempt(input: Input | Source, failures: Failure[], work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      failures.push({
        message: `${labelOf(input)} cannot be read: ${causeOf(error)}.`,
        member: 'store' in input ? input : undefined,
      });
    }
  }

  private async addFile(source: Source, isMember: boolean): Promise<void> {
    // A folder can be named, and also lie in one that is.
    if (this.seen.size === this.seen.add(pathOf(source) ?? source).size) return;
    const earlier = this.surroundings.earlier.get(source.name);
    if (earlier?.source.stamp === source.stamp) {
      for (const { container } of earlier.parts) hold(container, this.held);
      return this.add(source, isMember, earlier.parts);
    }
    const head = headOf(source);
    const keys = keysOf(source, head);
    if (keys.length > 0) {
      this.found.keyFiles.push({ source, keys, isMember });
      return this.carry(keys);
    }
    if (isMember && isOwnReport(source, head)) return void this.found.reports.push(source);
    const packaging = packagingOf(head);
    if (isMember && packaging) {
      const message = `${labelOf(source)} is an archive among other files, and was not unpacked.`;
      this.found.checks.push(note('file', message, undefined, 'Open it by itself.'));
    }
    if (isMember && (packaging || !mayHoldEvidence(source, head))) return void this.found.responses.push(source);
    if (source.size > LIMITS.fileBytes) throw new InputError('it is larger than the limit of 4 GiB');
    if (packaging) throw new InputError('it is a zip archive. Unpack it, and open the folder');
    if (isUtf16(head)) throw new InputError(SAVE_AS_UTF8);
    if (isStream(head)) return this.addWhole(source, 'stream', isMember);
    this.surroundings.onScan(source.size);
    const sections = await scanSections(source, this.surroundings.pace);
    if (sections.length === 0) throw new InputError('it is empty');
    this.add(
      source,
      isMember,
      sections.map((section) => toPart(source, section, this.held)),
    );
  }

  private add(source: Source, isMember: boolean, parts: Part[]): void {
    const records = parts.reduce((sum, part) => sum + part.spans.length, this.records);
    if (records > LIMITS.items)
      throw new InputError(`with it, there are more than the limit of ${formatCount(LIMITS.items)} records`);
    this.records = records;
    const { files } = this.found;
    files.push({ index: files.length, label: labelOf(source), source, isMember, parts });
    for (const { container } of parts) this.carry(container?.keys ?? []);
  }

  private carry(keys: readonly PublicKey[]): void {
    for (const key of keys) this.found.carried.push(key);
  }
}
