import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that lasts for one test. `save` writes text and bytes as they are, and anything else as JSON. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'receipt inspector '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const save = (name, content) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
    return path;
  };
  return { folder, save };
}

export const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join('');
