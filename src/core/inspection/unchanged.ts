import { statSync } from 'node:fs';
import { uniqueBy } from '../collections';
import { INLINE, type Runner } from './pool';
import { hashRecords } from './recall';
import type { EvidenceFile, FileCheck, InputFile } from '../model/evidence';
import { note, unchecked } from '../model/verdict';
import type { Pace } from '../pace';
import { scanSections } from '../sources/scan';
import { causeOf, chunksOf, outermost, pathOf, readRange, stampOf } from '../sources/source';
import { Unwrapper } from '../sources/unwrap';
import { labelOf } from '../intake/inputs';

/** A verdict is of the bytes that were read. It stands for a file that has changed only if they are all still there. */
export async function checkUnchanged(files: readonly InputFile[], pace: Pace, runner = INLINE): Promise<FileCheck[]> {
  const checks: FileCheck[] = [];
  for (const file of uniqueBy(files, ({ source }) => outermost(source).name)) {
    const check = await checkFile(file, pace, runner);
    if (check) checks.push(check);
  }
  return checks;
}

async function checkFile(file: InputFile | EvidenceFile, pace: Pace, runner: Runner): Promise<FileCheck | undefined> {
  const saved = outermost(file.source);
  const path = pathOf(saved);
  const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
  if (path === undefined || (stats && stampOf(stats) === saved.stamp)) return undefined;
  const isInArchive = saved.name !== file.source.name;
  const label = isInArchive ? labelOf(saved) : file.label;
  const isStillThere = file.source.unwrapped ? unwrapsAsBefore : isStillAtStart;
  return stats && stats.size > saved.size && !isInArchive && 'parts' in file && (await isStillThere(file, pace, runner))
    ? note('file', `${label} grew while it was read. What was added is not covered.`)
    : unchecked('file', `${label} changed while it was read.`, undefined, 'Verify it again.');
}

/** What was read is a copy, so the file's old length is unwrapped again and compared with that. */
async function unwrapsAsBefore({ source }: EvidenceFile, pace: Pace): Promise<boolean> {
  const unwrapper = new Unwrapper();
  try {
    const [again] = (await unwrapper.unwrap(outermost(source), pace)).files;
    if (again?.size !== source.size) return false;
    let at = 0;
    for (const chunk of chunksOf(source)) {
      if (!chunk.equals(readRange(again, at, (at += chunk.length)))) return false;
      if (pace.due) await pace.rest();
    }
    return true;
  } finally {
    unwrapper.close();
  }
}

async function isStillAtStart({ source, parts }: EvidenceFile, pace: Pace, runner: Runner): Promise<boolean> {
  if (parts.some(({ layout }) => layout !== 'sequence')) return false;
  try {
    const spans = (parts[0]?.syntax ? parts : await scanSections(source, pace)).flatMap((section) => section.spans);
    const readings = parts.flatMap((part) => part.readings);
    const hashes = await hashRecords(source, spans, runner, pace);
    return hashes.length === readings.length && hashes.every((now, index) => now && now === readings[index]?.hash);
  } catch (error) {
    return !causeOf(error);
  }
}
