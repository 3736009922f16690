import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dockerLogOf, utf16Of } from '../../support/wrappings.mjs';
import { zipOf } from '../../support/zip.js';

/** A recipe: the ACTA log of this size in each wrapping, and a bomb. */
export async function wrappings({ folder, size, inputs }) {
  const text = readFileSync((await inputs.get('acta', size)).log, 'utf8');
  const lines = text.trimEnd().split('\n');
  const contents = {
    zip: zipOf([['receipts.jsonl', text]]),
    zipOfFiles: zipOf(lines.map((line, index) => [`receipts/${index}.json`, line])),
    gzip: gzipSync(text),
    prefixed: lines.map((line) => `[INFO] A call came in\n2026-11-03T09:00:00Z [RECEIPT] ${line}\n`).join(''),
    docker: dockerLogOf(text),
    utf16: utf16Of(text),
    bomb: Buffer.concat(Array(320).fill(gzipSync(Buffer.alloc(2 ** 24)))),
  };
  for (const [role, content] of Object.entries(contents)) writeFileSync(join(folder, role), content);
  return { files: Object.fromEntries(Object.keys(contents).map((role) => [role, role])) };
}
