// Renders media/icon.png from media/icon.svg: an extension's icon cannot be an SVG.
import { pathToFileURL } from 'node:url';
import { launchBrowser } from '../test/editor/support/browser.mjs';
import { script } from './support/failure.mjs';
import { inRoot } from './support/paths.mjs';

await script(async () => {
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  await page.goto(pathToFileURL(inRoot('media/icon.svg')).href);
  await page.screenshot({ path: inRoot('media/icon.png'), omitBackground: true });
  await browser.close();
});
