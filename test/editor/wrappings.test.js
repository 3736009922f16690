import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { test } from 'vitest';
import { jsonLines } from '../support/scratch.js';
import { altered, keys, receiptsOf } from '../support/story.js';
import { dockerLogOf, utf16Of } from '../support/wrappings.mjs';
import { zipOf } from '../support/zip.js';
import { activeText, expectCount, expectText, expectVerdict, inspect, press, rowsOf, useEditor } from './steps.js';

const [first, second, third] = receiptsOf(3);
const printed = (receipt) => `[RECEIPT] ${jsonLines([receipt])}`;
const zipped = (last) => zipOf([['logs/log.gz', gzipSync(jsonLines([first, second, last]))]]);

const shared = useEditor(() => ({
  'jwks.json': utf16Of(JSON.stringify(keys[0])),
  'evidence.zip': zipped(third),
  'container-json.log': dockerLogOf(`starting\n${printed(first)}`),
  'powershell.txt': utf16Of(`starting\r\n${jsonLines([first, second, altered(third)])}`),
}));

async function revealInvalid(view) {
  await rowsOf(view, '[data-verdict="invalid"]').click();
  await press(view, 'reveal');
  await expectText(activeText(shared.editor)).toContain('"payload"');
}
const expectCursor = () => expectText(shared.editor.page.locator('[id="status.editor.selection"]'));

test('a gzipped log in a zip opens, and is followed when the zip is replaced', async () => {
  const view = await inspect(shared.editor, 'evidence.zip');
  await expectVerdict(view).toBe('self-consistent');
  writeFileSync(join(shared.editor.folder, 'evidence.zip'), zipped(altered(third)));
  await expectVerdict(view).toBe('invalid');
  await revealInvalid(view);
  await expectCursor().toMatch(/^Ln 3,/);
});

test('a Docker log grows live, and its source keeps the log’s line numbers', async () => {
  const view = await inspect(shared.editor, 'container-json.log');
  await expectVerdict(view).toBe('self-consistent');
  appendFileSync(join(shared.editor.folder, 'container-json.log'), dockerLogOf(printed(altered(second))));
  await expectCount(rowsOf(view, '[data-verdict="invalid"]')).toBe(1);
  await revealInvalid(view);
  await expectCursor().toMatch(/^Ln 3,/);
});

test('Go to Source opens a UTF-16 file itself', async () => {
  await revealInvalid(await inspect(shared.editor, 'powershell.txt'));
  await expectCursor().toMatch(/^Ln 4,/);
  await expectText(shared.editor.page.locator('[id="status.editor.encoding"]')).toContain('UTF-16');
});
