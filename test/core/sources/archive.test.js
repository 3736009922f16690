import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { crc32, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../../support/scratch';
import { tarOf } from '../../support/tar';
import { zipOf } from '../../support/zip';
import { unwrapped } from './unwrapped';

const folder = (name) => [{ name: `${name}/`, type: 'directory' }];
const link = (name, linkname) => [{ name, type: 'symlink', linkname, mode: 0o120777 }];
const problemOf = async (bytes) => (await unwrapped(await bytes)).problems.join('\n');

describe.each([
  ['tar', tarOf],
  ['tar.gz', (entries) => tarOf(entries, { gzip: true })],
  ['zip', zipOf],
])('a %s archive', (_, archiveOf) => {
  const read = async (...entries) => unwrapped(await archiveOf(entries));

  test('gives each file’s bytes', async () => {
    const [name, large] = ['é'.repeat(200), randomBytes(2 ** 20).toString('hex')];
    const entries = [
      folder('.'),
      folder('d'),
      folder('d'),
      ['./d/a', '1'],
      ['d\\09:00', '2'],
      ['empty'],
      [name, large],
    ];
    expect(await read(...entries)).toEqual({
      contents: [
        ['x/d/a', '1'],
        ['x/d/09:00', '2'],
        ['x/empty', ''],
        [`x/${name}`, large],
      ],
      problems: [],
      links: [],
    });
  });

  test('follows no link, and skips .git and litter', async () => {
    const litter = [
      ['d/.git/HEAD', 'ref'],
      ['.DS_Store', '\0\0\0\x01Bud1'],
      ['__MACOSX/._a', '\0\x05\x16\x07'],
      ['desktop.ini', Buffer.from('\ufeff\r\n[.ShellClassInfo]', 'utf16le')],
    ];
    expect(await read(link('l', 'a'), ['a', '1'], ...litter)).toEqual({
      contents: [['x/a', '1']],
      problems: [],
      links: ['x/l'],
    });
  });

  test('keeps a file that only has the name or the first bytes of litter', async () => {
    const { contents } = await read(['.DS_Store', 'text'], ['._a', '\0\x05\x16\x07\n{"payload":{}}'], ['.git', '1']);
    expect(contents).toHaveLength(3);
  });

  test.each(['d/é', './d/é', 'd//é', 'd\\é', 'D/É', 'd/e\u0301', 'd./é '])(
    'is refused, and read whole, if %s would replace d/é',
    async (name) => {
      const { contents, problems } = await read(['d/é', '1'], [name, '2']);
      expect([contents.length, problems]).toEqual([2, [expect.stringMatching(/^x: more than one of its entries/)]]);
    },
  );

  test.each([
    ['a link in place of a file', [['a', '1'], link('a', 'b')], /more than one/],
    ['a folder in place of a file', [['a', '1'], folder('a')], /more than one/],
    ['a file behind a link', [['b/o', '1'], ['b.txt'], link('b', 'a')], /“b\/o” would be written through “b”/],
    ['a file behind a link in .git', [link('.git/l', '..'), ['.git/l/a', '1']], /written through/],
    ['a device', [[{ name: 'a', type: 'block-device', mode: 0o060644 }]], /not a plain file/],
    ...['../a', 'd/../a', '.git/../a', '/a', 'C:a', '\\a', 'a\nb', 'a/.'].map((name) => [
      `the name ${JSON.stringify(name)}`,
      [[name, '1']],
      /not a plain, relative name/,
    ]),
  ])('is refused for %s', async (_, entries, problem) => {
    expect(await problemOf(archiveOf(entries))).toMatch(problem);
  });

  test('is refused if another archive or any text follows it', async () => {
    const bytes = await archiveOf([['a', '1']]);
    for (const more of [await archiveOf([['b', '2']]), Buffer.from('{"a":1}'), Buffer.from('\0\0{"a":1}')])
      expect(await problemOf(Buffer.concat([bytes, more]))).toMatch(/^x: /);
  });

  test('leaves no file, whatever an entry is named', async () => {
    const { folder, save } = scratch();
    save('temporary/keep', '');
    vi.stubEnv('TMPDIR', `${folder}/temporary`);
    onTestFinished(() => vi.unstubAllEnvs());
    expect((await read(['../out', '1'], [`${folder}/absolute`, '2'])).contents).toHaveLength(2);
    expect(readdirSync(folder, { recursive: true })).toHaveLength(2);
  });

  const entries = [
    ['a', '1'.repeat(600)],
    ['é'.repeat(60), '2'.repeat(512)],
    ['c', '3'],
  ];

  test('cut short anywhere, it is refused or has lost nothing', async () => {
    const bytes = await archiveOf(entries);
    const { contents } = await unwrapped(bytes);
    await fc.assert(
      fc.asyncProperty(fc.nat(), async (place) => {
        const cut = await unwrapped(bytes.subarray(0, place % bytes.length));
        // So little may be left that it is no archive at all.
        const members = cut.contents.filter(([name]) => name !== 'x');
        if (cut.problems.length === 0 && members.length < cut.contents.length) return;
        expect(members).toEqual(cut.problems.length > 0 ? contents.slice(0, members.length) : contents);
        expect(cut.problems.length).toBeLessThan(2);
      }),
      { examples: [1, 2, 3, 4, 5, 6, 7, 8, 9].map((blocks) => [blocks * 512]) },
    );
  });

  test('with any byte changed, it is refused or has lost no file', async () => {
    const bytes = await archiveOf(entries);
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), async (at, byte) => {
        const { contents, problems, links } = await unwrapped(Buffer.from(bytes.with(at, byte)));
        if (problems.length === 0 && contents[0][0] !== 'x') expect(contents.length + links.length).toBe(3);
      }),
    );
  });
});

