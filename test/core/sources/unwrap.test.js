import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../../src/core/limits';
import { Pace } from '../../../src/core/pace';
import { asSaved, readRange, wrappersOf } from '../../../src/core/sources/source';
import { WRAPPING_LIMITS } from '../../../src/core/sources/unpacking';
import { Unwrapper } from '../../../src/core/sources/unwrap';
import { jsonLines } from '../../support/scratch';
import { tarOf } from '../../support/tar';
import { dockerLogOf, utf16Of } from '../../support/wrappings.mjs';
import { zipOf } from '../../support/zip';
import { sourceOf } from './memory';
import { unwrapped } from './unwrapped';

const MiB = 2 ** 20;
const textOf = async (bytes) => (await unwrapped(bytes)).contents[0][1];
const problemOf = async (bytes) => (await unwrapped(bytes)).problems.join();

function lower(limits, values) {
  const before = { ...limits };
  Object.assign(limits, values);
  onTestFinished(() => void Object.assign(limits, before));
}

function unwrapperForTest() {
  const unwrapper = new Unwrapper();
  onTestFinished(() => unwrapper.close());
  return unwrapper;
}

test('wrappings come off in any order, and each file knows what it was in', async () => {
  const log = gzipSync(utf16Of(dockerLogOf('é\n')));
  const bytes = zipOf([['d/in.tgz', await tarOf([['log.gz', log]], { gzip: true })]]);
  const { files } = await unwrapperForTest().unwrap(sourceOf(bytes, 'x'), new Pace());
  expect(files.map((file) => [file.name, readRange(file).toString()])).toEqual([['x/d/in.tgz/log.gz', 'é\n']]);
  expect(readRange(asSaved(files[0]))).toEqual(log);
  expect(readRange(wrappersOf(files[0]).at(-1))).toEqual(bytes);
});

test('a problem is that of the inner archive, and leaves the files beside it', async () => {
  const { contents, problems } = await unwrapped(
    await tarOf([
      ['bad', 'PK\x03\x04'],
      ['a', '1'],
    ]),
  );
  expect([contents, problems]).toEqual([[['x/a', '1']], [expect.stringMatching(/^x.bad: .*zip.*damaged/)]]);
});

describe('UTF-16', () => {
  test('is read in either byte order, with a character across two chunks', async () => {
    const text = `${'a'.repeat(MiB / 2 - 2)}😀\r\n`;
    expect([await textOf(utf16Of(text)), await textOf(utf16Of(text).swap16())]).toEqual([text, text]);
  });

  test.each([
    ['cut inside a character', utf16Of('{}').subarray(0, -1), /cut short/],
    ['with half of a pair', utf16Of('"\ud800"'), /cut short/],
    ['with UTF-8 added to it', Buffer.concat([utf16Of('{}\n'), Buffer.from('{"payload":1}\n')]), /another encoding/],
    ['without its mark', utf16Of('{"payload":1}').subarray(2), /without a byte order mark/],
  ])('is refused %s', async (_, bytes, problem) => expect(await problemOf(bytes)).toMatch(problem));
});

describe('a Docker log', () => {
  const line = (log, stream = 'stdout', more = {}) => ({ log, stream, time: '2026-11-03T09:00:00Z', ...more });

  test('has its long lines joined, stream by stream, under the numbers of their last pieces', async () => {
    const lines = [line('a'), line('x\n', 'stderr', { attrs: { tag: 't' } }), line('b'), line('c\n'), line('end')];
    expect(await textOf(jsonLines(lines))).toBe('\nx\n\nabc\n\n\nend');
  });

  test('is read behind a remark, and with the members that a shipper adds', async () => {
    const shipped = { kubernetes: { pod: 'a' }, ...line('a\n') };
    expect(await textOf(`# exported\n${jsonLines([shipped])}`)).toBe('# exported\na\n');
  });

  test('is not joined where Docker lost a character', async () => {
    expect(await textOf(jsonLines([line('a\ufffd'), line('\ufffdb\n')]))).toBe('a\ufffd\n\ufffdb\n');
  });

  test.each([
    ['has a signature too', jsonLines([line('a\n', 'stdout', { signature: {} })])],
    ['has a receipt in a label', jsonLines([line('a\n', 'stdout', { attrs: { r: '{"sig":"1"}' } })])],
    ['has two logs', jsonLines([line('a\n')]).replace('{', '{"log":"hidden",')],
    ['is cut short', '{"log":"{\\"payload'],
  ])('keeps a line that %s as it is', async (_, odd) => {
    expect(await textOf(jsonLines([line('first\n')]) + odd)).toBe(`first\n${odd}`);
  });
});

