// Opens every input, and splits the files that may hold evidence into records. Nothing is checked yet.
import { join, resolve } from 'node:path';
import { uniqueBy } from '../collections';
import type { PublicKey } from '../keys/key';
import { inMiB, InputError, LIMITS } from '../limits';
import type { EvidenceFile, FileCheck, InputFile, Part } from '../model/evidence';
import type { Pace } from '../pace';
import type { PolicySearch } from '../policies/policyShelf';
import { scanSections } from '../sources/scan';
import { asSaved, causeOf, identityOf, pathOf, textSource, type Source } from '../sources/source';
import { formatCount } from '../text/visible';
import { keysBeside, keysOf } from './carriedKeys';
import { hold, sizeOf, toPart, type Held } from './containers';
import { labelOf, type Input, type Opened, type Opener } from './inputs';
import { distinctLabels } from './distinctLabels';
import { headOf, isOwnReport, isStream, mayHoldEvidence } from './quickTests';

export interface Request extends PolicySearch {
  inputs: Input[];
  responses?: Input[];
  /** A result or error string to explain. */
  pasted?: string;
  /** Expected chain heads. */
  heads?: string[];
  /** An earlier JSON report, which the evidence should continue. */
  baseline?: Input;
  /** The user called the evidence an excerpt. */
  allowGaps?: boolean;
}

export interface Collected {
  /** Every file among the inputs, once. Those that were split into records are also in `files`. */
  all: InputFile[];
  files: EvidenceFile[];
  /** The files that the user supplied as responses. */
  responses: InputFile[];
  /** Keys that came with the evidence, or lie beside it. */
  carried: PublicKey[];
  /** The files that the user named, archives included, as they were saved. */
  named: Source[];
  /** The folders that were listed. */
  folders: string[];
  /** What is wrong with a folder or archive as a whole. */
  checks: FileCheck[];
  /** A sentence for each input that could not be opened. */
  failures: string[];
  responseFailures: string[];
}

export interface CollectSetting {
  opener: Opener;
  /** The files of the last inspection, by name. */
  earlier: ReadonlyMap<string, EvidenceFile>;
  pace: Pace;
  signal?: AbortSignal;
  /** Called with the size of each file that is about to be scanned. */
  onScan(bytes: number): void;
  /** Runs `parse` once there is room in the heap for the values of this much JSON. */
  whenRoomFor(bytes: number, parse: () => Part): Promise<Part>;
}

export async function collectInputs(request: Request, surroundings: CollectSetting): Promise<Collected> {
  surroundings.opener.restart();
  const evidence = await openAll(request.inputs, surroundings);
  const supplied = await openAll(request.responses ?? [], surroundings);
  const [unread, responses] = [filesIn(evidence.opened), filesIn(supplied.opened)];
  const splitter = new Splitter(surroundings);
  const all: InputFile[] = [];
  for (const file of unread) {
    all.push(await splitter.split(file));
    if (surroundings.pace.due) await surroundings.pace.rest();
  }
  if (request.pasted !== undefined) {
    all.push(
      splitter.whole(
        { source: textSource('Selected text', request.pasted), label: 'Selected text', isNamed: true },
        'pasted',
      ),
    );
  }
  const { files } = splitter;
  const neighbours = evidence.opened.flatMap(
    ({ input, source }) => ('path' in input ? source && pathOf(asSaved(source)) : input.beside) ?? [],
  );
  const opened = [...evidence.opened, ...supplied.opened];
  return {
    all,
    files,
    responses,
    carried: [
      ...all.flatMap(({ keys = [] }) => keys),
      ...files.flatMap(({ parts }) => parts.flatMap(({ container }) => container?.keys ?? [])),
      ...keysBeside(neighbours),
    ],
    named: evidence.opened.flatMap(({ source }) => (source ? asSaved(source) : [])),
    folders: opened.flatMap(({ folders = [] }) => folders),
    checks: opened.flatMap(({ checks }) => checks),
    failures: evidence.failures,
    responseFailures: supplied.failures,
  };
}

