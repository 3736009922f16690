import { readdirSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError } from '../../../src/core/limits';
import { unpack } from '../../../src/core/sources/archive';
import { readRange } from '../../../src/core/sources/source';
import { scratch } from '../../support/scratch';
import { tarOf } from '../../support/tar';
import { sourceOf } from './memory';

vi.mock('../../../src/core/limits', async (original) => {
  const limits = await original();
  return { ...limits, LIMITS: { ...limits.LIMITS, fileBytes: 4 * 2 ** 20, items: 10 } };
});

const tar = (...entries) => tarOf(entries);

async function open(bytes, compressed, signal) {
  const { files, close, ...rest } = await unpack(sourceOf(bytes, 'x'), compressed, signal);
  const contents = files.map((file) => [file.name, readRange(file).toString()]);
  close();
  return { contents, ...rest };
}

describe.each([
  ['a tar archive', false],
  ['a compressed archive', true],
])('%s', (_, compressed) => {
  const encode = (bytes) => (compressed ? gzipSync(bytes) : bytes);
  const read = async (...entries) => open(encode(await tar(...entries)), compressed);

  test('gives each file’s bytes', async () => {
    const [name, large] = ['é'.repeat(200), 'x'.repeat(3 * 2 ** 20)];
    expect(await read([{ name: 'd', type: 'directory' }], ['./d/a', '1'], ['empty'], [name, large])).toEqual({
      contents: [
        ['x/d/a', '1'],
        ['x/empty', ''],
        [`x/${name}`, large],
      ],
      skipped: [],
      repeated: [],
    });
  });

  test('skips links and devices', async () => {
    const types = ['symlink', 'link', 'fifo', 'character-device'];
    const archive = await read(...types.map((type) => [{ name: type, type, linkname: 'a' }]), ['a', '1']);
    expect(archive).toMatchObject({ contents: [['x/a', '1']], skipped: types });
  });

  test('keeps every entry of a repeated name, however it is spelled', async () => {
    const { contents, repeated } = await read(['d/a', '1'], ['./d/a', '2'], ['d//a', '3'], ['d/e/../a', '4']);
    expect([contents.length, repeated]).toEqual([4, ['d/a', 'd/a', 'd/a']]);
  });

  test.each(['link', 'symlink', 'fifo'])('reports a %s that would replace a file', async (type) => {
    expect((await read(['a', '1'], [{ name: 'a', type, linkname: 'b' }])).repeated).toEqual(['a']);
  });

  test('takes a hard link to its own name for the same file', async () => {
    const archive = await read(['a', '1'], [{ name: 'a', type: 'link', linkname: './a' }]);
    expect(archive).toMatchObject({ repeated: [], skipped: [] });
  });

  test('marks an entry of an unknown type as damage', async () => {
    const bytes = await tar(['b', '2'], ['a', '1']);
    // Swapping the type with the name's letter keeps the header's checksum.
    [bytes[0], bytes[156]] = [bytes[156], bytes[0]];
    expect(await open(encode(bytes), compressed)).toMatchObject({ contents: [['x/a', '1']], damaged: true });
  });

  test('marks a link with a body as damage, since tar would read entries from it', async () => {
    const bytes = await tar(['2', 'body'], ['a', '1']);
    [bytes[0], bytes[156]] = [bytes[156], bytes[0]];
    expect(await open(encode(bytes), compressed)).toMatchObject({ skipped: ['0'], damaged: true });
  });

  test('marks a sparse file as damage, since tar would give it another name', async () => {
    expect((await read([{ name: 'b', pax: { 'GNU.sparse.name': 'a' } }, '2'])).damaged).toBe(true);
  });

  test('writes no file, whatever an entry is named', async () => {
    const { folder, save } = scratch();
    save('temporary/keep', '');
    vi.stubEnv('TMPDIR', `${folder}/temporary`);
    onTestFinished(() => vi.unstubAllEnvs());
    expect((await read(['../out', '1'], [`${folder}/absolute`, '2'])).contents).toHaveLength(2);
    expect(readdirSync(folder, { recursive: true })).toHaveLength(2);
  });

  test('cut short anywhere, it is refused or marked as damaged, or has lost nothing', async () => {
    const bytes = encode(await tar(['a', '1'.repeat(600)], ['b', '2'.repeat(512)], ['c', '3']));
    const { contents } = await open(bytes, compressed);
    const blocks = [0, 1, 2, 3, 4, 5, 6, 7].map((count) => [count * 512]);
    await fc.assert(
      fc.asyncProperty(fc.nat(), async (place) => {
        const archive = await open(bytes.subarray(0, place % bytes.length), compressed).catch((error) => error);
        if (archive instanceof InputError) return;
        expect(archive.contents).toEqual(archive.damaged ? contents.slice(0, archive.contents.length) : contents);
      }),
      { examples: blocks },
    );
  });

  test('with any byte changed, it settles and throws nothing but InputError', async () => {
    const bytes = encode(await tar(['a', '1'], ['é'.repeat(200), '2']));
    await fc.assert(
      fc.asyncProperty(fc.nat(bytes.length - 1), fc.nat(255), async (at, byte) => {
        await open(bytes.with(at, byte), compressed).catch((error) => expect(error).toBeInstanceOf(InputError));
      }),
    );
  });

  test('is refused past a limit', async () => {
    const files = (count) => Array.from({ length: count }, (_, index) => [`f${index}`]);
    expect((await read(...files(10))).contents).toHaveLength(10);
    await expect(read(...files(11))).rejects.toThrow(/limit of 10 files/);
    await expect(read(['a', '1'], ['bomb', Buffer.alloc(5 * 2 ** 20)])).rejects.toThrow(/unpacks to more/);
  });

  test('is refused when it is something else', async () => {
    await expect(open(encode(Buffer.from('{}'.repeat(999))), compressed)).rejects.toThrow(/not a tar archive/);
  });

  test('can be cancelled', async () => {
    const opening = open(encode(await tar(['a', '1'])), compressed, AbortSignal.abort());
    await expect(opening).rejects.toMatchObject({ name: 'AbortError' });
  });
});

test('a bomb of padding, which declares no size, is refused', async () => {
  const bomb = gzipSync(Buffer.concat([await tar(['a', '1']), Buffer.alloc(5 * 2 ** 20)]));
  await expect(open(bomb, true)).rejects.toThrow(/unpacks to more/);
});
