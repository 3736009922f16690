import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { startCodeServer } from '../../../scripts/support/codeServer.mjs';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { packageExtension } from '../../../scripts/support/vsix.mjs';
import { launchBrowser } from './browser.mjs';
import { writeSettings } from './settings.mjs';

let privatePackage;

/** The package under `npm run test:editor`; otherwise a private one, so that runs do not disturb each other. */
const defaultVsix = () => process.env.EDITOR_TEST_VSIX ?? (privatePackage ??= packageExtension(temporaryFolder()));

/** code-server with a clean profile and the extension installed, and a blank page to show it in. */
export async function startSession({
  vsix = defaultVsix(),
  theme = 'dark',
  viewport = { width: 1440, height: 900 },
  deviceScaleFactor = 1,
  restricted = false,
  settings = {},
}) {
  const profile = temporaryFolder();
  writeSettings(profile, theme, settings);
  const server = await startCodeServer({
    vsix: await vsix,
    profile,
    flags: restricted ? [] : ['--disable-workspace-trust'],
    // Ends a server whose test process was killed outright.
    environment: { CODE_SERVER_IDLE_TIMEOUT_SECONDS: '120' },
  });

  let browser;
  const stop = () => Promise.all([browser?.close(), server.stop()]);
  try {
    browser = await launchBrowser();
    const permissions = ['clipboard-read', 'clipboard-write'];
    const context = await browser.newContext({ viewport, deviceScaleFactor, permissions, locale: 'en-US' });
    const installed = readdirSync(server.extensions).find((name) => name.includes('receipt-inspector'));
    const extension = join(server.extensions, installed);
    return { server, profile, extension, page: await context.newPage(), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
