import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasSamples, sampleText } from '../support/samples.js';
import {
  activeText,
  expectAttribute,
  expectCount,
  expectText,
  inspect,
  menuAt,
  press,
  rowsOf,
  textMenu,
  useEditor,
  viewOf,
} from './steps.js';

const ERROR = 'shield: tool call blocked: tool call crosses an action boundary';

describe.skipIf(!hasSamples)('denials', () => {
  const shared = useEditor(
    () => ({
      'run-detail.json': sampleText('shield', 'run-detail.json'),
      'scans.json': sampleText('shield', 'scans.json'),
      'agent.log': `${ERROR}\n`,
    }),
    // Only this renderer leaves the terminal's text in the page.
    { settings: { 'terminal.integrated.gpuAcceleration': 'off' } },
  );
  const blockedCall = (view) => rowsOf(view).filter({ hasText: 'purge_cache' });
  const clipboard = () => shared.editor.page.evaluate(() => navigator.clipboard.readText());

  test('two clicks lead from a run to the cause of a denial', async () => {
    const view = await inspect(shared.editor, ['run-detail.json', 'scans.json'], 'and 1 more');
    await view.getByTestId('denied-only').click();
    await blockedCall(view).click();
    await expectText(view.getByTestId('answer')).toContain('Shield');
    await expectText(view.getByTestId('detail')).toContain('agent-actions');

    await press(view, 'copyMarkdown');
    await expect.poll(clipboard).toMatch(/agent\\?-actions/);
  });

  test('adding the scans confirms what the run only suggests', async () => {
    const { editor } = shared;
    const view = await inspect(editor, 'run-detail.json');
    await expectAttribute(blockedCall(view), 'data-basis').toBe('inferred');
    await press(view, 'addFiles');
    await editor.chooseFile(join(editor.folder, 'scans.json'));
    await expectAttribute(blockedCall(view), 'data-basis').toBe('confirmed');
  });

  test('the selection and the filters survive a tab switch', async () => {
    const { editor } = shared;
    const before = await inspect(editor, 'run-detail.json');
    await before.getByTestId('denied-only').click();
    await before.getByRole('textbox').fill('purge');
    await expectCount(rowsOf(before, '[data-kind="call"]')).toBe(1);
    await blockedCall(before).click();
    await expectText(before.getByTestId('detail')).toContain('purge_cache');

    await editor.openFile('agent.log');
    await editor.page.locator('.tab', { hasText: 'run-detail.json' }).click();
    const after = await viewOf(editor, 'run-detail.json');
    await expectText(rowsOf(after, '[aria-selected="true"]')).toContain('purge_cache');
    expect(await after.getByRole('textbox').inputValue()).toBe('purge');
    expect(await after.getByTestId('denied-only').getAttribute('aria-checked')).toBe('true');
  });

  test('Explain Denial reads the selection in an editor', async () => {
    const { editor } = shared;
    await editor.openFile('agent.log');
    await activeText(editor).click();
    await editor.page.keyboard.press('ControlOrMeta+A');
    await textMenu(editor, 'boundary', 'Explain Denial');
    const view = await viewOf(editor, 'Explain Denial');
    await expectCount(rowsOf(view, '[data-outcome="blocked"][data-basis="inferred"]')).toBe(1);
    await expectText(view.getByTestId('answer')).toContain('Shield');
  });

  test('Explain Denial reads the selection in the terminal, and leaves the clipboard as it was', async () => {
    const { editor } = shared;
    const { page } = editor;
    await editor.runCommand('Terminal: Create New Terminal');
    const lines = page.locator('.xterm-rows > div');
    await lines.filter({ hasText: /\S/ }).first().waitFor();
    await page.locator('.xterm-screen').click();
    await page.evaluate(() => navigator.clipboard.writeText('mine'));
    await page.keyboard.type('cat agent.log\n');
    const line = lines.filter({ hasText: 'action boundary' });
    await line.click({ clickCount: 3, force: true });
    await menuAt(editor, line, 'Explain Denial');

    const view = await viewOf(editor, 'Explain Denial');
    await expectCount(rowsOf(view, '[data-outcome="blocked"]')).toBe(1);
    expect(await clipboard()).toBe('mine');
  });
});
