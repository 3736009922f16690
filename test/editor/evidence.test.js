import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import tar from 'tar-stream';
import { expect, test } from 'vitest';
import { Chain } from '../../scripts/mint/asqav';
import { createSigner, digestOf, keySet } from '../../scripts/mint/keys';
import { jsonLines } from '../support/scratch.js';
import {
  activeText,
  expectCount,
  expectText,
  expectVerdict,
  inspect,
  press,
  rowsOf,
  useEditor,
  viewOf,
} from './steps.js';

const RESPONSE = { rows: [1, 2, 3] };
const signer = createSigner('evidence');
const chain = new Chain(signer);
const [first, second, third] = [
  chain.next({ tool_name: 'first_tool', result_digest: digestOf(RESPONSE) }),
  chain.next({ tool_name: 'second_tool' }),
  chain.next({ tool_name: 'third_tool' }),
];
const BUNDLE = {
  'log.jsonl': jsonLines([first, second]),
  'jwks.json': JSON.stringify(keySet(signer)),
  'answer.json': JSON.stringify(RESPONSE),
};

async function archiveOf(files) {
  const pack = tar.pack();
  for (const [name, text] of Object.entries(files)) pack.entry({ name }, text);
  pack.finalize();
  return gzipSync(await buffer(pack));
}

const shared = useEditor(async () => ({
  'growing-receipts.jsonl': jsonLines([first]),
  'jwks.json': keySet(signer),
  'export.tar.gz': await archiveOf(BUNDLE),
  ...Object.fromEntries(Object.entries(BUNDLE).map(([name, text]) => [`unpacked/${name}`, text])),
}));

test('a log grows live, a half-written line is not called tampered, and a rewritten line is', async () => {
  const { editor } = shared;
  const path = join(editor.folder, 'growing-receipts.jsonl');
  await editor.openFile('growing-receipts.jsonl');
  const view = await editor.webview();
  const sound = rowsOf(view, '[data-verdict="self-consistent"]');
  await expectCount(sound).toBe(1);

  const lastLine = jsonLines([third]);
  appendFileSync(path, jsonLines([second]) + lastLine.slice(0, 200));
  await expectCount(sound).toBe(2);
  await expectVerdict(view).toMatch(/^(unverifiable|self-consistent)$/);

  appendFileSync(path, lastLine.slice(200));
  await expectCount(sound).toBe(3);
  await expectVerdict(view).toBe('self-consistent');

  writeFileSync(path, jsonLines([first, second, third]).replaceAll('first_tool', 'other_tool'));
  await expectVerdict(view).toBe('invalid');
});

test('an archive opens with its keys and responses, and its source opens read-only', async () => {
  const { editor } = shared;
  const view = await inspect(editor, 'export.tar.gz');
  await expectVerdict(view).toBe('self-consistent');
  const matched = rowsOf(view, '[data-response="matched"]');
  await expectText(matched).toContain('first_tool');

  await matched.click();
  await press(view, 'reveal');
  await expectText(activeText(editor)).toContain('"payload"');
  await editor.page.keyboard.type('x');
  await editor.page.getByText('Cannot edit in read-only editor').first().waitFor();
});

test('a folder opens as one timeline', async () => {
  const view = await inspect(shared.editor, 'unpacked');
  await expectVerdict(view).toBe('self-consistent');
  await expectCount(rowsOf(view, '[data-kind="call"]')).toBe(2);
  await expectCount(rowsOf(view, '[data-response="matched"]')).toBe(1);
});

test('Open Sample tells its story without being trusted', async () => {
  const { editor } = shared;
  await editor.runCommand('Receipt Inspector: Open Sample');
  const view = await viewOf(editor, 'Sample');
  await expectVerdict(view).toBe('self-consistent');
  await expectCount(rowsOf(view, '[data-response="matched"]')).toBeGreaterThan(0);
  await expectText(view.getByTestId('denied-only')).toMatch(/[1-9]/);

  await editor.runCommand('Receipt Inspector: Trust Keys That Came with the Evidence');
  expect(await editor.answerDialog('Cancel')).toContain('private keys are public');
});
