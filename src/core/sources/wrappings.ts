// Tells by a file's first bytes what is wrapped around its content.
import { startsAsUtf16 } from '../bytes';
import { isDockerLog } from './dockerLog';
import { readRange, type Source, type Wrapping } from './source';
import { describeDatabase, startsAsDatabase } from './sqlite';

const FIRST_BYTES = 4096;
const ZIP_END = 'PK\x05\x06';
export const ZIP_END_BYTES = 22;

const OTHER_ARCHIVES = Object.entries({
  xz: ['\xfd7zXZ\0'],
  bzip2: [...'123456789'].map((level) => `BZh${level}1AY&SY`),
  Zstandard: ['\x28\xb5\x2f\xfd'],
  LZ4: ['\x04\x22\x4d\x18'],
  '7-Zip': ['7z\xbc\xaf\x27\x1c'],
  RAR: ['Rar!\x1a\x07'],
  compress: ['\x1f\x9d'],
  'split zip': ['PK\x07\x08'],
});
const UTF_32_MARKS = ['\xff\xfe\0\0', '\0\0\xfe\xff'];
const UNMARKED_UTF_16 = /^\0?([{[]\0[\s"{]\0|([\s -~]\0){8})/;

/** One character for each byte. */
export function firstBytesOf(source: Source): string {
  return readRange(source, 0, FIRST_BYTES).toString('latin1');
}

/** A wrapping that can be taken off. */
export function wrappingOf(source: Source, head = firstBytesOf(source)): Wrapping | undefined {
  if (head.startsWith('\x1f\x8b')) return 'gzip';
  if (head.startsWith('PK\x03\x04') || head.startsWith(ZIP_END)) return 'zip';
  if (head.startsWith('ustar', 257) && head.includes('\0')) return 'tar';
  if (startsAsUtf16(Buffer.from(head.slice(0, 4), 'latin1'))) return 'utf-16';
  return isDockerLog(source, head) ? 'docker' : undefined;
}

/** For a wrapping that is known and cannot be taken off here, a clause that names it and says what to do. */
export function obstacleIn(source: Source, head: string): string | undefined {
  const startsWith = (mark: string): boolean => head.startsWith(mark);
  const [archive] = OTHER_ARCHIVES.find(([, marks]) => marks.some(startsWith)) ?? [];
  if (archive) return `it is packed as ${archive}, and only zip, tar and gzip are read. Unpack it, and open the result`;
  if (startsAsDatabase(head)) return describeDatabase(source);
  if (UTF_32_MARKS.some(startsWith)) return 'it is UTF-32 text. Save it as UTF-8';
  if (UNMARKED_UTF_16.test(head)) return 'it is UTF-16 text without a byte order mark. Save it as UTF-8';
  return endsAsZip(source, head) ? 'it ends as a zip archive, but starts as something else' : undefined;
}

/** Most tools find a zip from its end, whatever comes before it. */
function endsAsZip(source: Source, head: string): boolean {
  const at = source.size - ZIP_END_BYTES;
  const end = source.size === head.length ? head.slice(at) : readRange(source, at).toString('latin1');
  return end.startsWith(ZIP_END);
}
