import { expect, test } from 'vitest';
import { Chain } from '../../scripts/mint/asqav';
import { createSigner, digestOf, keySet } from '../../scripts/mint/keys';
import { jsonLines } from '../support/scratch.js';
import { activeToken, expectAttribute, expectCount, expectText, rowsOf, useEditor, viewOf } from './steps.js';

const signer = createSigner('text');
const chain = new Chain(signer);
const [first, second] = ['first', 'second'].map((name) =>
  chain.next({ tool_name: `${name}_tool`, result_digest: digestOf({ name }) }),
);

const shared = useEditor(() => ({
  'one.json': first,
  'log.jsonl': jsonLines([first, second]),
  'jwks.json': keySet(signer),
  'answer.json': { name: 'first' },
}));

const lenses = () => shared.editor.page.locator('.codelens-decoration a');

test('the verdict and a squiggle follow an edit', async () => {
  const { editor } = shared;
  const { page } = editor;
  await editor.openFile('one.json');
  await expectText(lenses().first()).toMatch(/self-consistent/i);
  const errors = page.locator('.status-bar-item-problems, [id="status.problems"]');
  await expectText(errors).toMatch(/^\s*0\b/);

  await activeToken(editor, '"first_tool"').click();
  await page.keyboard.type('x');
  await expectText(lenses().first()).toMatch(/invalid/i);
  await expectText(errors).toMatch(/^\s*[1-9]/);
  await page.keyboard.press('F8');
  await expectCount(page.locator('.squiggly-error')).toBeGreaterThan(0);
  await page.keyboard.press('Escape');

  await editor.runCommand('File: Revert File');
  await expectText(errors).toMatch(/^\s*0\b/);
  await expectCount(page.locator('.squiggly-error')).toBe(0);
});

test('a receipt’s lens opens the timeline at its row', async () => {
  const { editor } = shared;
  await editor.openFile('log.jsonl');
  await lenses()
    .filter({ hasText: /self-consistent/i })
    .last()
    .click();
  await expectCount(editor.page.locator('.tab', { hasText: 'log.jsonl' })).toBe(2);
  const view = await viewOf(editor, 'log.jsonl');
  await expectText(rowsOf(view, '[aria-selected="true"]')).toContain('second_tool');
});

test('a receipt’s lens checks a response against that receipt alone', async () => {
  const { editor } = shared;
  await editor.openFile('log.jsonl');
  await lenses().filter({ hasText: 'Verify Against Response' }).last().click();
  await editor.pick('answer.json');
  const view = await viewOf(editor, 'Response: answer.json');
  await expectAttribute(view.getByTestId('match'), 'data-result').toBe('mismatch');
  await expectText(view.getByTestId('others')).toContain('first_tool');
});

test('only a receipt file gets a button in the editor’s title', async () => {
  const { editor } = shared;
  const button = editor.page.locator('.editor-actions [aria-label^="Open in Receipt Inspector"]');
  await editor.openFile('one.json');
  await expectCount(button).toBe(1);
  await editor.openFile('answer.json');
  await expectCount(button).toBe(0);
  expect(await lenses().count()).toBe(0);
});
