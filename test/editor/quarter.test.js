import { join } from 'node:path';
import { test } from 'vitest';
import { keySet } from '../../scripts/mint/keys';
import { keys, packOf, receiptsOf, signer } from '../support/story.js';
import {
  activeText,
  expectAttribute,
  expectCount,
  expectText,
  expectVerdict,
  inspect,
  rowsOf,
  useEditor,
  viewOf,
} from './steps.js';

const receipts = receiptsOf(9);
const shared = useEditor(() => ({
  'quarter/january/pack.json': packOf(receipts.slice(0, 3)),
  'quarter/march/pack.json': packOf(receipts.slice(6)),
  'issuer/jwks.json': keys[0],
  'single/one.json': receipts[0],
  'single/jwks.json': keySet(signer.jwk({ status: 'revoked', revoked_at: '2020-01-01T00:00:00Z' })),
}));

test('a quarter without its middle month is incomplete, with the hole in the timeline', async () => {
  const { editor } = shared;
  await editor.runCommand('Receipt Inspector: Trust Keys from a File');
  await editor.chooseFile(join(editor.folder, 'issuer', 'jwks.json'));
  await editor.answerDialog(/^Trust$/);
  const view = await inspect(editor, 'quarter');
  await expectVerdict(view).toBe('incomplete');
  await expectAttribute(view.getByTestId('verdict'), 'data-tone').not.toBe('good');
  await expectText(view.getByTestId('headline')).toContain('1 hole, with 3 receipts missing');
  await expectCount(rowsOf(view)).toBe(7);
  await expectAttribute(rowsOf(view).nth(3), 'data-kind').toBe('hole');
  await rowsOf(view).nth(3).click();
  await expectText(view.getByTestId('answer')).toContain('january/pack.json');
});

test('an unsaved edit keeps the revocation beside the file, in the lens and the timeline that it opens', async () => {
  const { editor } = shared;
  await editor.openFile('single/one.json');
  const lens = editor.page.locator('.codelens-decoration a', { hasText: /^Unverifiable/ });
  await lens.waitFor();
  await activeText(editor).click();
  await editor.page.keyboard.press('Control+Home');
  await editor.page.keyboard.press('End');
  await editor.page.keyboard.type(' ');
  await editor.page.locator('.tab.dirty').waitFor();
  await lens.click();
  await expectVerdict(await viewOf(editor, 'one.json')).toBe('unverifiable');
  await editor.openFile('single/one.json');
  await editor.runCommand('File: Revert File');
});
