import { chromium } from 'playwright-core';
import { Failure } from '../../../scripts/support/failure.mjs';
import { findOnPath } from '../../../scripts/support/programs.mjs';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const OFFLINE = [
  '--disable-quic',
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1',
];

export function launchBrowser() {
  const executablePath = process.env.CHROMIUM_PATH ?? NAMES.map(findOnPath).find(Boolean);
  if (!executablePath) throw new Failure('Chromium was not found. Put it on the PATH, or set CHROMIUM_PATH.');
  return chromium.launch({ executablePath, args: OFFLINE });
}