describe('tar', () => {
  const ENDING = 1024;
  /** Writes into the first header, and mends its checksum. */
  function patched(bytes, at, text) {
    bytes.write(text, at, 'latin1');
    const sum = bytes
      .fill(' ', 148, 156)
      .subarray(0, 512)
      .reduce((total, byte) => total + byte, 0);
    bytes.write(`${sum.toString(8).padStart(6, '0')}\0`, 148);
    return bytes;
  }
  const typed = async (type, body) => patched(await tarOf([['h', body]]), 156, type).subarray(0, -ENDING);
  const before = async (...headers) => Buffer.concat([...(await Promise.all(headers)), await tarOf([['a', '1']])]);

  test.each([
    ['git’s comment', () => before(typed('g', '15 comment=abc\n'))],
    ['a GNU long name', () => before(typed('L', 'a\0'))],
    ['times and attributes', () => tarOf([[{ name: 'a', pax: { mtime: '1.5', 'SCHILY.xattr.x': '\n\x01' } }, '1']])],
    ['a file that was named twice', () => tarOf([['a', '1'], [{ name: 'a', type: 'link', linkname: './a' }]])],
  ])('is accepted with %s', async (_, make) => {
    expect(await unwrapped(await make())).toEqual({ contents: [['x/a', '1']], problems: [], links: [] });
  });

  test.each([
    ['a folder with a body', () => before(typed('5', 'body'))],
    ['a link with a body', () => before(typed('2', 'body'))],
    ['a sparse file', () => tarOf([[{ name: 'b', pax: { 'GNU.sparse.name': 'a' } }, '2']])],
    ['a name for every entry', () => before(typed('g', '10 path=b\n'))],
    ['two extended headers', () => before(typed('x', '10 path=b\n'), typed('x', '11 mtime=1\n'))],
    ['two kinds of long name', () => before(typed('x', '10 path=b\n'), typed('L', 'c\0'))],
    ['an obsolete kind of long name', () => before(typed('N', 'b\0'))],
    ['a record of the wrong length', () => before(typed('x', '9 path=b\n\n'))],
    ['a size that is no number', () => before(typed('x', '11 size=1x\n'))],
    ['a size field that is no number', async () => patched(await tarOf([['a', '1']]), 124, '1x')],
    ['a prefix under GNU’s mark', async () => patched(patched(await tarOf([['a', '1']]), 257, 'ustar  \0'), 345, 'd')],
    ['an end inside the headers of an entry', () => before(typed('x', '10 path=b\n'), Buffer.alloc(512))],
  ])('is refused for %s', async (_, make) => {
    expect(await problemOf(make())).toMatch(/tools unpack differently/);
  });

  test('is refused for an entry after one block of zeros, or of an unknown type', async () => {
    expect(await problemOf(before(typed('0', '2'), Buffer.alloc(512)))).toMatch(/more follows its end/);
    expect(await problemOf(before(typed('Z', '')))).toMatch(/not a plain file/);
  });
});

