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
  'agent.js': `for (const line of require('node:fs').readFileSync('gateway/receipts.jsonl', 'utf8').split('\\n'))
  console.log(line);`,
  '.vscode/launch.json': JSON.stringify({ configurations: [{ ...launch, runtimeExecutable: process.execPath }] }),
};
mkdirSync(join(folder, '.vscode'));
for (const [name, text] of Object.entries(additions)) writeFileSync(join(folder, name), text);
mkdirSync(target, { recursive: true });

const settings = { 'files.autoSave': 'off', 'editor.minimap.enabled': false, 'breadcrumbs.enabled': false };
const editor = await startEditor({ folder, theme, settings, viewport: { width: Number(width), height: 900 } });
const { page } = editor;
const rowOf = (view, text) => view.getByTestId('row').filter({ hasText: text }).first();
const press = (view, action) => view.locator(`[data-action="${action}"]`).first().click();
const resize = (height) => page.setViewportSize({ width: Number(width), height });
const paneHeader = (title) => page.locator('.pane-header', { hasText: title });

async function shoot(name, sign, part = '.part.editor') {
  await sign.first().waitFor();
  await editor.runCommand('Notifications: Clear All Notifications');
  await page.mouse.move(0, 0);
  // Hovers and progress bars fade, and nothing tells when they have gone.
  await page.waitForTimeout(500);
  await page.locator(part).screenshot({ path: join(target, `${name}.png`) });
}

async function shootAlteredPack() {
  await editor.openFile('altered.audit-pack.json');
  await editor.runCommand('View: Close Primary Side Bar');
  const view = await editor.webview();
  await view.locator('[data-testid="row"][data-verdict="invalid"]').first().click();
  await shoot('altered', view.getByTestId('finding'));
  await editor.closeAllEditors();
}

/** Trust in the sample's keys counts in its own timeline only, so the later pictures all start from this tab. */
async function shootSample() {
  await resize(1120);
  await editor.runCommand('Receipt Inspector: Open Sample');
  const view = await editor.webview();
  await press(view, 'trustCarriedKeys');
  await editor.answerDialog('Trust');
  await view.locator('[data-testid="verdict"][data-verdict="incomplete"]').waitFor();
  await press(view, 'overviewTab');
  await shoot('overview', view.getByTestId('answer-completeness'));
  await press(view, 'timelineTab');
  await rowOf(view, 'hold_berth_slot').click();
  await shoot('denial', view.getByTestId('stage'));
  await rowOf(view, 'read_ticket').click();
  await view.getByTestId('quote').first().scrollIntoViewIfNeeded();
  await shoot('response', view.getByTestId('quote'));
}

async function shootMatch() {
  await editor.runCommand('Receipt Inspector: Verify Against Response');
  await editor.pick('Browse for Files');
  await editor.chooseFile(join(folder, 'responses', 'ticket.txt'));
  await editor.activeTab.filter({ hasText: 'ticket.txt' }).waitFor();
  await editor.runCommand('View: Toggle Maximize Editor Group');
  await resize(540);
  await shoot('match', (await editor.webview()).getByTestId('match'));
  await resize(1120);
  await editor.runCommand('View: Close All Editors in Group');
}

async function shootRule() {
  await editor.runCommand('Debug: Start Debugging');
  await page.locator('.statusbar-item[id$=".denials"]', { hasText: '3 denials' }).waitFor();
  await editor.runCommand('View: Toggle Panel Visibility');
  for (const title of ['Denials', 'Variables', 'Watch', 'Call Stack']) await paneHeader(title).click();
  const view = await editor.webview();
  await view.getByTestId('denied-only').click();
  await rowOf(view, 'rm -rf').click();
  await shoot('rule', view.getByTestId('rule').filter({ hasText: 'rm -rf' }), '.monaco-workbench');
}

async function shootReplay() {
  await press(await editor.webview(), 'goToRule');
  await page.locator('.codelens-decoration', { hasText: 'Stopped 1 call' }).first().waitFor();
  await editor.runCommand('View: Close Primary Side Bar');
  await editor.runCommand('View: Toggle Maximize Editor Group');
  await resize(720);
  // Go to Rule selects the rule, so this replaces it.
  await page.keyboard.insertText(
    '@id("no-sudo")\nforbid (principal, action, resource == Tool::"Bash")\nwhen { context.input.command like "sudo *" };',
  );
  await shoot('replay', page.locator('.part.panel', { hasText: 'Would now be allowed' }), '.monaco-workbench');
}

try {
  await shootAlteredPack();
  await shootSample();
  await shootMatch();
  await shootRule();
  await shootReplay();
} catch (error) {
  await page.screenshot({ path: join(target, 'failure.png') });
  throw error;
} finally {
  await editor.stop();
}
