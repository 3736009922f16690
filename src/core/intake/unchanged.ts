import { statSync } from 'node:fs';
import { sha256Hex } from '../bytes';
import type { EvidenceFile, FileCheck, InputFile } from '../model/evidence';
import { note, unchecked } from '../model/verdict';
import type { Pace } from '../pace';
import { scanSections } from '../sources/scan';
import { causeOf, pathOf, Reader, stampOf } from '../sources/source';

/** A verdict is of the bytes that were read. It stands for a file that has changed only if they are all still there. */
export async function checkUnchanged(files: readonly InputFile[], pace: Pace): Promise<FileCheck[]> {
  const checks: FileCheck[] = [];
  for (const file of files) {
    const check = await checkFile(file, pace);
    if (check) checks.push(check);
  }
  return checks;
}

async function checkFile(file: InputFile | EvidenceFile, pace: Pace): Promise<FileCheck | undefined> {
  const { source, label } = file;
  const path = pathOf(source);
  const stats = path === undefined ? undefined : statSync(path, { throwIfNoEntry: false });
  if (path === undefined || (stats && stampOf(stats) === source.stamp)) return undefined;
  return stats && stats.size > source.size && 'parts' in file && (await isStillAtStart(file, pace))
    ? note('file', `${label} grew while it was read. What was added is not covered.`)
    : unchecked('file', `${label} changed while it was read.`, undefined, 'Verify it again.');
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
