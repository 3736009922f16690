import { sep } from 'node:path';
import { BRIEFLY, retry } from './retry.mjs';

const exactly = (text) => (text instanceof RegExp ? text : new RegExp(`^${text.replace(/[^\w\s]/g, '\\$&')}$`));

/** What a user can do in VS Code. A label is Playwright's `hasText`: part of the text, or a RegExp. */
export class Workbench {
  constructor(page) {
    this.page = page;
    this.quickInput = page.locator('.quick-input-widget:visible');
    this.dialog = page.locator('.monaco-dialog-box');
    this.activeTab = page.locator('.editor-group-container.active .tab.active');
  }

  /** The Explorer is drawn before extensions are registered, and a file clicked then opens as text. */
  async waitForExtension() {
    await this.page.locator('.monaco-workbench .part.statusbar').waitFor({ timeout: 90_000 });
    await retry(() => this.#findCommand('Receipt Inspector'), 90_000);
    await retry(() => this.#closeQuickInput());
  }

  /** Unlike the browser's own reload, the command waits until the workbench has saved its tabs. */
  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.runCommand('Developer: Reload Window')]);
    await this.waitForExtension();
  }

  /** `title` is as the palette shows it, with or without its category. */
  async runCommand(title) {
    await retry(async () => (await this.#findCommand(title)).click(BRIEFLY));
  }

  async closeAllEditors() {
    await this.runCommand('View: Close All Editors');
    await this.activeTab.waitFor({ state: 'hidden' });
  }

  /** Opens a file in its default editor. Explorer paths are relative to the workspace, with `/`. */
  async openFile(path) {
    await retry(async () => {
      await (await this.#explorerEntry(path)).dblclick(BRIEFLY);
      await this.activeTab.filter({ hasText: path.split('/').at(-1) }).waitFor(BRIEFLY);
    });
  }

  /** Selects one or several Explorer entries, right-clicks, and chooses an item. */
  async contextMenu(paths, label) {
    const item = (await this.#openContextMenu(paths)).filter({ hasText: label }).first();
    await item.waitFor(BRIEFLY);
    // A menu ignores clicks in its first moments.
    await retry(async () => {
      if (await item.isVisible()) await item.click({ ...BRIEFLY, delay: 150 });
      await item.waitFor({ state: 'hidden', timeout: 1000 });
    });
  }

  async contextMenuItems(paths) {
    const items = await this.#openContextMenu(paths);
    const labels = await items.allInnerTexts();
    await this.page.keyboard.press('Escape');
    await items.first().waitFor({ state: 'hidden' });
    return labels;
  }

  async pick(label) {
    await this.#quickRow(label).click();
  }

  /** Toggles these rows of a quick pick that has check boxes, and accepts. */
  async pickMany(labels) {
    for (const label of labels) await this.#quickRow(label).getByRole('checkbox').click();
    await this.quickInput.getByRole('button', { name: 'OK' }).click();
  }

  /** Answers an open or a save dialog with an absolute path. End a folder's path with a separator. */
  async chooseFile(path) {
    const input = this.quickInput.locator('.quick-input-box input');
    await this.#fileDialogSettled();
    await retry(async () => {
      await input.fill(path, BRIEFLY);
      await this.#fileDialogSettled();
      if ((await input.inputValue()) !== path) throw new Error(`The file dialog did not take ${path}`);
    });
    if (path.endsWith(sep)) await this.quickInput.locator('.quick-input-action .monaco-button').first().click();
    else await input.press('Enter');
  }

  /** Presses a button of a modal dialog, and returns what the dialog said. */
  async answerDialog(button) {
    const text = await this.dialog.locator('.dialog-message-container').innerText();
    await this.dialog.locator('.dialog-buttons .monaco-button', { hasText: button }).first().click();
    return text;
  }

  /** Waits for a notification, and returns its locator. */
  async notification(label) {
    const toast = this.page.locator('.notification-toast', { hasText: label }).first();
    await toast.waitFor();
    return toast;
  }

  /** The page of the active editor's webview, which is two frames deep. */
  async webview() {
    return retry(async () => {
      const name = await this.page.evaluate(activeWebviewName);
      if (!name) throw new Error('The active editor shows no webview.');
      const view = this.page.frameLocator(`iframe[name="${name}"]`).frameLocator('#active-frame');
      await view.locator('body').waitFor({ ...BRIEFLY, state: 'attached' });
      return view;
    });
  }

  /** The same page as a Playwright Frame, for `evaluate`. It dies when the webview is hidden or reloaded. */
  async webviewFrame() {
    const frame = await (await this.webview()).owner().elementHandle();
    return frame.contentFrame();
  }

  screenshot(path, options = {}) {
    return this.page.screenshot({ path, ...options });
  }

  #quickRow(label) {
    return this.quickInput.locator('.monaco-list-row', { hasText: label }).first();
  }

  async #closeQuickInput() {
    if (await this.quickInput.isVisible()) await this.page.keyboard.press('Escape');
    await this.quickInput.waitFor({ ...BRIEFLY, state: 'hidden' });
  }

  async #findCommand(title) {
    // An open palette does not learn of new commands.
    await this.#closeQuickInput();
    await this.page.keyboard.press('F1');
    await this.quickInput.locator('.quick-input-box input').fill(`>${title}`, BRIEFLY);
    const labels = this.quickInput.locator('.monaco-list-row .label-name');
    await labels.filter({ hasText: title }).first().waitFor(BRIEFLY);
    const exact = labels.filter({ hasText: exactly(title) });
    return ((await exact.count()) > 0 ? exact : labels.filter({ hasText: title })).first();
  }

  /** The dialog rewrites its input each time it has listed a folder. */
  async #fileDialogSettled() {
    await retry(async () => {
      const before = await this.quickInput.innerHTML();
      await this.page.waitForTimeout(400);
      const value = await this.quickInput.locator('.quick-input-box input').inputValue();
      if (!value.startsWith(sep) || before !== (await this.quickInput.innerHTML())) {
        throw new Error('No file dialog is ready.');
      }
    });
  }

  async #explorerEntry(path) {
    const explorer = this.page.locator('.explorer-folders-view');
    if (!(await explorer.isVisible())) await this.runCommand('File: Focus on Files Explorer');
    const parts = path.split('/');
    let row;
    for (const depth of parts.keys()) {
      if (row && (await row.getAttribute('aria-expanded')) === 'false') await row.click(BRIEFLY);
      // A label's description is the whole path, then any decorations.
      const suffix = `/${parts.slice(0, depth + 1).join('/')}`;
      const label = this.page.locator(
        `[aria-label$=${JSON.stringify(suffix)}], [aria-label*=${JSON.stringify(`${suffix} • `)}]`,
      );
      row = explorer.locator(`.monaco-list-row[aria-level="${depth + 1}"]`, { has: label });
      await row.waitFor(BRIEFLY);
    }
    return row;
  }

  #openContextMenu(paths) {
    const items = this.page.locator('.monaco-menu .action-label:not(.separator)');
    return retry(async () => {
      await this.page.keyboard.press('Escape');
      const rows = [];
      for (const path of [paths].flat()) rows.push(await this.#explorerEntry(path));
      await this.#selectOnly(rows);
      await rows[0].click({ ...BRIEFLY, button: 'right' });
      await items.first().waitFor(BRIEFLY);
      return items;
    });
  }

  /** A plain click would open the file. */
  async #selectOnly(rows) {
    const list = this.page.locator('.explorer-folders-view .monaco-list');
    await list.press('Escape', BRIEFLY);
    for (const row of rows) {
      if ((await row.getAttribute('aria-selected')) === 'true') continue;
      await row.click({ ...BRIEFLY, modifiers: ['ControlOrMeta'] });
    }
  }
}

/** Runs in the page. Webviews float above the workbench, each tied to the place that it covers. */
function activeWebviewName() {
  const place = document.querySelector('.editor-group-container.active .editor-instance [aria-flowto]');
  const overlay = document.getElementById(place?.getAttribute('aria-flowto'));
  return overlay?.checkVisibility({ visibilityProperty: true }) && overlay.querySelector('iframe.webview')?.name;
}
