import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasSamples, sample, sampleText } from '../support/samples.js';
import { packOf, receiptsWith, resultOf } from '../support/story.js';
import { retry } from './support/retry.mjs';
import {
  activeText,
  expectAttribute,
  expectCount,
  expectText,
  expectVerdict,
  menuAt,
  press,
  rowsOf,
  typeAnswer,
  useEditor,
  viewOf,
} from './steps.js';

const LOG = '.protect-mcp-receipts.jsonl';
const BLOCK = 'shield: tool call blocked: reflex fired';
/** Far longer than the Variables view shows. */
const RESPONSE = { note: 'a "long" \\ note, é\n'.repeat(2000) };

/** It prints what protect-mcp printed in the capture, and then pauses with a response and an error at hand. */
const PROGRAM = `const { readFileSync } = require('node:fs');
(function main() {
  for (const line of readFileSync('stderr.txt', 'utf8').split('\\n').slice(0, 27)) console.error(line);
  const response = readFileSync('response.txt', 'utf8');
  const parsed = JSON.parse(response);
  const error = new Error('step '.repeat(3000) + ${JSON.stringify(BLOCK)});
  debugger;
  console.log('run failed: ' + ${JSON.stringify(BLOCK)}, parsed.note.length, error.name);
})();
`;

const captured = (name) => sampleText('policies', 'hook-cedar', name);