type OpenedInput = Opened & { input: Input };

async function openAll(inputs: readonly Input[], { opener, pace, signal }: CollectSetting) {
  const [opened, failures] = [[] as OpenedInput[], [] as string[]];
  for (const input of uniqueBy(inputs, (input) => ('path' in input ? resolve(input.path) : input))) {
    try {
      opened.push({ ...(await opener.open(input, pace, signal)), input });
    } catch (error) {
      failures.push(`${labelOf(input)} cannot be read: ${causeOf(error)}.`);
    }
  }
  return { opened, failures };
}

/** A file can be named, and also lie in a folder that is. It is listed once, as named. */
function filesIn(opened: readonly OpenedInput[]): InputFile[] {
  const stepsIn = (path: string): number => path.split(/[\\/]+/).filter((step) => step && step !== '.').length;
  const found = opened.flatMap(({ input, source, members }) => {
    if (!members) return source ? { source, isNamed: true, depth: 1 } : [];
    const outside = stepsIn(source?.name ?? ('path' in input ? join(input.path) : '')) - (source ? 1 : 0);
    return members.map((member) => ({
      source: member,
      isNamed: false,
      depth: Math.max(1, stepsIn(member.name) - outside),
    }));
  });
  const named = new Set(found.flatMap(({ source, isNamed }) => (isNamed ? identityOf(source) : [])));
  const distinct = uniqueBy(found, ({ source }) => identityOf(source));
  const labels = distinctLabels(distinct.map(({ source, depth }) => ({ path: pathOf(source) ?? source.name, depth })));
  return distinct.map(({ source }, at) => ({
    source,
    label: labels[at] as string,
    isNamed: named.has(identityOf(source)),
  }));
}

/** Keeps the files within the limits that they share. */
class Splitter {
  readonly files: EvidenceFile[] = [];
  private readonly held: Held = { bytes: 0, values: 0 };
  private records = 0;

  constructor(private readonly surroundings: CollectSetting) {}

  async split(file: InputFile): Promise<InputFile> {
    try {
      return await this.read(file);
    } catch (error) {
      return { ...file, problem: causeOf(error) };
    }
  }

  whole(file: InputFile, syntax: Part['syntax']): EvidenceFile {
    return this.add(file, [
      { layout: 'sequence', syntax, spans: [{ start: 0, end: file.source.size }], readings: [undefined] },
    ]);
  }

  private async read(file: InputFile): Promise<InputFile> {
    const { source } = file;
    if (source.problem) throw new InputError(source.problem);
    const earlier = this.surroundings.earlier.get(source.name);
    if (earlier?.source.stamp === source.stamp) {
      for (const { container } of earlier.parts) hold(container, this.held);
      return this.add(file, earlier.parts);
    }
    const head = headOf(source);
    const keys = keysOf(source, head);
    if (keys.length > 0) return { ...file, keys };
    if (source.size > LIMITS.fileBytes)
      throw new InputError(`it is larger than the limit of ${inMiB(LIMITS.fileBytes)}`);
    if (isOwnReport(source, head) || !mayHoldEvidence(source, head)) return file;
    if (isStream(head)) return this.whole(file, 'stream');
    this.surroundings.onScan(source.size);
    const { pace } = this.surroundings;
    const parts: Part[] = [];
    for (const section of await scanSections(source, pace)) {
      const parse = (): Part => toPart(source, section, this.held);
      parts.push(section.wrapper ? await this.surroundings.whenRoomFor(sizeOf(section.wrapper), parse) : parse());
      if (pace.due) await pace.rest();
    }
    return this.add(file, parts);
  }

  private add(file: InputFile, parts: Part[]): EvidenceFile {
    const records = parts.reduce((sum, part) => sum + part.spans.length, this.records);
    if (records > LIMITS.items)
      throw new InputError(`with it, there are more than the limit of ${formatCount(LIMITS.items)} records`);
    this.records = records;
    const added = { ...file, index: this.files.length, parts };
    this.files.push(added);
    return added;
  }
}
