import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryFolder } from '../../../scripts/support/temporary.mjs';
import { interleave, repeat } from '../support/sampling.mjs';
import { atMost, FILE_SIZE, ratioAtMost } from '../support/table.mjs';
import { withStall } from './stalls.mjs';
import { restart, withEditor } from './window.mjs';

const PATIENCE = { timeout: 10 * 60_000 };

/** Prints `bytes` of a gateway's lines for allowed calls and then one denial, and notes when it began and denied. */
function program(bytes, timesFile, lastLine) {
  const lineOf = (decision, id) =>
    `[PROTECT_MCP] ${JSON.stringify({ v: 2, tool: 'Bash', decision, reason_code: 'policy_block', request_id: id })}`;
  const block = Array.from({ length: 80 }, (_, at) => lineOf('allow', `${at}`.padEnd(400, 'x'))).join('\n');
  // The debugger is busy for a while after it attaches.
  setTimeout(() => {
    const began = Date.now();
    for (let printed = 0; printed < bytes; printed += block.length) console.log(block);
    const denied = Date.now();
    console.error(lineOf('deny', `call-${began}`));
    console.log(lastLine);
    globalThis.require('node:fs').writeFileSync(timesFile, JSON.stringify({ began, denied }));
  }, 3000);
}

export async function measureDebugging({ inputs, scaled, table, runs, longRuns }) {
  const [bytes, scratch] = [scaled(50e6), temporaryFolder()];
  const { keys } = await inputs.get('receipts', 1);
  const { first, later, on, off } = await withEditor({ files: {}, keys }, async (editor) => {
    const debug = (size, isCollected) => runProgram(editor, scratch, size, isCollected);
    const first = await repeat(longRuns, async () => (await restart(editor), debug(0, true)));
    const later = await repeat(runs, () => debug(0, true));
    const flood = (isCollected) => async () => (
      await restart(editor),
      withStall(editor, () => debug(bytes, isCollected))
    );
    return { first, later, ...(await interleave(longRuns, { on: flood(true), off: flood(false) })) };
  });

  const session = `Debugging, a session that prints ${FILE_SIZE(bytes)}`;
  table.add('Debugging: a denial is printed to its count shows, first in a window', first.shown, {
    target: atMost(200),
  });
  table.add('Debugging: a denial is printed to its count shows, later', later.shown, { target: atMost(200) });
  table.add(`${session}: until its last line shows`, on.whole, {
    against: ['setting off', off.whole],
    target: ratioAtMost(1.1),
  });
  table.add(`${session}: longest stall of the host`, on.stall, { against: ['setting off', off.stall] });
}

async function runProgram(editor, scratch, bytes, isCollected) {
  const { page } = editor;
  const [script, timesFile] = [join(scratch, 'agent.js'), join(scratch, 'times')];
  // The console still holds the last line of the run before.
  const lastLine = `Finished run ${Date.now()}.`;
  rmSync(timesFile, { force: true });
  writeFileSync(
    script,
    `globalThis.require = require;\n(${program})(...${JSON.stringify([bytes, timesFile, lastLine])});`,
  );
  const agent = {
    type: 'node',
    request: 'launch',
    name: 'Agent',
    program: script,
    runtimeExecutable: process.execPath,
  };
  const settings = join(new URL(page.url()).searchParams.get('folder'), '.vscode');
  mkdirSync(settings, { recursive: true });
  writeFileSync(join(settings, 'launch.json'), JSON.stringify({ configurations: [agent] }));
  writeFileSync(join(settings, 'settings.json'), JSON.stringify({ 'receiptInspector.collectDenials': isCollected }));
  await sleep(2000);
  await editor.runCommand('Receipt Inspector: Clear Denials');
  await page.locator('.statusbar-item[id$=".denials"]').waitFor({ state: 'hidden' });
  await page.evaluate(recordArrivals, lastLine);
  await editor.runCommand('Debug: Start Debugging');
  await page.waitForFunction(
    (waitsForCount) => window.arrivals.end && (window.arrivals.count || !waitsForCount),
    isCollected,
    { ...PATIENCE, polling: 500 },
  );
  await page.locator('.debug-toolbar').waitFor({ ...PATIENCE, state: 'hidden' });
  const [{ began, denied }, { end, count }] = [
    JSON.parse(readFileSync(timesFile, 'utf8')),
    await page.evaluate(() => window.arrivals),
  ];
  assert.equal(count !== undefined, isCollected);
  assert.ok((count ?? denied) >= denied, 'The count showed before the denial was printed.');
  return { shown: (count ?? denied) - denied, whole: end - began };
}

/** Runs in the page, which shares its clock with the program. */
function recordArrivals(lastLine) {
  const arrivals = (window.arrivals = {});
  clearInterval(window.arrivalTimer);
  window.arrivalTimer = setInterval(() => {
    const rows = [...document.querySelectorAll('.repl .monaco-list-row')];
    if (document.querySelector('.statusbar-item[id$=".denials"]')) arrivals.count ??= Date.now();
    if (rows.some(({ textContent }) => textContent.length < 200 && textContent.includes(lastLine)))
      arrivals.end ??= Date.now();
  }, 10);
}
