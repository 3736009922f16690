import { statSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Pace } from '../../../src/core/pace';
import { listFolder } from '../../../src/core/sources/folder';
import { causeOf, fileSource, readRange, textSource } from '../../../src/core/sources/source';
import { scratch } from '../../support/scratch';

vi.mock('../../../src/core/limits', async (original) => {
  const limits = await original();
  return { ...limits, LIMITS: { ...limits.LIMITS, items: 3 } };
});

const list = (folder) => listFolder(folder, 'x', new Pace());

test('lists files at any depth in order, without .git', async () => {
  const { folder, save } = scratch();
  for (const name of ['z', 'd/e/b', 'a', '.git/HEAD']) save(name, name);
  const { files } = await list(folder);
  expect(files.map((file) => [file.name, readRange(file).toString()])).toEqual(
    ['a', 'd/e/b', 'z'].map((name) => [join('x', name), name]),
  );
  save('fourth', '');
  await expect(list(folder)).rejects.toThrow(/limit of 3 files/);
});

test.skipIf(process.platform === 'win32')('follows no link', async () => {
  const { folder, save } = scratch();
  symlinkSync(save('outside', ''), join(save('in/a', ''), '../file'));
  symlinkSync(folder, join(folder, 'in/loop'));
  const { files, skipped } = await list(join(folder, 'in'));
  expect([files.length, skipped.sort()]).toEqual([1, ['file', 'loop']]);
});

test.skipIf(process.platform !== 'linux')('says so when a listed file cannot be reached', async () => {
  const { folder } = scratch();
  writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), Buffer.of(0xff)]), '');
  expect(await list(folder)).toMatchObject({ files: [], damaged: true });
});

test('names why a file or folder cannot be read', async () => {
  const { folder, save } = scratch();
  expect(await list(join(folder, 'gone')).catch(causeOf)).toBe('it does not exist');
  const path = save('a', 'abc');
  const source = fileSource(path, statSync(path));
  truncateSync(path, 1);
  expect(() => readRange(source)).toThrow(/shortened/);
  expect(() => causeOf(new TypeError('a bug'))).toThrow(TypeError);
});

test('an editor’s lone surrogates do not become U+FFFD', () => {
  expect(readRange(textSource('a', '\udc00😀\ud800')).toString('hex')).toBe('edb080f09f9880eda080');
});
