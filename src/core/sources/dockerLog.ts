// Docker's json-file driver keeps each line of a program's output as {"log": "…\n", "stream": "stderr", "time": "…"}.
import { decodeUtf8 } from '../bytes';
import { tryParseJson } from '../json/parse';
import { membersOf } from '../json/value';
import { LIMITS } from '../limits';
import { chunksOf, readRange, type Source } from './source';
import type { Layer, Unpacking } from './unpacking';

const MEMBERS = ['log', 'stream', 'time', 'attrs'];
const FIRST_MEMBER = new RegExp(String.raw`^(\xef\xbb\xbf)?\s*\{\s*"(${MEMBERS.join('|')})"\s*:`);
/** Docker cuts output into pieces of 16 KiB, and an escape takes up to six bytes for one. */
const LONGEST_LINE = 128 * 1024;
const NEWLINE = Buffer.from('\n');

export function isDockerLog(source: Source, head: string): boolean {
  if (!FIRST_MEMBER.test(head)) return false;
  const start = readRange(source, 0, LONGEST_LINE);
  const end = start.indexOf(NEWLINE, head.indexOf('{'));
  return pieceOf(end < 0 ? start : start.subarray(0, end)) !== undefined;
}

export async function openDockerLog(source: Source, unpacking: Unpacking): Promise<Layer> {
  return { files: [{ extent: await unpacking.keep(outputOf(source)) }] };
}

/** What the program printed, each line under the number that it has in the log. Other lines stay as they are. */
function* outputOf(source: Source): Generator<Buffer> {
  const unfinished = new Map<string, string>();
  const translate = (line: Buffer): Buffer => {
    const piece = pieceOf(line);
    if (!piece) return line;
    const text = (unfinished.get(piece.stream) ?? '') + piece.log;
    // Docker loses a character that it cuts in two. Joined up, an honest receipt would look altered.
    const isFinished = /[\n\ufffd]$/.test(piece.log) || text.length > LIMITS.receiptBytes;
    unfinished.set(piece.stream, isFinished ? '' : text);
    return isFinished ? Buffer.from(text.endsWith('\n') ? text : `${text}\n`) : NEWLINE;
  };
  let rest = Buffer.alloc(0);
  for (const chunk of chunksOf(source)) {
    const bytes = Buffer.concat([rest, chunk]);
    const lines: Buffer[] = [];
    let start = 0;
    for (let end; (end = bytes.indexOf(NEWLINE, start) + 1) > 0; start = end)
      lines.push(translate(bytes.subarray(start, end)));
    const isTooLong = bytes.length - start > LIMITS.receiptBytes;
    rest = bytes.subarray(isTooLong ? bytes.length : start);
    yield Buffer.concat(isTooLong ? [...lines, bytes.subarray(start)] : lines);
  }
  yield translate(rest);
  for (const text of unfinished.values()) if (text) yield Buffer.from(`\n${text}`);
}

/** Undefined if anything but Docker's own members is there, since that would be lost. */
function pieceOf(line: Buffer): { log: string; stream: string } | undefined {
  const document = line[0] === NEWLINE[0] ? undefined : tryParseJson(decodeUtf8(line));
  if (!document || document.hasDuplicates) return undefined;
  const members = membersOf(document.value);
  const { log, stream, time, attrs } = members;
  const isDockers =
    Object.keys(members).every((name) => MEMBERS.includes(name)) &&
    (stream === 'stdout' || stream === 'stderr') &&
    typeof time === 'string' &&
    Object.values(membersOf(attrs)).every((label) => typeof label === 'string');
  return isDockers && typeof log === 'string' && log.isWellFormed() ? { log, stream } : undefined;
}