describe('zip', () => {
  const unicodeName = (raw, name) => {
    const field = Buffer.concat([Buffer.from([0x75, 0x70, name.length + 5, 0, 1, 0, 0, 0, 0]), Buffer.from(name)]);
    field.writeUInt32LE(crc32(raw), 5);
    return field;
  };

  test('is accepted stored, streamed and with a comment', async () => {
    const entries = [
      [{ name: 'a', stored: true }, '1'],
      [{ name: 'b', streamed: true }, '2'],
    ];
    expect(await unwrapped(zipOf(entries, { comment: 'c' }))).toMatchObject({ contents: { length: 2 }, problems: [] });
  });

  test.each([
    ['an entry that is not listed', { unlisted: true }, /does not account for/],
    ['another name at the front', { localName: 'a' }, /tools unpack differently/],
    ['another name in Unicode', { extra: unicodeName('b', 'a') }, /more than one/],
    ['data after the compressed data', { slack: 'PK' }, /“b” is damaged/],
    ['more data than it declares', { size: 1 }, /“b” is damaged/],
    ['a folder with a body', { name: 'b/' }, /tools unpack differently/],
    ['a password', { flags: 1 }, /needs a password/],
    ['another method', { method: 12 }, /other than deflate/],
  ])('is refused for %s', async (_, header, problem) => {
    const entries = [
      ['a', '1'],
      [{ name: 'b', ...header }, '22'],
    ];
    expect(await problemOf(zipOf(entries))).toMatch(problem);
  });

  test('is refused behind other bytes, where tools would still find it', async () => {
    for (const stub of ['x', '#'.repeat(5000)])
      expect(await problemOf(Buffer.concat([Buffer.from(stub), zipOf([['a', '1']])]))).toMatch(/ends as a zip/);
  });

  test('gives no file that fails its checksum, since that would look altered', async () => {
    const bytes = zipOf([[{ name: 'a', stored: true }, 'deny']]);
    bytes.write('D', bytes.indexOf('deny'));
    expect(await unwrapped(bytes)).toMatchObject({ contents: [], problems: ['x: its entry “a” is damaged'] });
  });
});

test('gzip members that were joined are one file, and a damaged one gives nothing', async () => {
  for (const text of ['short', randomBytes(2 ** 16).toString('hex')]) {
    const bytes = Buffer.concat([gzipSync(text), gzipSync('!')]);
    expect(await unwrapped(Buffer.concat([bytes, Buffer.alloc(9)]))).toMatchObject({
      contents: [['x', `${text}!`]],
      problems: [],
    });
    expect(await problemOf(Buffer.concat([bytes, Buffer.from('\0more')]))).toMatch(/more follows its end/);
    bytes[bytes.length - 5] ^= 1;
    expect(await unwrapped(bytes)).toMatchObject({ contents: [], problems: [expect.stringMatching(/gzip.*damaged/)] });
  }
});
