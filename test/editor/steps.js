// What the editor tests share beyond the harness: a workspace, and the parts of our own pages.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { startEditor, temporaryFolder } from './support/editor.mjs';
import { BRIEFLY, retry } from './support/retry.mjs';

/** One editor for a file's tests, on a workspace of `files()`. Text and bytes are saved as they are, the rest as JSON. */
export function useEditor(files, options = {}) {
  const shared = {};
  beforeAll(async () => {
    const folder = temporaryFolder();
    for (const [name, content] of Object.entries(await files())) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      const isRaw = typeof content === 'string' || content instanceof Uint8Array;
      writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
    }
    // In a browser the workbench saves by itself, unlike on the desktop.
    const settings = { 'files.autoSave': 'off', ...options.settings };
    shared.editor = await startEditor({ folder, ...options, settings });
  });
  afterEach(async () => {
    await shared.editor.page.keyboard.press('Escape');
    await shared.editor.runCommand('Notifications: Clear All Notifications');
    await shared.editor.closeAllEditors();
  });
  afterAll(() => shared.editor?.stop());
  return shared;
}

/** The page of the tab with this title, once that is the active tab. */
export async function viewOf(editor, title) {
  await editor.activeTab.filter({ hasText: title }).waitFor();
  return editor.webview();
}

export async function inspect(editor, paths, title = [paths].flat()[0].split('/').at(-1)) {
  await editor.contextMenu(paths, 'Open in Receipt Inspector');
  return viewOf(editor, title);
}

export const expectAttribute = (locator, name) => expect.poll(() => locator.getAttribute(name));
export const expectText = (locator) => expect.poll(() => locator.innerText());
export const expectCount = (locator) => expect.poll(() => locator.count());
export const expectVerdict = (view) => expectAttribute(view.getByTestId('verdict'), 'data-verdict');

export const rowsOf = (view, filter = '') => view.locator(`[data-testid="row"]${filter}`);
export const press = (view, action) => view.locator(`[data-action="${action}"]`).first().click();

export const activeText = (editor) => editor.page.locator('.editor-group-container.active .view-lines');

/** Until its grammar has loaded, a line is one element, and a click on it would land on some other word. */
export const activeToken = (editor, token) => activeText(editor).getByText(token, { exact: true });

/** Right-clicks some text in the active editor, and chooses an item. */
export async function textMenu(editor, text, label) {
  await menuAt(editor, activeText(editor).getByText(text).first(), label);
}

export async function menuAt(editor, target, label) {
  const item = editor.page.locator('.monaco-menu .action-label', { hasText: label }).first();
  await retry(async () => {
    if (!(await item.isVisible())) await target.click({ ...BRIEFLY, button: 'right', force: true });
    // A menu ignores clicks in its first moments.
    await item.click({ ...BRIEFLY, delay: 150 });
    await item.waitFor({ ...BRIEFLY, state: 'hidden' });
  });
}

export async function typeAnswer(editor, title, text) {
  await editor.quickInput.filter({ hasText: title }).waitFor();
  await editor.quickInput.locator('.quick-input-box input').fill(text);
  await editor.page.keyboard.press('Enter');
}

export async function removeAllTrust(editor) {
  await editor.runCommand('Receipt Inspector: Manage Trust');
  await editor.quickInput.filter({ hasText: 'You trust' }).getByRole('checkbox').first().click();
  await editor.pickMany([]);
  await editor.notification('Removed');
}
