// Docker's json-file driver keeps each line of a program's output as {"log": "…\n", "stream": "stderr", "time": "…"}.
import { decodeUtf8 } from '../bytes';
import { tryParseJson } from '../json/parse';
import { membersOf } from '../json/value';
import { LIMITS } from '../limits';
import { chunksOf, readRange, type Source } from './source';
import type { Layer, Unpacking } from './unpacking';

const LOG_MEMBER = /^(\xef\xbb\xbf)?\{(.*,)? *"log" *: *"/m;
/** A log may start with a remark, or with a line that `tail` has cut. */
const FIRST_LINES = 3;
/** Docker cuts output into pieces of 16 KiB, and an escape takes up to six bytes for one. */
const LONGEST_LINE = 128 * 1024;
/** The name of a member that may hold a signature, at any depth of quoting, or an escape that could spell one. */
const MAY_BE_SIGNED = /"\w*(sig|proof)\w*\\*"\s*:|\\u00/;
const NEWLINE = Buffer.from('\n');

export function isDockerLog(source: Source, head: string): boolean {
  if (!LOG_MEMBER.test(head)) return false;
  const lines = readRange(source, 0, LONGEST_LINE).toString('latin1').split('\n', FIRST_LINES);
  return lines.some((line) => pieceOf(Buffer.from(line, 'latin1')));
}

export async function openDockerLog(source: Source, unpacking: Unpacking): Promise<Layer> {
  return { files: [{ extent: await unpacking.keep(outputOf(source)) }] };
}

/** What the program printed, each line under the number that it has in the log. Other lines stay as they are. */
function* outputOf(source: Source): Generator<Buffer> {
  const unfinished = new Map<string, string>();
  const translate = (line: Buffer): Buffer => {
    const piece = line.includes('"log"') ? pieceOf(line) : undefined;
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

/** The other members, such as those that a log shipper adds, are dropped unread. So none may be part of a receipt. */
function pieceOf(line: Buffer): { log: string; stream: string } | undefined {
  const document = tryParseJson(decodeUtf8(line));
  if (!document || document.hasDuplicates) return undefined;
  const { log, ...others } = membersOf(document.value);
  const isDockers = typeof log === 'string' && log.isWellFormed() && 'stream' in others;
  return isDockers && !MAY_BE_SIGNED.test(JSON.stringify(others))
    ? { log, stream: others.stream === 'stderr' ? 'stderr' : 'stdout' }
    : undefined;
}
