import { statSync } from 'node:fs';
import { sha256Hex } from '../bytes';
import { uniqueBy } from '../collections';
import type { EvidenceFile, FileCheck, InputFile } from '../model/evidence';
import { note, unchecked } from '../model/verdict';
import type { Pace } from '../pace';
import { scanSections } from '../sources/scan';
import { causeOf, chunksOf, outermost, pathOf, Reader, readRange, stampOf } from '../sources/source';
import { Unwrapper } from '../sources/unwrap';
import { labelOf } from './inputs';

/** A verdict is of the bytes that were read. It stands for a file that has changed only if they are all still there. */
export async function checkUnchanged(files: readonly InputFile[], pace: Pace): Promise<FileCheck[]> {
  const checks: FileCheck[] = [];
  for (const file of uniqueBy(files, ({ source }) => outermost(source).name)) {
    const check = await checkFile(file, pace);
    if (check) checks.push(check);
  }
  return checks;
}

async function checkFile(file: InputFile | EvidenceFile, pace: Pace): Promise<FileCheck | undefined> {
  const saved = outermost(file.source);
  const path = pathOf(saved);
  const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
  if (path === undefined || (stats && stampOf(stats) === saved.stamp)) return undefined;
  const isInArchive = saved.name !== file.source.name;
  const label = isInArchive ? labelOf(saved) : file.label;
  const isStillThere = file.source.unwrapped ? unwrapsAsBefore : isStillAtStart;
  return stats && stats.size > saved.size && !isInArchive && 'parts' in file && (await isStillThere(file, pace))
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

async function isStillAtStart({ source, parts }: EvidenceFile, pace: Pace): Promise<boolean> {
  if (parts.some(({ layout }) => layout !== 'sequence')) return false;
  let reader: Reader | undefined;
  try {
    const spans = (parts[0]?.syntax ? parts : await scanSections(source, pace)).flatMap((section) => section.spans);
    const readings = parts.flatMap((part) => part.readings);
    reader = new Reader(source);
    for (const [index, { start, end }] of spans.entries()) {
      if (sha256Hex(reader.read(start, end)) !== readings[index]?.hash) return false;
      if (pace.due) await pace.rest();
    }
    return spans.length === readings.length;
  } catch (error) {
    return !causeOf(error);
  } finally {
    reader?.close();
  }
}
