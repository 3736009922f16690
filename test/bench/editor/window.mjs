// The packaged extension in code-server, beside the probe.
import assert from 'node:assert/strict';
import { copyFileSync, linkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { remoteUri, workbenchUrl } from '../../../scripts/support/codeServer.mjs';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { packageExtension } from '../../../scripts/support/vsix.mjs';
import { startSession } from '../../editor/support/session.mjs';
import { Workbench } from '../../editor/support/workbench.mjs';
import { recordMilestones } from './inPage.mjs';
import { buildProbe } from './stalls.mjs';

/** The workbench goes on loading for a while after it first answers. */
const SETTLE_MS = 4000;
const PATIENCE_MS = 15 * 60_000;

let packaged;
export const vsixPath = () => (packaged ??= packageExtension(temporaryFolder()));

/** Lends `work` a window on a workspace of `files` (name: source), in which the file `keys` is trusted. */
export async function withEditor({ files, keys }, work) {
  const folder = temporaryFolder();
  for (const [name, source] of Object.entries(files)) linkOrCopy(source, join(folder, name));
  const probe = await buildProbe();
  const { server, page, stop } = await startSession({ vsix: await vsixPath() });
  try {
    const editor = Object.assign(new Workbench(page), { probe });
    await page.addInitScript(recordMilestones);
    await page.goto(workbenchUrl(server.origin, folder, { extensionDevelopmentPath: remoteUri(server.origin, probe) }));
    await editor.waitForExtension();
    await editor.runCommand('Receipt Inspector: Trust Keys from a File');
    await editor.chooseFile(keys);
    await editor.answerDialog(/^Trust$/);
    await editor.notification('Trusted');
    return await work(editor);
  } finally {
    await stop();
    rmSync(folder, { recursive: true });
  }
}

function linkOrCopy(source, path) {
  try {
    linkSync(source, path);
  } catch {
    copyFileSync(source, path);
  }
}

/** A new extension host, in which the extension is not yet active. */
export async function restart(editor) {
  // The workbench saves its layout lazily, so a reload can bring back a tab that was just closed.
  do {
    await editor.closeAllEditors();
    await sleep(SETTLE_MS + 2000);
    await editor.reload();
    await sleep(SETTLE_MS);
  } while ((await editor.page.locator('.tabs-container .tab', { hasText: '.json' }).count()) > 0);
}

/** Milliseconds from the last click to a milestone in the active webview. */
export async function sinceClick(editor, milestone) {
  const frame = (await editor.webviewFrame()).parentFrame();
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(500)) {
    const reached = await frame.evaluate((name) => window.milestones[name], milestone);
    if (!reached) continue;
    const elapsed = reached - (await editor.page.evaluate(() => window.milestones.click));
    assert.ok(elapsed > 0, `The webview reached "${milestone}" before the click.`);
    return elapsed;
  }
  throw new Error(`The webview never reached "${milestone}".`);
}

/** Clicks a file in the Explorer, and waits until all of its receipts are verified. */
export async function openTimeline(editor, name, size) {
  await editor.page.locator('.explorer-folders-view .monaco-list-row', { hasText: name }).click();
  // Looking for the webview takes processor time from the start that is being measured.
  await sleep(2000);
  const whole = await sinceClick(editor, 'verdict');
  const view = await editor.webview();
  const headline = await view.getByTestId('headline').innerText();
  assert.equal(await view.getByTestId('verdict').getAttribute('data-verdict'), 'verified', headline);
  await view.locator(`[data-testid="list"][data-total="${size}"]`).waitFor();
  return { whole, firstRows: await sinceClick(editor, 'firstRows') };
}
