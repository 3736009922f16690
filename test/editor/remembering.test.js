import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Chain } from '../../scripts/mint/asqav';
import { hashOf } from '../../scripts/mint/encoding';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { jsonLines } from '../support/scratch.js';
import { expectText, expectVerdict, inspect, press, typeAnswer, useEditor, viewOf } from './steps.js';

const signer = createSigner('remembering');
const chain = new Chain(signer);
const [first, second, third] = ['first', 'second', 'third'].map((tool_name) => chain.next({ tool_name }));

const shared = useEditor(
  () => ({
    'cut-receipts.jsonl': jsonLines([first, second]),
    'jwks.json': keySet(signer),
    'quarter/january.jsonl': jsonLines([first]),
    'quarter/jwks.json': keySet(signer),
    'tampered.jsonl': jsonLines([second]).replaceAll('"second"', '"other"'),
  }),
  { theme: 'light' },
);

const ingredient = (view, text) => view.getByTestId('ingredient').filter({ hasText: text });
const remove = (view, text) => press(ingredient(view, text), 'removeIngredient');

async function expectHead(editor, { payload }) {
  await editor.runCommand('Receipt Inspector: Expect Chain Head');
  await typeAnswer(editor, 'Expect Chain Head', 'abc');
  await expectText(editor.quickInput).toContain('64 hexadecimal digits');
  await typeAnswer(editor, 'Expect Chain Head', `sha256:${hashOf(payload)}`);
}

async function showTab(editor, title) {
  await editor.page.locator('.tab', { hasText: title }).click();
  return viewOf(editor, title);
}

test('heads, added files and the sample’s trust outlast a closed tab and a reload, until they are removed', async () => {
  const { editor } = shared;
  await editor.openFile('cut-receipts.jsonl');
  await expectVerdict(await editor.webview()).toBe('self-consistent');
  await expectHead(editor, third);
  await expectVerdict(await editor.webview()).toBe('invalid');
  // To the extension, this is the same as another file replacing a preview tab.
  await editor.closeAllEditors();
  await editor.openFile('cut-receipts.jsonl');
  await expectVerdict(await editor.webview()).toBe('invalid');

  let view = await inspect(editor, 'quarter');
  await press(view, 'addFiles');
  await editor.chooseFile(join(editor.folder, 'tampered.jsonl'));
  await expectVerdict(view).toBe('invalid');

  await editor.runCommand('Receipt Inspector: Open Sample');
  view = await viewOf(editor, 'Sample');
  await press(view, 'trustCarriedKeys');
  expect(await editor.answerDialog(/^Trust$/)).toContain('this timeline only');
  // One of the sample's responses is altered, on purpose.
  await expectVerdict(view).toBe('incomplete');
  await press(view.locator('[data-kind="responses"]'), 'removeIngredient');
  await expectVerdict(view).toBe('verified');

  await editor.reload();

  view = await viewOf(editor, 'Sample');
  await expectVerdict(view).toBe('verified');
  await remove(view, 'Trust in the sample');
  await expectVerdict(view).toBe('self-consistent');

  view = await showTab(editor, 'quarter');
  await expectVerdict(view).toBe('invalid');
  rmSync(join(editor.folder, 'tampered.jsonl'));
  await expectVerdict(view).toBe('unverifiable');
  const gone = ingredient(view, 'tampered.jsonl').getByText('no longer there');
  const [red, green] = (await gone.evaluate((element) => getComputedStyle(element).color)).match(/\d+/g).map(Number);
  expect(red, 'a warning is amber, not olive').toBeGreaterThan(1.5 * green);
  await remove(view, 'tampered.jsonl');
  await expectVerdict(view).toBe('self-consistent');

  view = await showTab(editor, 'cut-receipts.jsonl');
  await expectVerdict(view).toBe('invalid');
  await expectHead(editor, second);
  await ingredient(view, 'the chain ends here').waitFor();
  await expectVerdict(view).toBe('invalid');
  await remove(view, 'not found');
  await expectVerdict(view).toBe('self-consistent');
});

test('trusting the sample makes nothing else green, and stores nothing', async () => {
  const { editor } = shared;
  await editor.runCommand('Receipt Inspector: Open Sample');
  const sample = await viewOf(editor, 'Sample');
  await press(sample, 'trustCarriedKeys');
  await editor.answerDialog(/^Trust$/);
  await ingredient(sample, 'in this timeline only').waitFor();

  cpSync(join(editor.extension, 'media/sample/sample.audit-pack.json'), join(editor.folder, 'copy.audit-pack.json'));
  await editor.openFile('copy.audit-pack.json');
  const view = await editor.webview();
  await expectVerdict(view).toBe('self-consistent');
  await editor.runCommand('Receipt Inspector: Trust Keys That Came with the Evidence');
  await editor.notification('cannot be trusted here');
  await editor.runCommand('Receipt Inspector: Manage Trust');
  await editor.notification('You trust no keys');
});
