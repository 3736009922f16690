// Usage: node scripts/screenshots.mjs [FOLDER] [THEME] [WIDTH]. Takes the README's pictures in real VS Code.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfSample, startEditor } from '../test/editor/support/editor.mjs';
import { inRoot } from './support/paths.mjs';

const [target = inRoot('media/screenshots'), theme = 'dark', width = '1440'] = process.argv.slice(2);
const folder = copyOfSample();
const pack = readFileSync(join(folder, 'sample.audit-pack.json'), 'utf8');
writeFileSync(join(folder, 'altered.audit-pack.json'), pack.replace('"amount_cents": 184000', '"amount_cents": 18400'));
mkdirSync(target, { recursive: true });

const editor = await startEditor({ folder, theme, viewport: { width: Number(width), height: 900 } });
const rowOf = (view, text) => view.getByTestId('row').filter({ hasText: text }).first();

async function openSample() {
  await editor.runCommand('Receipt Inspector: Open Sample');
  return editor.webview();
}

async function shoot(name, view, sign) {
  await view.locator(sign).first().waitFor();
  await editor.runCommand('Notifications: Clear All Notifications');
  await editor.runCommand('View: Close Primary Side Bar');
  await editor.page.waitForTimeout(500);
  await editor.page.locator('.part.editor').screenshot({ path: join(target, `${name}.png`) });
  await editor.closeAllEditors();
  await editor.runCommand('File: Focus on Files Explorer');
}

try {
  let view = await openSample();
  await rowOf(view, 'hold_berth_slot').click();
  await shoot('denial', view, '[data-testid="stage"]');

  // Trust in the sample's keys counts in its own timeline only.
  view = await openSample();
  await view.locator('[data-action="trustCarriedKeys"]').first().click();
  await editor.answerDialog('Trust');
  await view.locator('[data-testid="count"][data-verdict="verified"]').waitFor();
  await editor.runCommand('Receipt Inspector: Verify Against Response');
  await editor.pick('Browse for Files');
  await editor.chooseFile(join(folder, 'responses', 'ticket.txt'));
  await editor.page.locator('.tab', { hasText: 'ticket.txt' }).click();
  await editor.runCommand('View: Toggle Maximize Editor Group');
  await shoot('match', await editor.webview(), '[data-testid="match"]');

  view = await openSample();
  await rowOf(view, 'read_ticket').click();
  await shoot('response', view, '[data-testid="quote"]');

  await editor.openFile('altered.audit-pack.json');
  view = await editor.webview();
  await view.locator('[data-testid="row"][data-verdict="invalid"]').first().click();
  await shoot('altered', view, '[data-testid="finding"]');
} catch (error) {
  await editor.page.screenshot({ path: join(target, 'failure.png') });
  throw error;
} finally {
  await editor.stop();
}
