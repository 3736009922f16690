// Usage: node scripts/screenshots.mjs [FOLDER] [THEME] [WIDTH]. Takes the manual's pictures in real VS Code.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfSample, startEditor } from '../test/editor/support/editor.mjs';
import { inRoot } from './support/paths.mjs';

const [target = inRoot('media/screenshots'), theme = 'dark', width = '1280'] = process.argv.slice(2);
const folder = copyOfSample();
const pack = readFileSync(join(folder, 'sample.audit-pack.json'), 'utf8');
const launch = { type: 'node', request: 'launch', name: 'Agent', program: '${workspaceFolder}/agent.js' };
const additions = {
  'altered.audit-pack.json': pack.replace('"amount_cents": 184000', '"amount_cents": 18400'),
  'agent.js': "console.log(require('node:fs').readFileSync('gateway/receipts.jsonl', 'utf8'));\n",
  '.vscode/launch.json': JSON.stringify({ configurations: [{ ...launch, runtimeExecutable: process.execPath }] }),
};
mkdirSync(join(folder, '.vscode'));
for (const [name, text] of Object.entries(additions)) writeFileSync(join(folder, name), text);
mkdirSync(target, { recursive: true });

const settings = { 'files.autoSave': 'off', 'editor.minimap.enabled': false, 'editor.wordWrap': 'on' };
const editor = await startEditor({ folder, theme, settings, viewport: { width: Number(width), height: 900 } });
const { page } = editor;
const rowOf = (view, text) => view.getByTestId('row').filter({ hasText: text }).first();
const press = (view, action) => view.locator(`[data-action="${action}"]`).first().click();

async function shoot(name, sign, part = '.part.editor') {
  await sign.first().waitFor();
  await editor.runCommand('Notifications: Clear All Notifications');
  await page.mouse.move(0, 0);
  // Hovers and progress bars fade, and nothing tells when they have gone.
  await page.waitForTimeout(500);
  await page.locator(part).screenshot({ path: join(target, `${name}.png`) });
}

async function altered() {
  await editor.openFile('altered.audit-pack.json');
  await editor.runCommand('View: Close Primary Side Bar');
  const view = await editor.webview();
  await view.locator('[data-testid="row"][data-verdict="invalid"]').first().click();
  await shoot('altered', view.getByTestId('finding'));
  await editor.closeAllEditors();
}

/** Trust in the sample's keys counts in its own timeline only, so every picture of it comes from that one tab. */
async function sample() {
  await editor.runCommand('Receipt Inspector: Open Sample');
  let view = await editor.webview();
  await press(view, 'trustCarriedKeys');
  await editor.answerDialog('Trust');
  await view.locator('[data-testid="verdict"][data-verdict="incomplete"]').waitFor();
  await press(view, 'overviewTab');
  await shoot('overview', view.getByTestId('answer-completeness'));
  await press(view, 'timelineTab');
  await rowOf(view, 'hold_berth_slot').click();
  await shoot('denial', view.getByTestId('stage'));
  await rowOf(view, 'read_ticket').click();
  await shoot('response', view.getByTestId('quote'));

  await editor.runCommand('Receipt Inspector: Verify Against Response');
  await editor.pick('Browse for Files');
  await editor.chooseFile(join(folder, 'responses', 'ticket.txt'));
  await editor.page.locator('.tab', { hasText: 'ticket.txt' }).click();
  await editor.runCommand('View: Toggle Maximize Editor Group');
  view = await editor.webview();
  await page.setViewportSize({ width: Number(width), height: 520 });
  await shoot('match', view.getByTestId('match'));
  await page.setViewportSize({ width: Number(width), height: 900 });
  await editor.closeAllEditors();
}

async function debugging() {
  await editor.runCommand('Debug: Start Debugging');
  const count = page.locator('.statusbar-item[id$=".denials"]', { hasText: '3 denials' });
  await count.click({ timeout: 90_000 });
  await editor.runCommand('View: Toggle Panel Visibility');
  const denials = page.locator('.pane', { has: page.locator('.title', { hasText: 'Denials' }) });
  await denials.locator('.monaco-list-row', { hasText: 'Bash' }).click();
  const view = await editor.webview();
  await shoot('rule', view.getByTestId('rule').filter({ hasText: 'rm -rf' }), '.monaco-workbench');

  await press(view, 'goToRule');
  await page.locator('.codelens-decoration', { hasText: 'Stopped 1 call' }).first().waitFor();
  await editor.runCommand('View: Toggle Maximize Editor Group');
  await page.locator('.editor-group-container.active .view-lines').waitFor();
  // Go to Rule selects the rule, so this replaces it.
  await page.keyboard.insertText('@id("no-writing")\nforbid (principal, action, resource == Tool::"Write");');
  await page.setViewportSize({ width: Number(width), height: 760 });
  await shoot('replay', page.locator('.part.panel', { hasText: 'Would now be denied' }), '.monaco-workbench');
}

try {
  for (const scene of [altered, sample, debugging]) {
    await scene().catch(async (error) => {
      console.error(error);
      process.exitCode = 1;
      await page.screenshot({ path: join(target, `failure-${scene.name}.png`) });
    });
  }
} finally {
  await editor.stop();
}