describe.skipIf(!hasSamples)('debugging', () => {
  const shared = useEditor(
    () => {
      const policies = readdirSync(sample('policies', 'hook-cedar', 'cedar')).map((name) => `cedar/${name}`);
      const names = [LOG, 'stderr.txt', 'hook-events.jsonl', 'gateway-key.public.json', ...policies];
      const launch = { type: 'node', request: 'launch', name: 'Agent', program: '${workspaceFolder}/agent.js' };
      return {
        ...Object.fromEntries(names.map((name) => [name, captured(name)])),
        'agent.js': PROGRAM,
        '.vscode/launch.json': { configurations: [{ ...launch, runtimeExecutable: process.execPath }] },
        'response.txt': JSON.stringify(RESPONSE),
        'calls.audit-pack.json': packOf(receiptsWith(resultOf(RESPONSE))),
        'other.txt': 'shield: tool-call safety scan unavailable',
        'live-receipts.jsonl': '',
      };
    },
    // Only this renderer leaves the terminal's text in the page.
    { settings: { 'terminal.integrated.gpuAcceleration': 'off' } },
  );
  const count = () => shared.editor.page.locator('.statusbar-item[id$=".denials"]');
  const pane = (title) =>
    shared.editor.page.locator('.pane', { has: shared.editor.page.locator('.title', { hasText: title }) });
  const listed = () => pane('Denials').locator('.monaco-list-row');
  const tabs = (title) => shared.editor.page.locator('.tabs-container .tab', { hasText: title });

  test('a denial that a program prints leads to its verified receipt, its rule and a replay', async () => {
    const { editor } = shared;
    await editor.runCommand('Receipt Inspector: Trust Keys from a File');
    await editor.chooseFile(join(editor.folder, 'gateway-key.public.json'));
    await editor.answerDialog(/^Trust$/);
    await editor.runCommand('Notifications: Clear All Notifications');
    await editor.runCommand('Debug: Start Debugging');
    await editor.activeTab.filter({ hasText: 'agent.js' }).waitFor({ timeout: 90_000 });
    await expectText(count()).toContain('1 denial');
    expect(await editor.page.locator('.notification-toast').count()).toBe(0);

    await count().click();
    const view = await viewOf(editor, LOG);
    await expectVerdict(view).toBe('verified');
    await expectText(rowsOf(view, '[aria-selected="true"]')).toContain('policy8');
    await expectCount(listed()).toBe(1);
    await expectAttribute(view.getByTestId('policy'), 'data-standing').toBe('proved');

    await press(view, 'goToRule');
    await editor.activeTab.filter({ hasText: '20-shell.cedar' }).waitFor();
    await editor.page.locator('.codelens-decoration', { hasText: 'Stopped 2 calls' }).waitFor();
    // Go to Rule selects the rule, so this replaces it.
    await editor.page.keyboard.insertText('forbid (principal, action, resource == Tool::"Write");');
    await expectText(editor.page.locator('.part.panel')).toMatch(/Would now be denied[^]*Write/);
    await editor.runCommand('File: Revert File');
  });

  test('a variable is explained and verified whole, in one tab', async () => {
    const { editor } = shared;
    const variable = (name) => pane('Variables').locator('.monaco-list-row .name', { hasText: name }).first();
    await menuAt(editor, variable('error'), 'Explain Denial');
    await expectText((await viewOf(editor, 'Explain Denial')).getByTestId('answer')).toContain('“reflex fired”');
    for (const name of ['response', 'parsed']) {
      await menuAt(editor, variable(name), 'Verify Against Response');
      await expectAttribute((await viewOf(editor, name)).getByTestId('match'), 'data-result').toBe('match');
    }

    await editor.runCommand('Debug: Continue');
    await expectText(count()).toContain('2 denials');
    await listed().filter({ hasText: 'reflex fired' }).click();
    await expectCount(rowsOf(await viewOf(editor, 'Explain Denial'), '[data-outcome="blocked"]')).toBe(1);
    await expectCount(tabs('Explain Denial')).toBe(1);
  });

  test('Explain Denial takes the selection that has the focus', async () => {
    const { editor } = shared;
    const selectInEditor = async () => {
      await editor.openFile('other.txt');
      await activeText(editor).click();
      await editor.page.keyboard.press('ControlOrMeta+A');
    };
    await selectInEditor();
    await editor.runCommand('Debug Console: Focus on Debug Console View');
    await editor.page
      .locator('.repl .monaco-list-row', { hasText: 'run failed' })
      .locator('.value')
      .first()
      .click({ clickCount: 3 });
    await editor.runCommand('Receipt Inspector: Explain Denial');
    await editor.quickInput.filter({ hasText: 'has to be copied first' }).waitFor();
    await editor.page.keyboard.press('Escape');

    await selectInEditor();
    await editor.runCommand('Receipt Inspector: Explain Denial');
    await expectCount(rowsOf(await viewOf(editor, 'Explain Denial'), '[data-outcome="scan-unavailable"]')).toBe(1);
  });

  test('a followed log adds its new denials, until the setting is off', async () => {
    const { editor } = shared;
    const [log, lines] = [join(editor.folder, 'live-receipts.jsonl'), captured(LOG).split(/(?<=\n)/)];
    await editor.openFile('live-receipts.jsonl');
    const view = await viewOf(editor, 'live-receipts.jsonl');
    await expectText(view.getByTestId('headline')).toContain('Nothing has been written');
    // The first of these two denials was printed by the program, and is counted already.
    appendFileSync(log, lines.slice(0, 4).join(''));
    await expectText(count()).toContain('3 denials');
    await count().click();
    await expectText(rowsOf(view, '[aria-selected="true"]')).toContain('policy10');
    await expectAttribute(listed().first(), 'aria-selected').toBe('true');

    appendFileSync(join(editor.folder, '.vscode/settings.json'), '{ "receiptInspector.collectDenials": false }');
    await count().waitFor({ state: 'hidden' });
    appendFileSync(log, lines[4]);
    await expectCount(rowsOf(view)).toBe(5);
    expect(await count().isVisible()).toBe(false);
  });

  test('a denial in the terminal is a link', async () => {
    const { editor } = shared;
    const { page } = editor;
    await editor.runCommand('Terminal: Create New Terminal');
    const lines = page.locator('.xterm-rows > div');
    await lines.filter({ hasText: /\S/ }).first().waitFor();
    await page.keyboard.type('clear; grep toolu_004 stderr.txt\n');
    const line = lines.filter({ hasText: '"tool":"Read"' });
    await retry(async () => {
      await line.hover({ force: true, position: { x: 100, y: 5 } });
      await page.locator('.monaco-hover', { hasText: 'Explain Denial' }).waitFor({ timeout: 3000 });
    });
    await line.click({ force: true, position: { x: 100, y: 5 }, modifiers: ['ControlOrMeta'] });
    await expectText(rowsOf(await viewOf(editor, LOG), '[aria-selected="true"]')).toContain('policy10');
  });

  test('an explanation is not stored, so it does not outlast a reload', async () => {
    const { editor } = shared;
    await editor.runCommand('Receipt Inspector: Explain Denial');
    await typeAnswer(editor, 'has to be copied first', BLOCK);
    await expectText((await viewOf(editor, 'Explain Denial')).getByTestId('answer')).toContain('reflex fired');
    const storage = join(editor.profile, 'User', 'globalStorage');
    const stored = readdirSync(storage, { recursive: true }).filter((name) => name.endsWith('.json'));
    expect(stored).not.toEqual([]);
    expect(stored.filter((name) => readFileSync(join(storage, name), 'utf8').includes('reflex'))).toEqual([]);
    await editor.reload();
    await expectCount(tabs('Explain Denial')).toBe(0);
  });
});
