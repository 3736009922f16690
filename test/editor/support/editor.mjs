/*
 * Real VS Code for tests: code-server with the packaged extension, driven through Chromium.
 *
 *   const editor = await startEditor({ folder, theme: 'light' });
 *   onTestFinished(() => editor.stop());
 *   await editor.openFile('packs/a.audit-pack.json');
 *   const view = await editor.webview();                  // a Playwright FrameLocator
 *   await expect.poll(() => view.locator('h1').innerText()).toContain('Verified');
 *   await editor.runCommand('Receipt Inspector: Open Sample');
 *   await editor.contextMenu(['a.json', 'b.json'], 'Inspect');
 *   await editor.screenshot('verified.png');
 *
 * Options: folder (default: a copy of the sample), theme ('dark', 'light', 'high contrast'), viewport,
 * deviceScaleFactor, restricted, settings, vsix. workbench.mjs has every helper; `editor.page` does the rest.
 *
 * One file, against a private package: npx vitest run --config test/editor/vitest.config.mjs NAME
 */
import { workbenchUrl } from '../../../scripts/support/codeServer.mjs';
import { copyOfSample } from '../../../scripts/support/temporary.mjs';
import { startSession } from './session.mjs';
import { Workbench } from './workbench.mjs';

export { copyOfSample, temporaryFolder } from '../../../scripts/support/temporary.mjs';

export async function startEditor({ folder = copyOfSample(), ...options } = {}) {
  const { server, profile, extension, page, stop } = await startSession(options);
  const editor = Object.assign(new Workbench(page), { folder, profile, extension, stop });
  try {
    await page.goto(workbenchUrl(server.origin, folder));
    await editor.waitForExtension();
    return editor;
  } catch (error) {
    await stop();
    throw error;
  }
}
