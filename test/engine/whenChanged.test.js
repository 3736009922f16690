import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { whenChanged } from '../../src/engine/whenChanged';
import { scratch } from '../support/scratch';

test('a file that is created, rewritten or deleted at once is not missed', async () => {
  const path = join(scratch().folder, 'response.json');
  for (const change of [() => writeFileSync(path, '1'), () => writeFileSync(path, '22'), () => rmSync(path)]) {
    const changed = whenChanged(path, new AbortController().signal);
    change();
    await expect(changed).resolves.toBeUndefined();
  }
});
