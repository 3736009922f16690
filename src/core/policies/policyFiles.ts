// Reads policies from the disk and from the evidence.
import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { groupBy, uniqueBy } from '../collections';
import { InputError } from '../limits';
import type { Policy, PolicyFile, PolicyFormat } from '../model/policy';
import { entriesOf } from '../sources/folder';
import { pipedSource } from '../sources/pipes';
import { causeOf, fileSource, pathOf, readRange, unlessUnreadable, type Source } from '../sources/source';
import { visible } from '../text/visible';

export const POLICY_LIMITS = { fileBytes: 1024 * 1024, files: 1000 } as const;

export function readPolicyFile(source: Source): PolicyFile {
  if (source.size > POLICY_LIMITS.fileBytes) throw new InputError('it is larger than the limit of 1 MiB for a policy');
  const path = pathOf(source);
  const place = path ?? source.name;
  return { name: basename(place), folder: dirname(place), path, text: readRange(source).toString() };
}

/** `head` is the start of the file. Most files are not read any further. */
export function isPolicySource(source: Source, head: Buffer, formats: readonly PolicyFormat[]): boolean {
  const start = { name: source.name, text: head.toString() };
  const isPolicy = (format: PolicyFormat): boolean =>
    format.mayBePolicy(start) && format.isPolicy(readPolicyFile(source));
  return unlessUnreadable(false, () => formats.some(isPolicy));
}

export function policyFileAt(path: string): PolicyFile {
  const stats = statSync(path);
  if (!stats.isFile()) throw new InputError('it is not a regular file');
  return readPolicyFile(fileSource(resolve(path), stats));
}

/** The paths in a folder that have the usual names of a policy's files. */
export function policyPathsIn(folder: string, formats: readonly PolicyFormat[]): string[] {
  const patterns = formats.flatMap(({ fileNames }) => fileNames);
  const isUsual = (name: string): boolean =>
    patterns.some((pattern) => (pattern.startsWith('*') ? name.endsWith(pattern.slice(1)) : name === pattern));
  const paths: string[] = [];
  unlessUnreadable(undefined, () => {
    for (const entry of entriesOf(folder))
      if (!entry.isDirectory() && isUsual(entry.name)) paths.push(resolve(folder, entry.name));
  });
  return paths.sort();
}

/** Where a gateway that runs in this folder would look. */
export function usualPolicyPaths(folder: string, formats: readonly PolicyFormat[]): string[] {
  const usual = new Set(formats.flatMap(({ usualFolders }) => usualFolders));
  return [...usual].flatMap((name) => policyPathsIn(join(folder, name), formats));
}

/** Every policy that the files could be. Those that come earlier in the list come first. */
export function policiesAmong(files: readonly PolicyFile[], formats: readonly PolicyFormat[]): Policy[] {
  const distinct = uniqueBy(files, ({ folder, name }) => join(folder, name));
  return [...groupBy(distinct, ({ folder }) => folder).values()].flatMap((inFolder) =>
    formats.flatMap((format) => format.read(inFolder.filter((file) => format.isPolicy(file)))),
  );
}

/** The policies in a file or folder that the user named. Throws an InputError if there is none. */
export function policiesNamed(path: string, formats: readonly PolicyFormat[]): Policy[] {
  let reading = path;
  let policies;
  try {
    const piped = pipedSource(path);
    const isFolder = !piped && statSync(path).isDirectory();
    const paths = isFolder
      ? [...new Set([...policyPathsIn(path, formats), ...usualPolicyPaths(path, formats)])]
      : [path];
    if (paths.length > POLICY_LIMITS.files) throw new InputError('it holds more than the limit of 1,000 policy files');
    const files = piped ? [readPolicyFile(piped)] : paths.map((file) => policyFileAt((reading = file)));
    policies = policiesAmong(files, formats);
  } catch (error) {
    throw new InputError(`${visible(reading)} cannot be read: ${causeOf(error)}.`);
  }
  if (policies.length === 0) throw new InputError(`${visible(path)} holds no policy that can be read.`);
  return policies;
}