test.each([
  ['\xfd7zXZ\0', /packed as xz/],
  ['\x28\xb5\x2f\xfd', /packed as Zstandard/],
  ['\xff\xfe\0\0{\0\0\0', /UTF-32/],
  ['SQLite format 3\0', /SQLite database.*`sqlite3 -json x "select \* from TABLE"`/],
  ['SQLite format 3\0CREATE TABLE receipts (id, receipt_json)', /`sqlite3 x "select receipt_json from receipts" >/],
  ['SQLite format 3\0CREATE TABLE users (id)CREATE TABLE "tool_calls" (id)', /with `[^`]+from tool_calls"[^`]+`, and/],
])('a file that starts %j is named for what it is', async (start, problem) => {
  expect(await problemOf(Buffer.from(start, 'latin1'))).toMatch(problem);
});

describe('limits', () => {
  const nested = (depth) => (depth === 0 ? Buffer.from('1') : gzipSync(nested(depth - 1)));
  const zeros = (mebibytes) => Buffer.alloc(mebibytes * MiB);

  test('eight wrappings come off, and no more', async () => {
    expect(await textOf(nested(8))).toBe('1');
    expect(await problemOf(nested(9))).toMatch(/limit of 8 wrappings/);
  });

  test('a bomb is refused by its growth, however it is nested or declared', async () => {
    lower(WRAPPING_LIMITS, { freeBytes: 2 * MiB });
    expect(await problemOf(gzipSync(zeros(2)))).toBe('');
    const bombs = [
      gzipSync(zeros(20)),
      zipOf([[{ name: 'a', size: 3 * MiB }, '']]),
      zipOf([[{ name: 'a', size: 1 }, zeros(3)]]),
      zipOf(['a', 'b', 'c'].map((name) => [name, gzipSync(zeros(1))])),
    ];
    for (const bomb of bombs) expect(await problemOf(bomb)).toMatch(/^x: .* 100 times its size$/);
  });

  test('files are counted across nested archives', async () => {
    lower(LIMITS, { items: 4 });
    const archive = (count) => zipOf([['in', zipOf(Array.from({ length: count }, (_, index) => [`f${index}`]))]]);
    expect(await problemOf(archive(3))).toBe('');
    expect(await problemOf(archive(4))).toMatch(/limit of 4 files/);
  });

  test('the size limit is shared by one reading, and not used up by the next', async () => {
    lower(LIMITS, { fileBytes: 3 * MiB });
    const unwrapper = unwrapperForTest();
    const open = async (name, stamp = 'first') =>
      (await unwrapper.unwrap({ ...sourceOf(gzipSync(zeros(2)), name), stamp }, new Pace())).files[0];
    const first = await open('a');
    expect((await open('b')).problem).toMatch(/with it, the evidence unpacks to more/);
    unwrapper.restart();
    expect(await open('a')).toBe(first);
    unwrapper.restart();
    expect(await open('a', 'changed')).toMatchObject({ size: 2 * MiB });
  });
});

test('unpacking can be cancelled', async () => {
  vi.spyOn(Pace.prototype, 'due', 'get').mockReturnValue(true);
  onTestFinished(() => vi.restoreAllMocks());
  for (const bytes of [gzipSync('1'), zipOf([['a']]), await tarOf([['a']]), utf16Of('1')])
    await expect(unwrapped(bytes, AbortSignal.abort())).rejects.toMatchObject({ name: 'AbortError' });
});
