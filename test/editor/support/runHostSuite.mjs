import { remoteUri, workbenchUrl } from '../../../scripts/support/codeServer.mjs';
import { Failure } from '../../../scripts/support/failure.mjs';
import { HOST_SUITE } from '../../../scripts/support/paths.mjs';
import { copyOfSample } from '../../../scripts/support/temporary.mjs';
import { startSession } from './session.mjs';

const TIMEOUT_MINUTES = 5;
const WORKBENCH_CHATTER = /^(Resolv\w+ connection|Creating a socket|Ignoring fetching|\[(reconnection|Service Worker))/;

/** Calls `run()` of the suite inside the extension host, in a workspace that is a copy of the sample folder. */
export async function runHostSuite({ suite = HOST_SUITE, ...options } = {}) {
  const { server, extension, page, stop } = await startSession(options);
  try {
    const url = workbenchUrl(server.origin, copyOfSample(), {
      extensionDevelopmentPath: remoteUri(server.origin, extension),
      extensionTestsPath: remoteUri(server.origin, suite),
    });
    if ((await exitCodeAt(page, url)) !== 0) throw new Failure('The extension-host suite failed.');
    console.log('The extension-host suite passed.');
  } finally {
    await stop();
  }
}

/** The workbench reports to these two functions where the page has them. */
async function exitCodeAt(page, url) {
  let exit;
  const exitCode = new Promise((resolve, reject) => {
    exit = resolve;
    const late = new Failure(`The extension-host suite did not end within ${TIMEOUT_MINUTES} minutes.`);
    setTimeout(reject, TIMEOUT_MINUTES * 60_000, late).unref();
  });
  await page.exposeFunction('codeAutomationLog', (_level, args) => {
    if (!WORKBENCH_CHATTER.test(args[0])) console.log(...args);
  });
  await page.exposeFunction('codeAutomationExit', exit);
  await page.goto(url);
  return exitCode;
}
