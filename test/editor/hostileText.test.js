import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Chain } from '../../scripts/mint/asqav';
import { createSigner, keySet } from '../../scripts/mint/keys';
import { expectText, expectVerdict, inspect, press, rowsOf, useEditor } from './steps.js';

const LINK = '[click](command:workbench.action.files.newUntitledFile)';
const MARKUP = '<img src="x" onerror="document.title=1"><a href="#x">here</a><script>document.title=1</script>';
const ICON = '$(pass)';

const signer = createSigner('hostile', { organization: `${ICON} ${LINK}` });
const strangers = [1, 2, 3, 4].map((number) => createSigner(`stranger ${number}`, { algorithm: 'Ed25519' }));

const shared = useEditor(() => ({
  'hostile.receipt.json': new Chain(signer).next({
    tool_name: '<b>tool</b>\u202egnp.exe',
    decision: 'deny',
    reason: LINK,
    context: { markup: MARKUP, link: LINK, terminal: '\u001b[2J' },
  }),
  'jwks.json': keySet(signer, ...strangers),
  [`${ICON}.json`]: {},
}));

test('text from a receipt stays text in the timeline', async () => {
  const view = await inspect(shared.editor, 'hostile.receipt.json');
  await expectVerdict(view).toBe('self-consistent');
  await expectText(rowsOf(view)).toContain('<b>tool</b>\\u202Egnp.exe');
  await rowsOf(view).click();
  await expectText(view.getByTestId('detail')).toContain(MARKUP);

  const text = await view.locator('#root').innerText();
  expect(text).toContain(LINK);
  expect(text).toContain('\\u001B');
  expect(text).not.toContain('\u202e');
  // Unlike a locator, this does not look inside the toolkit's own links.
  const fromMarkup = (root) => root.querySelectorAll('img, a[href], script, b').length;
  expect(await view.locator('#root').evaluate(fromMarkup)).toBe(0);
});

test('a file’s name draws no icon in a quick pick', async () => {
  const { editor } = shared;
  await editor.contextMenu('hostile.receipt.json', 'Verify Against Response');
  await expectText(editor.quickInput).toContain('$ (pass).json');
  expect(await editor.quickInput.locator('.codicon-pass').count()).toBe(0);
});

test('an issuer’s name draws no icon or link while issuers are chosen', async () => {
  const { editor } = shared;
  await editor.runCommand('Receipt Inspector: Trust Keys from a File');
  await editor.chooseFile(join(editor.folder, 'jwks.json'));
  await expectText(editor.quickInput).toContain('These keys are of 2 issuers');
  expect(await editor.quickInput.locator('.codicon-pass').count()).toBe(0);
  await editor.pickMany(['(pass)']);
  await expectText(editor.dialog).toContain('Trust 1 key?');
  expect(await editor.dialog.locator('.dialog-message-container').locator('a, .codicon-pass').count()).toBe(0);
  await editor.answerDialog('Cancel');
});

test('a file’s name makes no link in a notification', async () => {
  const { editor } = shared;
  const view = await inspect(editor, 'hostile.receipt.json');
  await expectVerdict(view).toBe('self-consistent');
  await press(view, 'exportReport');
  await editor.chooseFile(join(editor.folder, `${LINK}.html`));
  const message = (await editor.notification('Saved the report')).locator('.notification-list-item-message');
  expect(await message.innerText()).toContain('[click]');
  expect(await message.locator('a').count()).toBe(0);
});
